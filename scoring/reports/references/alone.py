"""Each reference alone, and the metrics against each other."""

from collections.abc import Sequence
from itertools import combinations

from annotation.common.phrasing import listed
from scoring.reports.figures_in_words import written
from scoring.reports.findings import Findings, Row, Section, dot, is_significant, number, verdict
from scoring.reports.questions import METRIC_LABELS, STATISTICS
from scoring.reports.references.library import Reference, name_of
from scoring.reports.references.trial import Trial, rows_of
from scoring.stats.meta_evaluation import MetricComparison
from scoring.stats.multiple_tests import holm
from scoring.stats.uncertainty import Estimate

MOST_FOR_ALL_PAIRS = 6

# A metric and its references.
Side = tuple[str, Sequence[Reference]]


def correlations(
    findings: Findings,
    trial: Trial,
    name: str,
    references: Sequence[Reference],
    statistics: Sequence[str],
    combine: str = "native",
) -> dict[str, Estimate]:
    """Computes them, and adds them to the table."""
    found, mask = (
        trial.correlate(name, references, statistics, combine),
        trial.cells_for([(name, references)]),
    )
    about = {
        **trial.describe(references, mask),
        "combine": {0: "none", 1: "single"}.get(rows_of(references).shape[1], combine),
        "signature": trial.signature(name, references, combine),
    }
    for statistic, estimate in found.items():
        findings.add("metric-correlations", estimate, metric=name, statistic=statistic, **about)
    return found


def compare(
    findings: Findings,
    trial: Trial,
    pairs: Sequence[tuple[Side, Side]],
    statistic: str,
    combine: str = "native",
) -> list[tuple[MetricComparison, float | None]]:
    """Each pair on the cells that both sides can be used for, with its p-value corrected for all of them."""
    masks = list(map(trial.cells_for, pairs))
    found = [
        trial.judged(mask).compare(
            statistic, *(trial.scores(name, rows_of(references), mask, combine) for name, references in pair)
        )
        for pair, mask in zip(pairs, masks, strict=True)
    ]
    corrected = holm([each.p for each in found])
    for (one, other), mask, each, p in zip(pairs, masks, found, corrected, strict=True):
        row: Row = {
            "metric": one[0],
            "first": name_of(one[1]),
            "second_metric": other[0],
            "second": name_of(other[1]),
            "statistic": statistic,
        }
        row |= {
            "first_value": each.first.value,
            "second_value": each.second.value,
            "difference": each.difference.value,
            "p": each.p,
            "p_holm": p,
        }
        note = f"{each.difference.note} {trial.flag([*one[1], *other[1]], mask)}".strip()
        findings.add("reference-pairs", each.difference, **trial.describe([], mask), **row, note=note)
    return list(zip(found, corrected, strict=True))


def show_comparisons(
    section: Section,
    caption: str,
    names: Sequence[tuple[str, str, str]],
    found: Sequence[tuple[MetricComparison, float | None]],
) -> None:
    rows = [
        [
            f"{first} and {second}",
            under,
            number(each.first.value),
            number(each.second.value),
            number(each.difference),
            number(p),
            verdict(first, second, each.difference.value, p),
            number(each.difference.n, 0),
        ]
        for (first, second, under), (each, p) in zip(names, found, strict=True)
    ]
    section.display(
        caption,
        ["Compared", "With", "First", "Second", "Difference", "p (Holm)", "Verdict", "Texts"],
        rows,
        folded=True,
    )


def _lead_sentence(label: str, leader: str, leads: dict[str, tuple[float | None, float | None]]) -> str:
    """`leads` has, for each rival, the leader's lead and its corrected p-value."""
    clear = [name for name, (lead, p) in leads.items() if lead and lead > 0 and is_significant(p)]
    unclear = [name for name in leads if name not in clear]
    parts = [f"is significant over {listed(clear)}"] * bool(clear) + [
        f"is not significant over {listed(unclear)}"
    ] * bool(unclear)
    return f"{label} {leader}." + (f" Its lead {', and '.join(parts)}." if parts else "")


def references_alone(findings: Findings, trial: Trial, section: Section) -> Reference:
    """Returns the reference that does best."""
    headline, references, names = trial.human.headline, trial.references, list(trial.library.stores)
    found = {
        (each, name): correlations(findings, trial, name, [each], list(STATISTICS))
        for each in references
        for name in METRIC_LABELS
    }
    lead_metric = names[0]

    def value(each: Reference) -> float:
        return found[each, lead_metric][headline].value or -2

    best = max(trial.core, key=value)
    rivals = (
        list(combinations(references, 2))
        if len(references) <= MOST_FOR_ALL_PAIRS
        else [(best, each) for each in references if each != best]
    )
    pairs = [((name, [one]), (name, [other])) for name in names for one, other in rivals]
    compared = compare(findings, trial, pairs, headline)
    leads: dict[Reference, dict[str, tuple[float | None, float | None]]] = {each: {} for each in references}
    for (one, other), (each, p) in zip(rivals, compared, strict=False):
        lead = each.difference.value
        leads[one][other.name], leads[other][one.name] = (lead, p), (lead and -lead, p)
    if not trial.has_neutral and len(references) <= MOST_FOR_ALL_PAIRS:
        best = max(
            trial.core, key=lambda each: (sum(lead or 0 for lead, _ in leads[each].values()), value(each))
        )
    top = found[best, lead_metric][headline]
    section.sentence = (
        top.note
        if top.value is None
        else _lead_sentence(
            f"{METRIC_LABELS[lead_metric]} agrees best with {trial.human.label} when its reference is",
            f"{best.name} ({STATISTICS[headline]} {written(top.value)})",
            leads[best],
        )
    )
    same = trial.core if trial.has_neutral else references
    section.note = "Intervals are over documents, and TER is turned round so that higher is better. " + (
        "Every reference in the first table is tried on the same texts."
        if trial.has_neutral
        else "Each reference is also a rated text and is never scored against itself, "
        "so the rows cover different texts. Only the pairs compare like with like."
    )
    panels = [
        {
            "title": METRIC_LABELS[name],
            "dots": [dot(each.name, found[each, name][headline], each.colour) for each in same],
        }
        for name in names
    ]
    section.figure(
        "dots", "Correlation with people under each reference, by metric", panels, axis=STATISTICS[headline]
    )
    for caption, chosen in (
        (STATISTICS[headline], same),
        (
            "References that lack some segments, on the texts that they have",
            [each for each in references if each not in same],
        ),
    ):
        rows = [
            [
                each.name,
                *(number(found[each, name][headline]) for name in METRIC_LABELS),
                number(int(trial.usable([each]).sum()), 0),
            ]
            for each in chosen
        ]
        section.display(
            caption,
            ["Reference", *METRIC_LABELS.values(), "Texts"],
            rows,
            best=range(1, 5) if trial.has_neutral and chosen is same else (),
        )
    labels = [(one[1][0].name, other[1][0].name, METRIC_LABELS[one[0]]) for one, other in pairs]
    show_comparisons(section, "References in pairs, on the texts that both can be used for", labels, compared)

    rows = [
        [label, *(number(found[best, name][key]) for name in METRIC_LABELS)]
        for key, label in STATISTICS.items()
    ]
    section.display(
        f"Every statistic, with {best.name} as the reference",
        ["Statistic", *METRIC_LABELS.values()],
        rows,
        folded=True,
    )
    metric_pairs = list(combinations(names, 2))
    compared = compare(
        findings, trial, [((one, [best]), (other, [best])) for one, other in metric_pairs], headline
    )
    show_comparisons(
        section,
        "Metrics in pairs",
        [(METRIC_LABELS[one], METRIC_LABELS[other], best.name) for one, other in metric_pairs],
        compared,
    )
    return best


def post_edited(findings: Findings, trial: Trial, section: Section) -> None:
    headline, names = trial.human.headline, list(trial.library.stores)
    versions = [
        (each, expertise or "other", edited)
        for each in trial.core
        for (key, expertise), edited in trial.library.edited.items()
        if key in each.origins and trial.usable([edited]).any()
    ]
    if not versions:
        section.sentence = "No rater has post-edited any of these references yet."
        return
    pairs = [((name, [edited]), (name, [each])) for name in names for each, _, edited in versions]
    compared = compare(findings, trial, pairs, headline)
    by_metric = {name: compared[index * len(versions) :][: len(versions)] for index, name in enumerate(names)}
    gains = [each.difference.value for each, _ in compared if each.difference.value is not None]
    clear = sum(is_significant(p) for _, p in compared)
    section.sentence = (
        f"Post-editing a reference changes the correlation by {written(sum(gains) / len(gains))} on "
        "average, and raises it in "
        f"{sum(gain > 0 for gain in gains)} of {len(gains)} comparisons. "
        f"{clear or 'None'} of them {'is' if clear < 2 else 'are'} significant."
        if gains
        else "There is too little data to compare."
    )
    section.note = (
        "One reference is compared with one: each segment takes one editor’s version, the editors in turn."
    )
    panels = [
        {
            "title": METRIC_LABELS[name],
            "dots": [
                dot(f"{each.name}, {who}", found.difference, each.colour)
                for (each, who, _), (found, _) in zip(versions, by_metric[name], strict=True)
            ],
        }
        for name in names
    ]
    section.figure(
        "dots",
        "Gain from post-editing each reference, by the editors’ expertise",
        panels,
        axis=f"Gain in {STATISTICS[headline]}",
        zero=True,
    )
    labels = [(edited.name, each.name, METRIC_LABELS[name]) for name in names for each, _, edited in versions]
    show_comparisons(section, "Post-edited against delivered", labels, compared)
