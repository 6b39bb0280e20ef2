"""The sections on several references together: which mix, and how many."""

from collections import defaultdict
from collections.abc import Sequence

from annotation.common.phrasing import listed
from scoring.rendering.references.correlations import add_correlations
from scoring.rendering.sections import Findings, Row, Section, dot, number
from scoring.rendering.verdicts import difference_of, p_value, verdict_in_words
from scoring.reports.questions import METRIC_LABELS, STATISTICS
from scoring.reports.references import conclusions
from scoring.reports.references.conclusions import DIGITS, mix_name
from scoring.reports.references.correlations import Correlation
from scoring.reports.references.counts import CountCurve, ReferenceCounts
from scoring.reports.references.human import HumanSide
from scoring.reports.references.mixes import LARGEST_MIX, SHORTLISTED, BestMix, Mixes

# With more references than this, the axis is logarithmic.
MOST_ON_A_LINEAR_AXIS = 8


def _add_mix_row(findings: Findings, best: BestMix, human: HumanSide) -> None:
    findings.add(
        "reference-mixes",
        difference_of(best.gain),
        judgement=human.name,
        metric=best.on_all.mix.metric,
        statistic=human.headline,
        references=best.on_all.mix.reference_names,
        combine=best.on_all.mix.combine,
        candidates=best.on_all.candidates,
        where_chosen=best.on_all.value,
        held_out=best.held_out.value,
        held_out_single=best.held_out_single.value,
        gain=best.gain.difference,
        chosen_on_halves="; ".join(mix_name(choice.mix) for choice in best.on_halves),
        p=best.gain.p,
        p_adjusted=best.gain.p_adjusted,
        verdict=best.gain.verdict,
    )


def _show_listing(section: Section, correlations: Sequence[Correlation], statistic: str) -> None:
    by_mix = defaultdict(list)
    for correlation in correlations:
        if correlation.statistic == statistic:
            by_mix[correlation.scoring.reference_names, correlation.scoring.combine].append(
                correlation.estimate
            )
    rows = [
        [references, combine, *map(number, estimates), number(max(estimate.n for estimate in estimates), 0)]
        for (references, combine), estimates in by_mix.items()
    ]
    caption = (
        "Mixes of delivered references, each on all its texts. The highest figure here is "
        "inflated by the choice"
    )
    section.display(caption, ["References", "Combined", *METRIC_LABELS.values(), "Texts"], rows, folded=True)


def show_mixes(findings: Findings, section: Section, mixes: Mixes, human: HumanSide) -> None:
    add_correlations(findings, mixes.listed)
    section.sentence = conclusions.on_mixes(mixes, human)
    panels = []
    rows = []
    for best in mixes.best:
        _add_mix_row(findings, best, human)
        mix = best.on_all.mix
        dots = [dot("Best single reference", best.held_out_single), dot("Chosen mix", best.held_out)]
        panels.append({"title": mix.label, "dots": dots})
        figures = map(number, [best.held_out, best.held_out_single, difference_of(best.gain)])
        rows.append(
            [mix.label, mix_name(mix), *figures, verdict_in_words("The mix", "The single", best.gain, DIGITS)]
        )
    description = "The chosen mix and the best single reference, on held-out documents"
    section.figure("dots", description, panels, axis=f"{STATISTICS[human.headline]}, held out")
    header = ["Metric", "Chosen on all documents", "Mix, held out", "Single, held out", "Gain", "Verdict"]
    section.display("The chosen mix", header, rows)
    _show_listing(section, mixes.listed, human.headline)
    section.note = (
        f"A mix has up to {LARGEST_MIX} of the {SHORTLISTED} references that do best alone. "
        "The post-edits of one "
        "expertise count as one, and TER does without them. The mix and the single reference "
        "are chosen on every "
        "other document and measured on the rest, then the other way round, and the two are averaged."
    )


def _curve_panel(curve: CountCurve) -> Row:
    line = {
        "label": "",
        "x": [point.count for point in curve.points],
        "dots": [dot("", point.estimate) for point in curve.points],
    }
    return {"title": METRIC_LABELS[curve.metric], "lines": [line]}


def _show_count_tables(section: Section, curves: Sequence[CountCurve], statistic: str) -> None:
    gains = []
    for curve in curves:
        one, *_, most = curve.points
        gains.append(
            [
                METRIC_LABELS[curve.metric],
                number(most.count, 0),
                *map(number, [most.estimate, one.estimate, difference_of(curve.gain)]),
                p_value(curve.gain.p_adjusted),
                verdict_in_words("More", "One", curve.gain, DIGITS),
            ]
        )
    header = ["Metric", "References", "With all", "With one", "Gain", "p (adjusted)", "Verdict"]
    section.display("All references against one", header, gains)

    columns = [{point.count: point.estimate for point in curve.points} for curve in curves]
    sizes = sorted({size for column in columns for size in column})
    rows = [[str(size), *(number(column.get(size)) for column in columns)] for size in sizes]
    header = ["References", *(METRIC_LABELS[curve.metric] for curve in curves)]
    section.display(f"{STATISTICS[statistic]} at each number", header, rows, folded=True)


def _add_count_rows(findings: Findings, counts: ReferenceCounts, human: HumanSide) -> None:
    for curve in counts.curves:
        about = {"judgement": human.name, "metric": curve.metric, "statistic": human.headline}
        for point in curve.points:
            findings.add(
                "reference-counts",
                point.estimate,
                **about,
                count=point.count,
                with_post_edits=int(point.with_post_edits),
                sets=point.sets,
                scored="+".join(counts.scored),
            )
        findings.add(
            "reference-count-gains",
            difference_of(curve.gain),
            **about,
            count=curve.points[-1].count,
            difference=curve.gain.difference,
            p=curve.gain.p,
            p_adjusted=curve.gain.p_adjusted,
            verdict=curve.gain.verdict,
        )


def show_counts(findings: Findings, section: Section, counts: ReferenceCounts, human: HumanSide) -> None:
    _add_count_rows(findings, counts, human)
    section.sentence = conclusions.on_counts(counts, human)
    if counts.left_out:
        section.lacks.append(
            f"Left out, for sharing too few segments with the others: {listed(counts.left_out)}."
        )
    points = [point for curve in counts.curves for point in curve.points]
    section.figure(
        "lines",
        "Correlation against the number of references",
        [_curve_panel(curve) for curve in counts.curves],
        axis=STATISTICS[human.headline],
        across="References",
        log=any(point.count > MOST_ON_A_LINEAR_AXIS for point in points),
    )
    _show_count_tables(section, counts.curves, human.headline)
    section.note = "Each metric’s own rule, averaged over the sets of each size, on the same texts."
    with_post_edits = [point.count for point in points if point.with_post_edits]
    if with_post_edits:
        section.note += f" From {min(with_post_edits)} on, raters’ post-edits are added, except for TER."
