"""The rating report."""

from functools import partial

import numpy as np

from annotation.jobs.running import JobRun
from scoring.reports.findings import Findings
from scoring.reports.ratings import agreement, effort, quality, scale
from scoring.reports.study import Study


def _counts(findings: Findings, study: Study) -> None:
    segments, documents = study.ratings, study.documents
    counts = {
        "raters": documents.of["rater"].nunique(),
        "documents": documents.of["document"].nunique(),
        "segments": segments.of["segment"].nunique(),
        "rated_documents": documents.of["assignment"].nunique(),
        "segment_rows": len(segments.of),
        "document_rows": len(documents.of),
        "segment_scores": int(np.isfinite(segments.scores).sum()),
        "document_scores": int(np.isfinite(documents.scores).sum()),
        "minutes": float(documents.of.drop_duplicates("assignment")["minutes"].astype(float).sum()),
    }
    for name, value in counts.items():
        findings.add("counts", name=name, value=value)


def rating_report(run: JobRun, study: Study) -> Findings:
    findings = Findings()
    _counts(findings, study)
    parts = [
        ("quality", "Quality", quality.quality, "quality quality-pairs"),
        ("distributions", "Distributions", scale.distributions, "distributions whole-numbers"),
        ("categories", "Categories", scale.categories, "category-correlations category-weights"),
        ("documents", "From segments to documents", scale.segments_to_documents, "segments-to-documents"),
        ("discernment", "Who tells translations apart", quality.discernment, "quality-by-group gaps"),
        (
            "agreement",
            "Agreement",
            agreement.agreement,
            "agreement agreement-details reliability disputed-segments",
        ),
        (
            "editing",
            "Post-editing",
            partial(effort.post_editing, run=run),
            "post-editing edit-distance-correlations",
        ),
        ("time", "Time", effort.time_spent, "time learning-curve"),
    ]
    for done, (key, title, fill, tables) in enumerate(parts if study.levels else []):
        run.report(done / len(parts), title)
        fill(findings, study, findings.section(key, title, *tables.split()))  # type: ignore[operator]
    return findings
