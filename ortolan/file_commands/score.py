"""`ortolan score`: metrics on plain files."""

import argparse
import math
from collections.abc import Iterator, Sequence
from typing import Any

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed
from ortolan.file_commands import common
from ortolan.file_commands.common import SEVERAL

HELP = "Score translations in plain files, a segment per line."
METRIC_NAMES = ("bleu", "chrf", "chrf++", "ter")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("ortolan score", description=HELP, allow_abbrev=False)
    add = parser.add_argument
    add(
        "-r",
        "--references",
        metavar="REF",
        required=True,
        help="a blank line is a missing reference",
        **SEVERAL,
    )
    add(
        "-i",
        "--input",
        metavar="HYP",
        required=True,
        help="a file per system; - is standard input",
        **SEVERAL,
    )
    add(
        "-m",
        "--metrics",
        type=str.lower,
        help=f"{', '.join(METRIC_NAMES)}, comet or embedding; default: bleu chrf",
        **SEVERAL,
    )
    add("--source", metavar="SRC", help="for comet")
    add("--target-lang", metavar="L", default="", help="needed for Chinese, Japanese and Korean")
    add("--sentence", action="store_true", help="a score for each line")
    common.add_format(parser)
    return parser


def _by_counts(
    name: str, options: argparse.Namespace, hypotheses: list[str], references: list[list[str]], size: int
) -> tuple[Any, str]:
    from scoring.metrics import metric
    from scoring.metrics.tokenising import is_mostly_unspaced

    chosen = metric(name, common.language(options.target_lang))
    if not options.target_lang and chosen.needs_words and is_mostly_unspaced(references[0][:size]):
        raise Refused(
            "The text looks Chinese or Japanese, whose words need a tokeniser. Give --target-lang zh or ja."
        )
    counts = {sum(bool(each[line].strip()) for each in references) for line in range(size)} - {0}
    signature = chosen.signature(counts.pop() if len(counts) == 1 else None, is_sentence=options.sentence)
    if options.sentence:
        return chosen.sentence_scores(hypotheses, references).reshape(-1, size).tolist(), signature
    systems = [line // size for line in range(len(hypotheses))]
    return [[score] for score in chosen.document_scores(hypotheses, references, systems).values()], signature


def _by_scorer(
    name: str,
    options: argparse.Namespace,
    hypotheses: list[str],
    references: list[list[str]],
    sources: list[str],
) -> tuple[Any, str]:
    """Several references, and the lines of a system, are averaged."""
    import numpy as np

    from scoring.metrics.scorers import Failed, scorers

    if (scorer := scorers().get(name)) is None:
        raise Refused(f"There is no metric {name}. Choose from {listed([*METRIC_NAMES, *scorers()], 30)}.")
    if reason := scorer.lack() or (
        "It needs --source." if scorer.needs_source and not options.source else ""
    ):
        raise Refused(f"{scorer.label} cannot be used. {reason}")
    lines, texts = zip(
        *((at, text) for each in references for at, text in enumerate(each) if text.strip()), strict=True
    )
    try:
        found = scorer.score(
            [sources[at % len(sources)] for at in lines], [hypotheses[at] for at in lines], texts
        )
    except Failed as failure:
        raise Refused(str(failure)) from None
    counts = np.bincount(lines, minlength=len(hypotheses))
    means = (np.bincount(lines, found, len(hypotheses)) / np.where(counts, counts, np.nan)).reshape(
        -1, len(sources)
    )
    return (
        means if options.sentence else np.nanmean(means, axis=1, keepdims=True)
    ).tolist(), scorer.signature()


def _results(options: argparse.Namespace) -> Iterator[dict[str, Any]]:
    files, systems = (
        common.read_parallel([*options.references, *options.input, options.source]),
        list(dict.fromkeys(options.input)),
    )
    is_scored = [
        any(map(str.strip, row)) for row in zip(*map(files.__getitem__, options.references), strict=True)
    ]
    if not any(is_scored):
        raise Refused("Every line of the references is blank.")
    if unscored := is_scored.count(False):
        common.tell(f"{counted(unscored, 'line has', 'lines have')} no reference, and no score.")
    # All systems go in one batch, so that each reference is counted once.
    texts = (
        [line for name in systems for line in files[name]],
        [files[name] * len(systems) for name in options.references],
    )
    found = {
        name: _by_counts(name, options, *texts, len(is_scored))
        if name in METRIC_NAMES
        else _by_scorer(name, options, *texts, files.get(options.source, [""] * len(is_scored)))
        for name in dict.fromkeys(options.metrics or ["bleu", "chrf"])
    }
    for number, system in enumerate(common.short_names(systems)):
        for name, (scores, signature) in found.items():
            for line, score in enumerate(scores[number], 1):
                place = {"line": line} if options.sentence else {}
                yield {
                    "system": system,
                    "metric": name,
                    **place,
                    "score": None if math.isnan(score) else score,
                    "signature": signature,
                }


def main(arguments: Sequence[str]) -> None:
    options = _parser().parse_args(arguments)
    with common.refusing():
        results = list(_results(options))
    common.emit(results, options.format, 2)
