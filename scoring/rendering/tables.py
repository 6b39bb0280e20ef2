"""The reports' results as tables to download."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from annotation.exchange.tables.registry import Row, Selection, Table
from scoring.models import MAIN_KINDS, Report, ReportKind
from scoring.reports.questions import ERROR_CLASSES
from scoring.reports.requesting import outstanding_jobs

# By column, as CATALOGUE names them.
StoredRow = dict[str, Any]

ESTIMATE = "low high n note resampled"
ANALYSED = "document segment translation against rater"
# By report: each table's name, columns and description.
RANKED = "translation mean estimate low high rank_from rank_to cluster n lower_is_better note"
PAIRED = "judgement first second difference low high p p_adjusted n verdict note"
PLANNED = f"judgement metric statistic references last_share cost value {ESTIMATE} where_chosen"
JUDGED = "judge reference document segment translation"
CATALOGUE = {
    ReportKind.RANKING: [
        ("ranking", f"judgement {RANKED}", "The translations by each judgement, best first."),
        ("ranking-pairs", PAIRED, "The verdict on each pair of translations."),
        ("ranking-equal-domains", f"judgement {RANKED}", "The ranking with domains weighted equally."),
        ("ranking-equal-domains-pairs", PAIRED, "Its verdict on each pair."),
        ("ranking-by-domain", f"judgement domain {RANKED}", "The ranking within each domain."),
        (
            "rater-severity",
            "judgement rater offset low high n note",
            "How each rater scores beside the others.",
        ),
        ("ranking-wmt", "judgement first second p", "WMT's own test of each pair, for comparison."),
    ],
    ReportKind.RATINGS: [
        (
            "quality",
            f"level translation category mean {ESTIMATE} estimate",
            "The mean score of each translation by category and level.",
        ),
        (
            "agreement",
            f"level category statistic value {ESTIMATE}",
            "How well all raters agree, on raw scores.",
        ),
        ("counts", "name value", "How much was rated."),
        (
            "quality-pairs",
            f"level category first second difference {ESTIMATE} p p_holm p_adjusted verdict",
            "Translations compared two at a time, allowing for segments and raters.",
        ),
        ("distributions", "level category score count share", "How often each score was given."),
        (
            "whole-numbers",
            "level category share n",
            "The share of scores that are whole numbers. An empty category stands for all.",
        ),
        ("category-correlations", f"level category other value {ESTIMATE}", "Pearson r between categories."),
        (
            "category-weights",
            f"level category weight {ESTIMATE}",
            "Least-squares weights that predict the overall score.",
        ),
        (
            "segments-to-documents",
            f"aggregate category value {ESTIMATE}",
            "Pearson r of a summary of segment scores with the document score.",
        ),
        (
            "quality-by-group",
            f"level by group translation category mean {ESTIMATE}",
            "Mean overall scores by expertise and by rater.",
        ),
        (
            "gaps",
            f"level by group best worst gap {ESTIMATE}",
            "How far each group puts the best translation above the worst.",
        ),
        (
            "agreement-details",
            f"level category expertise scores translation statistic value {ESTIMATE}",
            "Agreement by expertise and translation, raw and standardised.",
        ),
        (
            "reliability",
            f"level category raters value {ESTIMATE}",
            "The ICC that the mean of so many raters would have.",
        ),
        (
            "disputed-segments",
            "document segment translation sd lowest highest n source text comments",
            "The texts whose overall scores vary most.",
        ),
        (
            "post-editing",
            f"translation measure mean {ESTIMATE}",
            "The share of texts edited, and their chrF and TER against the post-edits.",
        ),
        (
            "edit-distance-correlations",
            f"metric category value {ESTIMATE}",
            "Pearson r of edit distance with each category.",
        ),
        (
            "time",
            "document rater expertise turn segments minutes active_minutes",
            "The time that each rater took for each document.",
        ),
        (
            "learning-curve",
            f"turn minutes_per_segment {ESTIMATE}",
            "The pace in a rater's first, second and later documents.",
        ),
        (
            "raters",
            "rater expertise left_out documents agreement agreement_n gap straight_lining seconds_per_text "
            "position_bias position_bias_p checks_passed checks practice_met practice flags",
            "Signs of how carefully each rater works.",
        ),
    ],
    ReportKind.REFERENCES: [
        (
            "metric-correlations",
            f"judgement metric references combine statistic value {ESTIMATE} scored signature",
            "How well each metric agrees with people, under each reference and mix.",
        ),
        (
            "reference-pairs",
            "judgement metric first second_metric second statistic first_value second_value difference "
            f"{ESTIMATE} p p_holm scored p_adjusted verdict",
            "References or metrics compared two at a time, on the same texts.",
        ),
        (
            "reference-mixes",
            "judgement metric statistic references combine candidates where_chosen held_out "
            f"held_out_single gain {ESTIMATE} chosen_on_halves p p_adjusted verdict",
            "The best mix of references, and how a mix so chosen does on other documents.",
        ),
        (
            "reference-counts",
            f"judgement metric statistic count with_post_edits sets value {ESTIMATE} scored",
            "Correlation against the number of references.",
        ),
        (
            "reference-count-gains",
            f"judgement metric statistic count difference {ESTIMATE} p p_adjusted verdict",
            "All references together against one.",
        ),
        (
            "system-ranking",
            f"judgement by references translation rank cluster value {ESTIMATE} rank_from rank_to",
            "The systems by people's estimates, and by each metric's corpus score.",
        ),
        (
            "system-pairs",
            "judgement by references first second difference low high n p p_adjusted verdict",
            "Each metric's verdict on each pair of systems. TER is negated, so that higher is better.",
        ),
        (
            "sensitive-segments",
            "judgement document segment translation metric highest highest_reference lowest "
            "lowest_reference text",
            "The texts whose score depends most on the reference.",
        ),
        (
            "metric-scores",
            "judgement level document segment translation reference n bleu chrf chrf++ ter last_segment",
            "The metrics' scores of each judged text, and corpus scores of documents and systems.",
        ),
    ],
    ReportKind.SPANS: [
        (
            "span-rates",
            f"judgement translation category severity errors source_words per_1000_words {ESTIMATE}",
            "Marked errors in 1,000 source words. An empty category or severity stands for all.",
        ),
        (
            "span-agreement",
            f"judgement agreed_on statistic value {ESTIMATE}",
            "How far raters mark the same characters.",
        ),
        (
            "suggestion-effects",
            "judgement effect with_suggestions without_suggestions difference "
            f"{ESTIMATE} p_adjusted direction",
            "Assignments with suggested errors against those without.",
        ),
    ],
    ReportKind.ERRORS: [
        (
            "errors",
            f"{ANALYSED} words reference_words "
            + " ".join(f"addicter_{each}" for each in ERROR_CLASSES if each != "order")
            + " hjerson_inflection hjerson_order hjerson_missing hjerson_extra hjerson_lexical last_segment",
            "Errors by class in each text, against a reference and against each rater's post-edit.",
        ),
        (
            "error-profiles",
            f"translation against class rate {ESTIMATE}",
            "Errors in 100 words, by translation and class.",
        ),
        (
            "error-pairs",
            "against first second difference low high p p_adjusted n verdict note",
            "Hjerson's errors in 100 words, compared on the texts that both have. Fewer are better.",
        ),
        (
            "error-correlations",
            f"against class category value {ESTIMATE}",
            "Pearson r of each error rate with each category.",
        ),
        (
            "error-words",
            f"{ANALYSED} tokens hjerson addicter hjerson_lacks addicter_lacks last_segment",
            "The class of every word.",
        ),
    ],
    ReportKind.METRICS: [
        (
            "terrorcat-weights",
            "judgement metric references feature weight influence",
            "What TerrorCat has learned.",
        ),
        ("combination-weights", "judgement feature weight influence", "What the combination has learned."),
        (
            "combination-systems",
            f"judgement translation trained_on value {ESTIMATE}",
            "Each system's mean score by the saved combination, whether people have judged it or not.",
        ),
    ],
    ReportKind.PLAN: [
        (
            "reference-plans",
            f"{PLANNED} difference p_adjusted verdict",
            "The plans within the budget, best first, each with the verdict on it against the first.",
        ),
        ("reference-budgets", f"budget {PLANNED}", "The best whole plan for each of some budgets."),
        (
            "noise-ceiling",
            f"judgement statistic value {ESTIMATE}",
            "The agreement that the raters' own noise allows a metric.",
        ),
    ],
    ReportKind.JUDGE: [
        ("judge-answers", f"{JUDGED} outcome score signature", "What became of each text that was sent."),
        ("judge-scores", f"{JUDGED} category score", "The model-labelled scores by category."),
        ("judge-spans", f"{JUDGED} start end text severity category", "The model-labelled error spans."),
        (
            "judge-agreement",
            f"judgement judge subset statistic value {ESTIMATE}",
            "How well each judge agrees with people.",
        ),
        (
            "judge-against-rater",
            f"judgement judge first_value second_value difference {ESTIMATE} p_adjusted verdict",
            "Kendall's τ with the other raters' mean: the judge's first, and one rater's second.",
        ),
        (
            "judge-leanings",
            f"judgement judge translation value {ESTIMATE} p_adjusted",
            "The percentiles by which the judge puts a translation above texts that people score alike.",
        ),
    ],
    ReportKind.INPUTS: [
        (
            "input-choices",
            "line document segment input text source reason doubt suppliers",
            "Which input was chosen for each line of the tuning set, and why.",
        ),
        (
            "input-scores",
            "line document segment input score chosen text",
            "Every input of each line, with the measure that decided.",
        ),
        (
            "input-sets",
            "input bleu length_ratio by_bleu by_length",
            "The whole sets, with the hardest and the easiest.",
        ),
    ],
    ReportKind.ORACLE: [
        (
            "reachability",
            f"reference upper_bound {ESTIMATE} seed_bleu oracle_bleu seed_ter oracle_ter iterations far",
            "How close the phrase table could come to each reference.",
        ),
        (
            "reachability-pairs",
            "first second difference low high p p_adjusted n verdict note",
            "The references' upper bounds, compared two at a time. The more reachable one counts as better.",
        ),
        (
            "oracle-segments",
            "document segment reference seed_score upper_bound iterations source reference_text "
            "seed_text oracle_text",
            "The seed and the oracle's result for each segment.",
        ),
        (
            "oracle-steps",
            "document segment reference step operation upper_bound spans source_phrases target_phrases",
            "Every step of the search.",
        ),
    ],
}
# The further metrics add their rows to these.
SHARED = ("metric-correlations", "reference-pairs")
COLUMNS = {name: columns.split() for tables in CATALOGUE.values() for name, columns, _ in tables}
PROMINENT = ("ranking", "ranking-pairs", "quality", "agreement", "metric-correlations", "errors")


def _stored(report: Report, name: str, part: int | None = None) -> Iterator[list[Any]]:
    parts = report.parts.filter(table=name) if part is None else report.parts.filter(table=name, number=part)
    return (row for rows in parts.order_by("id").values_list("rows", flat=True).iterator(10) for row in rows)


def records_of(report: Report, name: str, part: int | None = None) -> Iterator[StoredRow]:
    return (dict(zip(COLUMNS[name], row, strict=True)) for row in _stored(report, name, part))


def rows_of(reports: Sequence[Report], name: str) -> Iterator[Row]:
    method = ["resamples", "seed"] if "resampled" in COLUMNS[name] else []
    yield [*COLUMNS[name], *method]
    for report in reports:
        for row in _stored(report, name):
            yield [*(None if cell == "" else cell for cell in row), *(report.settings[key] for key in method)]


def _read(kinds: Sequence[str], name: str, selection: Selection) -> Iterator[Row]:
    found = {
        each.kind: each for each in selection.project.reports.filter(kind__in=kinds, key="").defer("sections")
    }
    return rows_of([found[kind] for kind in kinds if kind in found], name)


def _table(kind: ReportKind, name: str, description: str) -> Table:
    kinds = (kind, ReportKind.METRICS) if name in SHARED else (kind,)
    return Table(
        name,
        description,
        partial(_read, kinds, name),
        outstanding_jobs=partial(outstanding_jobs, kinds=kinds),
        is_detail=name not in PROMINENT,
    )


RESULT_TABLES = [
    _table(kind, name, description) for kind in MAIN_KINDS for name, _, description in CATALOGUE[kind]
]
