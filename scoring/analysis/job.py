"""The job that brings a project's results up to date."""

from django.utils import timezone

from annotation.jobs.running import Run
from annotation.rating.rater_checks import rater_checks
from scoring.analysis.quality import quality_rows
from scoring.analysis.references import ReferenceAnalysis
from scoring.analysis.study import read_study
from scoring.models import Results
from scoring.stats.resampling import RESAMPLES, SEED


def analyse(run: Run) -> None:
    project, started = run.job.project, timezone.now()
    run.report(0.02, "Reading the ratings")
    study = read_study(project)
    run.report(0.06, "Averaging quality")
    quality = list(quality_rows(study))
    references = ReferenceAnalysis(study)
    references.run(lambda share, step: run.report(0.1 + 0.85 * share, step))
    tables = {
        "quality": quality,
        "raters": rater_checks(project),
        "metric-correlations": references.correlations,
        "reference-pairs": references.pairs,
    }
    settings = {
        "seed": SEED,
        "resamples": RESAMPLES,
        "submitted": study.submitted,
        "raters": study.raters,
        "left_out": list(project.members.filter(is_left_out=True).values_list("pseudonym", flat=True)),
        "judgements": [
            {"name": each.name, "is_outside": each.is_outside, "cells": len(each.cells)}
            for each in study.human_scores
        ],
        "signatures": {name: metric.signature for name, metric in references.metrics.items()},
    }
    with run.finishing():
        Results.objects.update_or_create(
            project=project, defaults={"data_as_of": started, "tables": tables, "settings": settings}
        )
