"""`ortolan score`: metrics on plain files."""

import argparse
import math
from argparse import Namespace
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from annotation.common.errors import Refused
from annotation.common.phrasing import listed
from ortolan.file_commands.arguments import SEVERAL, add_format, checked_language
from ortolan.file_commands.printing import Row, print_rows
from ortolan.file_commands.reading import (
    lines_with_a_reference,
    read_parallel,
    refusing,
    short_names,
)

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
    add("--target-lang", metavar="L", default="", help="needed for Korean, and for scripts without spaces")
    add("--sentence", action="store_true", help="a score for each line")
    add_format(parser)
    return parser


class ScoreInput(NamedTuple):
    """All systems end to end, so that each reference is counted once. The other files are repeated."""

    hypotheses: list[str]
    references: list[list[str]]
    sources: list[str]
    line_count: int


class MetricScores(NamedTuple):
    # For each system its one score or, with --sentence, a score per line.
    by_system: list[list[float]]
    signature: str


def _by_metric(name: str, texts: ScoreInput, options: Namespace) -> MetricScores:
    from scoring.metrics import metric
    from scoring.metrics.tokenising import is_mostly_unspaced

    hypotheses, references, _, line_count = texts
    chosen = metric(name, checked_language(options.target_lang))
    if not options.target_lang and chosen.needs_words and is_mostly_unspaced(references[0][:line_count]):
        raise Refused(
            "The text is in a script without spaces between words, so it needs a tokeniser. "
            "Give --target-lang, such as zh, ja or th."
        )
    counts = {sum(bool(lines[line].strip()) for lines in references) for line in range(line_count)} - {0}
    signature = chosen.signature(counts.pop() if len(counts) == 1 else None, is_sentence=options.sentence)
    if options.sentence:
        scores = chosen.sentence_scores(hypotheses, references)
        return MetricScores(scores.reshape(-1, line_count).tolist(), signature)
    systems = [row // line_count for row in range(len(hypotheses))]
    totals = chosen.document_scores(hypotheses, references, systems)
    return MetricScores([[total] for total in totals.values()], signature)


def _by_scorer(name: str, texts: ScoreInput, options: Namespace) -> MetricScores:
    """Several references, and the lines of a system, are averaged."""
    import numpy as np

    from scoring.metrics.scorers import Failed, scorers

    scorer = scorers().get(name)
    if scorer is None:
        raise Refused(f"There is no metric {name}. Choose from {listed([*METRIC_NAMES, *scorers()], 30)}.")
    if lack := scorer.lack():
        raise Refused(f"{scorer.label} cannot be used. {lack}")
    if scorer.needs_source and not options.source:
        raise Refused(f"{scorer.label} cannot be used. It needs --source.")
    pairs = [(row, text) for lines in texts.references for row, text in enumerate(lines) if text.strip()]
    rows, references = zip(*pairs, strict=True)
    try:
        scores = scorer.score(
            [texts.sources[row] for row in rows], [texts.hypotheses[row] for row in rows], references
        )
    except Failed as failure:
        raise Refused(str(failure)) from None
    counts = np.bincount(rows, minlength=len(texts.hypotheses))
    sums = np.bincount(rows, scores, len(texts.hypotheses))
    means = (sums / np.where(counts, counts, np.nan)).reshape(-1, texts.line_count)
    if not options.sentence:
        means = np.nanmean(means, axis=1, keepdims=True)
    return MetricScores(means.tolist(), scorer.signature())


def _read_input(systems: list[str], options: Namespace) -> ScoreInput:
    # The source's language is not known.
    languages = () if options.source else [checked_language(options.target_lang)]
    files = read_parallel([*options.references, *systems, options.source], languages)
    references = [files[name] for name in options.references]
    lines_with_a_reference(references)
    line_count = len(references[0])
    return ScoreInput(
        hypotheses=[line for name in systems for line in files[name]],
        references=[lines * len(systems) for lines in references],
        sources=files.get(options.source, [""] * line_count) * len(systems),
        line_count=line_count,
    )


def _rows(options: Namespace) -> Iterator[Row]:
    systems = list(dict.fromkeys(options.input))
    texts = _read_input(systems, options)
    results = {}
    for name in dict.fromkeys(options.metrics or ["bleu", "chrf"]):
        compute = _by_metric if name in METRIC_NAMES else _by_scorer
        results[name] = compute(name, texts, options)
    for index, system in enumerate(short_names(systems)):
        for name, result in results.items():
            for line, score in enumerate(result.by_system[index], 1):
                row: Row = {"system": system, "metric": name}
                if options.sentence:
                    row["line"] = line
                yield row | {"score": None if math.isnan(score) else score, "signature": result.signature}


def main(arguments: Sequence[str]) -> None:
    options = _parser().parse_args(arguments)
    with refusing():
        rows = list(_rows(options))
    print_rows(rows, options.format, 2)
