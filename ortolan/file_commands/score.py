"""`ortolan score`: metrics on plain files."""

import argparse
import math
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from annotation.common.errors import Refused
from annotation.common.phrasing import listed
from ortolan.file_commands.arguments import SEVERAL, add_format, at_least, checked_language
from ortolan.file_commands.printing import Row, print_rows
from ortolan.file_commands.reading import (
    lines_with_a_reference,
    read_parallel,
    refusing,
    short_names,
)
from scoring.judge.prompts import JudgeTask

HELP = "Score translations in plain files, a segment per line."
METRIC_NAMES = ("bleu", "chrf", "chrf++", "ter")
JUDGE = "judge"
COMBINATION = "combination"


def _add_judge_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("with -m judge").add_argument
    add("--source-lang", metavar="L", default="")
    add(
        "--judge-task", choices=[task.value for task in JudgeTask], default=JudgeTask.ESA, help="default: esa"
    )
    add("--judge-prompt", metavar="FILE", help="instructions in place of ours")
    add("--judge-answers", metavar="FILE", help="where answers are kept; default: your cache folder")
    add("--judge-cap", metavar="TOKENS", type=at_least(1), help="the most that this run may spend")
    add("--dry-run", action="store_true", help="say how many texts and tokens would be sent, and stop")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("ortolan score", description=HELP, allow_abbrev=False)
    add = parser.add_argument
    add(
        "-r",
        "--references",
        metavar="REF",
        default=[],
        help="a blank line is a missing reference; only the judge can do without",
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
        help=f"{', '.join(METRIC_NAMES)}, comet, embedding, combination or judge; default: bleu chrf",
        **SEVERAL,
    )
    add("--source", metavar="SRC", help="for comet and the judge")
    add("--target-lang", metavar="L", default="", help="needed for Korean, and for scripts without spaces")
    add("--combination", metavar="FILE", help="the one that a project has learned and saved")
    add("--sentence", action="store_true", help="a score for each line")
    add_format(parser)
    _add_judge_options(parser)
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
    # For each system, the lines for which the judge gave no usable answer.
    missing: list[int] | None = None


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


def _pairs(texts: ScoreInput) -> list[tuple[int, str]]:
    """Each row of the hypotheses, with each reference that it has."""
    return [(row, text) for lines in texts.references for row, text in enumerate(lines) if text.strip()]


def _mean(scores: Iterable[float]) -> float:
    present = [score for score in scores if not math.isnan(score)]
    return math.fsum(present) / len(present) if present else math.nan


def _averaged(
    texts: ScoreInput, rows: Sequence[int], scores: Sequence[float], *, by_line: bool
) -> list[list[float]]:
    """Over several references and then, unless `by_line`, over each system's lines. NaN is missing."""
    by_row: list[list[float]] = [[] for _ in texts.hypotheses]
    for row, score in zip(rows, scores, strict=True):
        by_row[row].append(score)
    means = list(map(_mean, by_row))
    by_system = [means[start : start + texts.line_count] for start in range(0, len(means), texts.line_count)]
    return by_system if by_line else [[_mean(lines)] for lines in by_system]


def _by_judge(name: str, texts: ScoreInput, options: Namespace) -> MetricScores:
    from ortolan.file_commands.score_by_judge import judge_scores
    from scoring.judge.setups import Texts

    if not options.source:
        raise Refused("The judge needs --source.")
    pairs: Sequence[tuple[int, str | None]] = _pairs(texts) or [
        (row, None) for row in range(len(texts.hypotheses))
    ]
    wanted = [Texts(texts.sources[row], texts.hypotheses[row], reference) for row, reference in pairs]
    answered, signature = judge_scores(wanted, options)
    rows = [row for row, _ in pairs]
    scores = [math.nan if score is None else score for score in answered]
    scored_rows = {row for row, score in zip(rows, answered, strict=True) if score is not None}
    missing = Counter(row // texts.line_count for row in set(rows) - scored_rows)
    by_system = _averaged(texts, rows, scores, by_line=options.sentence)
    return MetricScores(by_system, signature, [missing[system] for system in range(len(by_system))])


def _by_combination(name: str, texts: ScoreInput, options: Namespace) -> MetricScores:
    from ortolan.file_commands.score_by_combination import combined_scores, read_combination, reference_order

    model = read_combination(options.combination)
    rows = sorted({row for row, _ in _pairs(texts)})

    def with_a_reference(lines: list[str]) -> list[str]:
        return [lines[row] for row in rows]

    references = [
        with_a_reference(texts.references[place]) for place in reference_order(model, options.references)
    ]
    scores = combined_scores(
        model, with_a_reference(texts.sources), with_a_reference(texts.hypotheses), references
    )
    return MetricScores(_averaged(texts, rows, scores.tolist(), by_line=options.sentence), model.signature)


def _by_scorer(name: str, texts: ScoreInput, options: Namespace) -> MetricScores:
    from scoring.metrics.scorers import Failed, scorers

    scorer = scorers().get(name)
    if scorer is None:
        known = [*METRIC_NAMES, *scorers(), COMBINATION, JUDGE]
        raise Refused(f"There is no metric {name}. Choose from {listed(known, 30)}.")
    if lack := scorer.lack():
        raise Refused(f"{scorer.label} cannot be used. {lack}")
    if scorer.needs_source and not options.source:
        raise Refused(f"{scorer.label} cannot be used. It needs --source.")
    rows, references = zip(*_pairs(texts), strict=True)
    try:
        scores = scorer.score(
            [texts.sources[row] for row in rows], [texts.hypotheses[row] for row in rows], references
        )
    except Failed as failure:
        raise Refused(str(failure)) from None
    return MetricScores(_averaged(texts, rows, scores, by_line=options.sentence), scorer.signature())


def _read_input(systems: list[str], options: Namespace) -> ScoreInput:
    # The source's language is not known.
    languages = () if options.source else [checked_language(options.target_lang)]
    files = read_parallel([*options.references, *systems, options.source], languages)
    references = [files[name] for name in options.references]
    if references:
        lines_with_a_reference(references)
    line_count = len(files[systems[0]])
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
    computations = {JUDGE: _by_judge, COMBINATION: _by_combination, **dict.fromkeys(METRIC_NAMES, _by_metric)}
    for name in dict.fromkeys(options.metrics or ["bleu", "chrf"]):
        compute = computations.get(name, _by_scorer)
        results[name] = compute(name, texts, options)
    for index, system in enumerate(short_names(systems)):
        for name, result in results.items():
            for line, score in enumerate(result.by_system[index], 1):
                row: Row = {"system": system, "metric": name}
                if options.sentence:
                    row["line"] = line
                row |= {"score": None if math.isnan(score) else score, "signature": result.signature}
                if result.missing and not options.sentence:
                    row["missing"] = result.missing[index]
                yield row


def main(arguments: Sequence[str]) -> None:
    parser = _parser()
    options = parser.parse_args(arguments)
    if not options.references and set(options.metrics or ()) != {JUDGE}:
        parser.error("the following arguments are required: -r/--references")
    if options.dry_run and JUDGE not in (options.metrics or ()):
        parser.error("--dry-run is for -m judge")
    with refusing():
        rows = list(_rows(options))
    print_rows(rows, options.format, 2)
