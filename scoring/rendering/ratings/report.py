"""The rating report as sections and tables."""

from dataclasses import asdict

from scoring.rendering.ratings.agreement import show_agreement
from scoring.rendering.ratings.effort import show_post_editing, show_time
from scoring.rendering.ratings.quality import show_groups, show_quality
from scoring.rendering.ratings.scale import show_categories, show_scale_use, show_segments_to_documents
from scoring.rendering.sections import Findings
from scoring.reports.ratings.report import Counts, RatingResults


def render_ratings(counts: Counts, results: RatingResults | None) -> Findings:
    findings = Findings()
    for name, value in asdict(counts).items():
        findings.add("counts", name=name, value=value)
    if results is None:
        return findings
    show_quality(findings, results.quality, results.rubric, results.colours)
    show_scale_use(findings, results.scale_use)
    show_categories(findings, results.category_links, results.rubric)
    show_segments_to_documents(findings, results.segments_to_documents, results.rubric)
    show_groups(findings, results.groupings, results.rubric)
    show_agreement(findings, results)
    show_post_editing(findings, results)
    show_time(findings, results.time_spent)
    return findings
