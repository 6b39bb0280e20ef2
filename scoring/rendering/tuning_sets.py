"""A tuning set as sections and tables."""

from scoring.inputs.strategies import STRATEGIES
from scoring.inputs.whole_sets import SetRanking
from scoring.rendering.sections import Findings, number, percent
from scoring.reports.experiments import conclusions
from scoring.reports.experiments.requests import CHOICES_ON_A_PAGE
from scoring.reports.experiments.tuning_sets import TuningSetResults

SHOWN_DOUBTS = 8


def _add_choice_rows(findings: Findings, results: TuningSetResults) -> None:
    for index, (line, choice, origin, doubt) in enumerate(results.chosen):
        which = {**line.place, "line": index + 1, "_part": index // CHOICES_ON_A_PAGE}
        findings.add(
            "input-choices",
            **which,
            input=origin,
            text=choice.text,
            source=line.source,
            reason=choice.reason,
            doubt=conclusions.on_doubt(doubt) if doubt else "",
            suppliers=" ".join(str(supplier + 1) for supplier in choice.suppliers),
        )
        for place, name in enumerate(results.request.inputs):
            findings.add(
                "input-scores",
                **which,
                input=name,
                score=choice.scores[place] if choice.scores else None,
                chosen=int(place == choice.input),
                text=line.texts[place],
            )


def _show_summary(findings: Findings, results: TuningSetResults) -> None:
    section = findings.section("chosen", "The tuning set", "input-choices", "input-scores")
    section.sentence = conclusions.on_tuning_set(results)
    section.lacks = conclusions.tuning_set_caveats(results)
    rows = [
        [origin, number(count, 0), percent(count / len(results.chosen))]
        for origin, count in results.origins.most_common()
    ]
    section.display(STRATEGIES[results.request.strategy], ["Input", "Lines", "Share"], rows)


def _end_of(ranking: SetRanking, by: str, index: int) -> str:
    """hardest, easiest or empty."""
    if ranking.is_all_tied(by):
        return ""
    return next((end for end in ("hardest", "easiest") if index in ranking.at_end(by, end)), "")


def _show_whole_sets(findings: Findings, results: TuningSetResults, ranking: SetRanking) -> None:
    section = findings.section("sets", "The whole sets", "input-sets")
    section.sentence = conclusions.on_whole_sets(ranking, results.request.inputs, len(results.chosen))
    section.note = (
        "BLEU is a corpus score, on the same lines for all sets. On other texts the order may differ."
    )
    rows = []
    for index, name in enumerate(results.request.inputs):
        bleu = ranking.bleu[index]
        length = ranking.length[index]
        by_bleu = _end_of(ranking, "bleu", index)
        by_length = _end_of(ranking, "length", index)
        findings.add(
            "input-sets", input=name, bleu=bleu, length_ratio=length, by_bleu=by_bleu, by_length=by_length
        )
        rows.append([name, number(bleu, 2), number(length), by_bleu, by_length])
    header = ["Input", "BLEU", "Length ratio", "By BLEU", "By length"]
    section.display(STRATEGIES[ranking.strategy], header, rows)


def _show_doubts(findings: Findings, results: TuningSetResults) -> None:
    section = findings.section("doubts", "Choices that may be junk", "input-choices")
    section.sentence = conclusions.on_doubts(results)
    for line, choice, _, doubt in results.chosen:
        if doubt is None or len(section.examples) == SHOWN_DOUBTS:
            continue
        texts = [
            {"label": name, "runs": [(line.texts[place], place == choice.input)]}
            for place, name in enumerate(results.request.inputs)
            if line.texts[place]
        ]
        remarks = [conclusions.on_doubt(doubt)]
        section.examples.append(
            {"title": line.title, "source": line.source, "lines": texts, "remarks": remarks}
        )


def render_tuning_set(results: TuningSetResults) -> Findings:
    findings = Findings(settings={"lines": len(results.chosen)})
    _show_summary(findings, results)
    if results.ranking:
        _show_whole_sets(findings, results, results.ranking)
    _show_doubts(findings, results)
    _add_choice_rows(findings, results)
    return findings
