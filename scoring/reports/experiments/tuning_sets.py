"""A project turned around: its translations are the inputs, and its source is the reference."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from statistics import median
from typing import Any

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed, quoted
from annotation.jobs.running import JobRun
from scoring.errors.sentences import lemmatiser
from scoring.inputs.corpus import Choice, Corpus
from scoring.inputs.selection import select
from scoring.inputs.strategies import RANKED_SETS, STRATEGIES, WHOLE_SETS
from scoring.inputs.whole_sets import lack, rank_sets
from scoring.metrics import Unavailable
from scoring.metrics.tokenising import word_splitter
from scoring.reports.experiments.lines import Line, read_lines
from scoring.reports.experiments.requests import CHOICES_ON_A_PAGE, TuningSet, output_name
from scoring.reports.findings import Findings, Section, number, percent

FUSED = "fused"
SHOWN_DOUBTS = 8
# Shorter texts often share no word for good reasons.
FEWEST_WORDS_TO_DOUBT = 4


def _corpus(run: JobRun, wish: TuningSet) -> tuple[Corpus, list[Line], int]:
    """With its lines, and how many were left out."""
    project, count = run.job.project, len(wish.inputs)
    outputs = [output_name(*pair) for pair in product(wish.inputs, repeat=2)] * wish.strategy.startswith(
        "best-on"
    )
    if missing := [each for each in outputs if not project.translations.filter(name=each).exists()]:
        raise Refused(
            f"This strategy needs your system’s outputs, imported as {counted(len(outputs), 'translation')}: "
            f"{quoted(outputs[-1])} is what a system tuned on the first name makes of the second. "
            f"The project lacks {listed(map(quoted, missing))}."
        )
    found = list(read_lines(project, [*wish.inputs, *outputs, *filter(None, [wish.anchor])], wish.documents))
    # A gap would make its set the hardest, so whole sets are compared where all are there.
    is_whole = wish.strategy in WHOLE_SETS
    lines = [
        each
        for each in found
        if (all(map(str.strip, each.texts)) if is_whole else any(map(str.strip, each.texts[:count])))
    ]
    if not lines:
        raise Refused(f"No segment has {'all' if is_whole else 'any'} of these translations.")
    columns = list(zip(*(each.texts for each in lines), strict=True))
    corpus = Corpus(
        columns[:count],
        columns[-1] if wish.anchor else None,
        [columns[at : at + count] for at in range(count, count + len(outputs), count)],
        [each.source for each in lines],
        word_splitter(project.target_language),
        word_splitter(project.source_language) if outputs else str.split,
        lemmatiser(project.target_language) if wish.strategy == "fusion" else None,
    )
    return corpus, lines, len(found) - len(lines)


def _doubt(corpus: Corpus, choice: Choice) -> str:
    """Junk is hard too, so a choice that is very unlike all the other inputs is pointed out."""
    words = corpus.plain(choice.text).split()
    others = [
        own[choice.line].split()
        for at, own in enumerate(corpus.tokenised)
        if at != choice.input and own[choice.line]
    ]
    usual = median(map(len, others)) if others else len(words)
    if not others or max(usual, len(words)) < FEWEST_WORDS_TO_DOUBT:
        return ""
    if not 0.5 <= len(words) / usual <= 2:
        return f"It has {counted(len(words), 'word')}, and the others about {usual:.0f}."
    return (
        ""
        if any(word in own for word in filter(str.isalnum, words) for own in others)
        else "It shares no word with the others."
    )


def _whole_sets(findings: Findings, corpus: Corpus, wish: TuningSet) -> None:
    ranking = rank_sets(corpus, wish.strategy)
    section = findings.section("sets", "The whole sets", "input-sets")
    ends = {(by, end): ranking.pick(by, end) for by in ("bleu", "length") for end in ("hardest", "easiest")}
    section.sentence = " ".join(
        f"By {label}, {wish.inputs[ends[by, 'hardest']]} is the hardest and "
        f"{wish.inputs[ends[by, 'easiest']]} the easiest."
        for by, label in (("bleu", "BLEU"), ("length", "length"))
    )
    rows: list[list[Any]] = []
    for at, (name, bleu, length) in enumerate(zip(wish.inputs, ranking.bleu, ranking.length, strict=True)):
        verdicts = {
            f"by_{by}": " and ".join(end for (own, end), chosen in ends.items() if (own, chosen) == (by, at))
            for by in ("bleu", "length")
        }
        findings.add("input-sets", input=name, bleu=bleu, length_ratio=length, **verdicts)
        rows.append([name, number(bleu, 2), number(length), *verdicts.values()])
    section.display(
        STRATEGIES[wish.strategy], ["Input", "BLEU", "Length ratio", "By BLEU", "By length"], rows
    )


def _choices(
    findings: Findings,
    wish: TuningSet,
    corpus: Corpus,
    lines: Sequence[Line],
    choices: Sequence[Choice],
    doubts: Section,
) -> None:
    for index, choice in enumerate(choices):
        line, doubt, page = lines[choice.line], _doubt(corpus, choice), index // CHOICES_ON_A_PAGE
        shared = {**line.place, "line": index + 1, "_part": page}
        origin = FUSED if choice.input is None else wish.inputs[choice.input]
        suppliers = " ".join(str(each + 1) for each in choice.suppliers)
        findings.add(
            "input-choices",
            **shared,
            input=origin,
            text=choice.text,
            source=line.source,
            reason=choice.reason,
            doubt=doubt,
            suppliers=suppliers,
        )
        for at, name in enumerate(wish.inputs):
            score = choice.scores[at] if choice.scores else None
            findings.add(
                "input-scores",
                **shared,
                input=name,
                score=score,
                chosen=int(at == choice.input),
                text=line.texts[at],
            )
        if doubt and len(doubts.examples) < SHOWN_DOUBTS:
            texts = [
                {"label": name, "runs": [(text, at == choice.input)]}
                for at, (name, text) in enumerate(zip(wish.inputs, line.texts, strict=False))
                if text
            ]
            doubts.examples.append(
                {"title": line.title, "source": line.source, "lines": texts, "remarks": [doubt]}
            )


def tuning_set(run: JobRun, wish: TuningSet) -> Findings:
    def watched(lines: range) -> Iterator[int]:
        for line in lines:
            run.report(line / len(lines), "Fusing the inputs")
            yield line

    try:
        corpus, lines, left_out = _corpus(run, wish)
        if needed := lack(corpus, wish.strategy):
            raise Refused(f"This strategy needs {needed}.")
        choices = select(corpus, wish.strategy, by=wish.by, end=wish.end, alpha=wish.alpha, watch=watched)
    except (ValueError, Unavailable) as error:
        raise Refused(str(error)) from None
    findings = Findings(settings={"lines": len(choices)})
    summary = findings.section("chosen", "The tuning set", "input-choices", "input-scores")
    if wish.strategy in RANKED_SETS:
        _whole_sets(findings, corpus, wish)
    doubts = findings.section("doubts", "Choices that may be junk", "input-choices")
    _choices(findings, wish, corpus, lines, choices, doubts)
    counts = Counter(row["input"] for row in findings.tables["input-choices"])
    shares = (f"{count:,} {'' if name == FUSED else 'from '}{name}" for name, count in counts.most_common())
    summary.sentence = f"It has {counted(len(choices), 'line')}: {listed(shares, 30)}."
    summary.display(
        STRATEGIES[wish.strategy],
        ["Input", "Lines", "Share"],
        ([name, number(count, 0), percent(count / len(choices))] for name, count in counts.most_common()),
    )
    if left_out:
        summary.lacks.append(
            f"{counted(left_out, 'segment is', 'segments are')} left out for lack of "
            f"{'some' if wish.strategy in WHOLE_SETS else 'every'} input."
        )
    if not wish.anchor and wish.strategy not in (*WHOLE_SETS, "min-l"):
        summary.lacks.append("There is no anchor, so each input is measured against the others.")
    doubted = sum(bool(row["doubt"]) for row in findings.tables["input-choices"])
    doubts.sentence = (
        f"{counted(doubted, 'chosen text is', 'chosen texts are')} very unlike the other inputs. "
        "Junk counts as hard, so read these before you tune."
        if doubted
        else "No chosen text is under half or over twice the others’ length, or shares no word with them."
    )
    return findings
