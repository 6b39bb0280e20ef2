"""How much raters changed, and how that goes with their scores."""

from dataclasses import dataclass

import numpy as np

from annotation.jobs.running import JobRun
from scoring import metrics
from scoring.arrays import Integers
from scoring.reports.ratings.scale import correlation
from scoring.reports.stored_scores import Lexicon, StoredScores
from scoring.reports.study import Study
from scoring.stats.uncertainty import Estimate

DISTANCES = ("chrf", "ter")
BOUNDS = {"edited": (0, 1), "chrf": (0, 100), "ter": (0, np.inf)}


@dataclass(frozen=True)
class PostEditing:
    texts: int
    edited: int
    # By translation, then by `edited` (a share) or one of DISTANCES.
    means: dict[str, dict[str, Estimate]]
    # By distance, then by category.
    correlations: dict[str, dict[str, Estimate]]
    signatures: dict[str, str]


def _originals_and_edits(study: Study, lexicon: Lexicon) -> tuple[Integers, Integers]:
    """For each rating, as numbers in the lexicon. An untouched text is its own post-edit."""
    originals = []
    edits = []
    for text, post_edit in zip(study.rated_texts, study.ratings.of["post_edit"].tolist(), strict=True):
        original = lexicon.number((text or "").strip())
        originals.append(original)
        edits.append(lexicon.number(post_edit.strip()) if isinstance(post_edit, str) else original)
    return np.array(originals), np.array(edits)


def post_editing(run: JobRun, study: Study, order: list[str]) -> PostEditing | None:
    """None if no segment has been rated. `order` is that of the translations."""
    ratings = study.ratings
    if not len(ratings.of):
        return None
    lexicon = Lexicon()
    originals, edits = _originals_and_edits(study, lexicon)
    measures = {"edited": (edits != originals).astype(float)}
    signatures = {}
    for name in DISTANCES:
        metric = metrics.metric(name, study.project.target_language)
        statistics = StoredScores(run, lexicon, metric).get(originals, edits[:, None])
        measures[name] = metric.from_statistics(statistics, is_sentence=True)
        signatures[name] = metric.signature(is_sentence=True)

    translations = ratings.of["translation"].map(study.names).to_numpy()
    means: dict[str, dict[str, Estimate]] = {translation: {} for translation in order}
    for translation in order:
        for name, values in measures.items():
            mean = ratings.clusters.measure_mean(np.where(translations == translation, values, np.nan))
            means[translation][name] = mean.estimate("No scores.", *BOUNDS[name])
    correlations = {
        name: {
            key: correlation(measures[name], scores, ratings.clusters)
            for key, scores in zip(study.categories, ratings.scores.T, strict=True)
        }
        for name in DISTANCES
    }
    return PostEditing(len(originals), int(measures["edited"].sum()), means, correlations, signatures)
