from django.urls import path

from scoring.models import ReportKind
from scoring.rendering.pages import (
    downloads,
    errors,
    experiments,
    marks,
    methods,
    planner,
    post_edits,
    results,
    study_size,
    summary,
)

REPORT = "reports/<int:report_id>/"

project_urls = [
    path("results/", summary.summary, name="results"),
    path("results/summary.html", summary.client_summary, name="client-summary"),
    path("results/ranking/", results.by_judgement, {"kind": ReportKind.RANKING}, name="ranking"),
    path("results/ratings/", results.ratings, name="ratings"),
    path("results/references/", results.by_judgement, {"kind": ReportKind.REFERENCES}, name="references"),
    path("results/metrics/", results.by_judgement, {"kind": ReportKind.METRICS}, name="more-metrics"),
    path("results/marked-errors/", results.by_judgement, {"kind": ReportKind.SPANS}, name="marked-errors"),
    path("results/marked-errors/texts/", marks.marks, name="marks"),
    path("results/errors/", errors.errors, name="errors"),
    path("results/errors/words/", errors.error_words, name="error-words"),
    path("results/methods/", methods.methods, name="methods"),
    path(f"{REPORT}files/<slug:part>.json", downloads.data, name="report-data"),
    path("results/tuning-set/", experiments.tuning_set, name="tuning-set"),
    path(f"{REPORT}tuning-set.zip", experiments.tuning_files, name="tuning-files"),
    path("results/reachability/", experiments.reachability, name="reachability"),
    path(f"{REPORT}steps/", experiments.oracle_steps, name="oracle-steps"),
    path("phrase-tables/", experiments.add_phrase_table, name="add-phrase-table"),
    path("phrase-tables/<int:table_id>/remove/", experiments.remove_phrase_table, name="remove-phrase-table"),
    path("results/plan/", planner.planner, name="planner"),
    path("results/ask/", results.ask, name="ask"),
    path("results/how-much/", study_size.study_size, name="study-size"),
    path("results/post-edits/", post_edits.post_edits, name="post-edits"),
    path("raters/", results.raters, name="raters"),
    path(f"{REPORT}status/", results.status, name="report-status"),
    path(f"{REPORT}recompute/", results.recompute, name="recompute"),
    path(f"{REPORT}figures/<slug:part>.<slug:image>", downloads.figure, name="report-figure"),
    path(f"{REPORT}latex/<slug:part>.tex", downloads.latex, name="report-latex"),
    path(f"{REPORT}tables/<slug:table>.<slug:extension>", downloads.table, name="report-table"),
    path(f"{REPORT}report.html", downloads.html, name="report-html"),
    path(f"{REPORT}report.zip", downloads.archive, name="report-zip"),
]
