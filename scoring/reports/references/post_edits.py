"""What raters' edits do to a reference."""

from dataclasses import dataclass

from scoring.reports.references.correlations import ScoringPair, compare_scorings
from scoring.reports.references.library import PostEdited, rows_of
from scoring.reports.references.trial import Scoring, Trial


@dataclass(frozen=True)
class PostEditGain:
    version: PostEdited
    # The post-edited reference first, and the delivered one second.
    pair: ScoringPair


def post_edit_gains(trial: Trial) -> list[PostEditGain]:
    versions = [
        version
        for version in trial.library.post_edited
        if trial.usable([version.delivered, version.edited]).any()
    ]
    versions.sort(key=lambda version: version.delivered.name)
    compared = []
    rivals = []
    for metric, scores in trial.metrics.items():
        scores.prepare_singles(rows_of([version.edited for version in versions]))
        for version in versions:
            compared.append(version)
            rivals.append((Scoring(metric, (version.edited,)), Scoring(metric, (version.delivered,))))
    return list(map(PostEditGain, compared, compare_scorings(trial, rivals, trial.headline)))
