"""Mean quality of each translation, by category and level."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from scoring.analysis.study import Study
from scoring.stats.means import group_means
from scoring.stats.resampling import Clusters


def quality_rows(study: Study) -> Iterator[dict[str, Any]]:
    names = {translation.pk: translation.name for translation in study.translations}
    for level, ratings in (("segment", study.segment_ratings), ("document", study.document_ratings)):
        if ratings.of.empty:
            continue
        segments = ratings.of["segment"].to_numpy() if level == "segment" else None
        clusters = Clusters.choose(ratings.of["document"].to_numpy(), segments)
        translations, groups = np.unique(ratings.of["translation"].to_numpy(), return_inverse=True)
        means = group_means(ratings.scores, groups, len(translations), clusters)
        for translation, estimates in zip(translations, means, strict=True):
            for category, mean in zip(study.project.rubric.keys, estimates, strict=True):
                yield {
                    "level": level,
                    "translation": names[translation],
                    "category": category,
                    "mean": mean.value,
                    "low": mean.low,
                    "high": mean.high,
                    "n": mean.n,
                    "resampled": clusters.unit,
                    "note": mean.note,
                }
