"""The section on agreement, with the most disputed texts."""

from scoring.rendering.ratings.labels import LEVELS, category_labels
from scoring.rendering.sections import Findings, Row, Section, dot, number
from scoring.reports.figures_in_words import written
from scoring.reports.ratings import conclusions
from scoring.reports.ratings.agreement import STATISTICS, Agreement
from scoring.reports.ratings.disputes import DisputedText
from scoring.reports.ratings.groups import EXPERTISE_PLURALS
from scoring.reports.ratings.report import RatingResults

EXAMPLES_SHOWN = 5
TABLES = ("agreement", "agreement-details", "reliability", "disputed-segments")


def _add_rows(findings: Findings, agreement: Agreement) -> None:
    about = {"level": agreement.level, "category": agreement.category}
    details = {
        "expertise": "all" if agreement.expertise is None else agreement.expertise or "not stated",
        "scores": "standardised" if agreement.is_standardised else "raw",
    }
    for statistic, estimate in agreement.statistics.items():
        findings.add("agreement-details", estimate, **about, **details, statistic=statistic)
        if agreement.expertise is None and not agreement.is_standardised:
            findings.add("agreement", estimate, **about, statistic=statistic)
    for name, estimate in agreement.by_translation.items():
        findings.add(
            "agreement-details", estimate, **about, **details, statistic="pairwise_pearson", translation=name
        )


def _cells(agreement: Agreement) -> list[Row]:
    return [number(agreement.statistics.get(statistic), 2) for statistic in STATISTICS]


def _whose(agreement: Agreement) -> str:
    who = "All raters" if agreement.expertise is None else EXPERTISE_PLURALS[agreement.expertise]
    return f"{who}, standardised" if agreement.is_standardised else who


def _show_levels(section: Section, results: RatingResults) -> None:
    labels = category_labels(results.rubric)
    overall = results.rubric.overall
    panels: list[Row] = []
    for level, title in LEVELS.items():
        at_level = [agreement for agreement in results.agreements if agreement.level == level]
        by_category = {
            labels[agreement.category]: agreement
            for agreement in at_level
            if agreement.expertise is None and not agreement.is_standardised
        }
        if not any(agreement.statistics["alpha_interval"].n for agreement in by_category.values()):
            continue
        rows = [[label, *_cells(agreement)] for label, agreement in by_category.items()]
        section.display(
            f"{title}, by category", ["Category", *STATISTICS.values()], rows, folded=bool(panels)
        )
        rows = [
            [_whose(agreement), *_cells(agreement)]
            for agreement in at_level
            if agreement.category == overall.key
        ]
        section.display(
            f"{title} in {overall.label}, by expertise", ["Raters", *STATISTICS.values()], rows, folded=True
        )
        dots = [
            dot(label, agreement.statistics["alpha_interval"]) for label, agreement in by_category.items()
        ]
        panels.append({"title": title, "dots": dots})
    section.figure("dots", "Krippendorff’s α by category", panels, axis="α, interval", zero=True)


def _show_reliability(findings: Findings, section: Section, results: RatingResults) -> None:
    lines = []
    for reliability in results.reliabilities:
        by_count = reliability.by_rater_count
        for count, estimate in by_count.items():
            findings.add(
                "reliability",
                estimate,
                level=reliability.level,
                category=results.rubric.overall.key,
                raters=count,
            )
        dots = [dot("", estimate) for estimate in by_count.values()]
        lines.append({"label": LEVELS[reliability.level], "x": list(by_count), "dots": dots})
    if lines:
        description = "Reliability of the mean score by the number of raters"
        section.figure(
            "lines", description, [{"title": "", "lines": lines}], axis="ICC of the mean", across="Raters"
        )


def _show_disputes(findings: Findings, section: Section, disputed: list[DisputedText]) -> None:
    for text in disputed:
        findings.add(
            "disputed-segments",
            document=text.document,
            segment=text.segment,
            translation=text.translation,
            sd=text.standard_deviation,
            lowest=text.scores[0],
            highest=text.scores[-1],
            n=len(text.scores),
            source=text.source,
            text=text.text,
            comments="\n".join(text.comments),
        )
    for text in disputed[:EXAMPLES_SHOWN]:
        scores = ", ".join(f"{score:g}" for score in text.scores)
        line = {
            "label": text.translation,
            "figure": f"SD {written(text.standard_deviation, 2)}",
            "runs": [(text.text, False)],
        }
        section.examples.append(
            {
                "title": f"{text.document}, segment {text.segment}",
                "source": text.source,
                "lines": [line],
                "remarks": [f"Scores: {scores}", *text.comments],
                "place": [text.document, text.segment],
            }
        )


def show_agreement(findings: Findings, results: RatingResults) -> None:
    section = findings.section("agreement", "Agreement", *TABLES)
    level = results.quality[0].level
    raw, standardised = (
        agreement
        for agreement in results.agreements
        if (agreement.level, agreement.category, agreement.expertise)
        == (level, results.rubric.overall.key, None)
    )
    reliability = next((curve for curve in results.reliabilities if curve.level == level), None)
    section.sentence = conclusions.on_agreement(raw, standardised, reliability, results.rubric)
    section.note = (
        "α is 1 for full agreement and 0 for chance. “Same order” is how often two raters who both prefer "
        "one of two translations prefer the same one; chance gives 0.5. "
        "Standardising changes neither that nor r."
    )
    for agreement in results.agreements:
        _add_rows(findings, agreement)
    _show_levels(section, results)
    _show_reliability(findings, section, results)
    _show_disputes(findings, section, results.disputed_texts)
