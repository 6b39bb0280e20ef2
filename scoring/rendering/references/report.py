"""The reference report as sections and tables."""

from dataclasses import replace

from scoring.rendering.references.alone import show_post_edits, show_single_references
from scoring.rendering.references.correlations import add_correlations
from scoring.rendering.references.mixes import show_counts, show_mixes
from scoring.rendering.references.sensitivity import show_sensitivity
from scoring.rendering.references.systems import add_metric_scores, show_systems
from scoring.rendering.sections import Findings, Section
from scoring.reports.references.conclusions import NO_REFERENCE
from scoring.reports.references.human import HumanSide
from scoring.reports.references.report import ReferenceResults, TrialResults
from scoring.reports.study import Study


def _add_judgement(
    findings: Findings, study: Study, human: HumanSide, results: TrialResults | None, place: int
) -> None:
    def add_section(key: str, title: str, *downloads: str) -> Section:
        return findings.section(f"{key}-{place}", title, *downloads, tab=human.tab)

    def skewed_if(is_skewed: bool) -> HumanSide:
        return replace(human, is_skewed_by_raters=True) if is_skewed else human

    section = add_section(
        "alone", "Each reference alone", "metric-correlations", "reference-pairs", "metric-scores"
    )
    if results is None:
        section.sentence = NO_REFERENCE
        return
    show_single_references(findings, section, results.singles, human)
    section = add_section("mixes", "Mixes of references", "reference-mixes", "metric-correlations")
    show_mixes(findings, section, results.mixes, skewed_if(results.are_mixes_skewed))
    section = add_section("edited", "Delivered against post-edited", "reference-pairs")
    show_post_edits(findings, section, results.post_edits, human)
    section = add_section("number", "Number of references", "reference-counts", "reference-count-gains")
    show_counts(findings, section, results.counts, skewed_if(results.are_counts_skewed))
    section = add_section("systems", "Ranking of the systems", "system-ranking")
    if len(results.systems.rankings[0].scores) > 1:
        section.downloads.append("system-pairs")
    show_systems(findings, section, results.people, results.systems, human, study.colours)
    section = add_section("segments", "Where the reference matters most", "sensitive-segments")
    show_sensitivity(findings, section, results.sensitivity, human)
    add_metric_scores(findings, results.score_tables, human, study)
    add_correlations(findings, results.other_categories)


def render_references(study: Study, results: ReferenceResults) -> Findings:
    """The study gives only names and colours."""
    findings = Findings(settings={"signatures": results.signatures})
    for place, (human, trial_results) in enumerate(results.by_judgement.items(), 1):
        _add_judgement(findings, study, human, trial_results, place)
    return findings
