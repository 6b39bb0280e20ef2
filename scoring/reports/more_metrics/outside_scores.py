"""Scores that are not ours to compute from counts: those of neural metrics, and imported ones."""

import hashlib
import json
from collections.abc import Iterator, Sequence

import numpy as np

from annotation.projects.models import Project
from scoring.arrays import Floats
from scoring.metrics.scorers import Failed, Scorer
from scoring.reports.references.library import Reference
from scoring.reports.references.trial import Trial

# A source, a translation and a reference.
Triple = tuple[str, str, str]


def triples_of(trial: Trial, reference: Reference) -> list[Triple]:
    texts, sources = trial.library.lexicon.texts, trial.study.sources
    return [
        (sources[trial.segment[at]], texts[trial.hypotheses[at]], texts[trial.against[at, reference.rows[0]]])
        for at in np.flatnonzero(trial.usable([reference]))
    ]


def stored_scores(project: Project, scorer: Scorer, triples: Sequence[Triple]) -> dict[Triple, float]:
    """Only new ones are computed, all in one call, since loading a model is slow. Raises Failed."""
    signature = f"{scorer.name[:100]}|{hashlib.sha256(scorer.signature().encode()).hexdigest()}"
    known: dict[int, float] = {}
    for packed in project.score_blocks.filter(signature=signature).values_list("keys", "statistics"):
        known.update(
            zip(
                np.frombuffer(packed[0], "<u8").tolist(),
                np.frombuffer(packed[1], "<f8").tolist(),
                strict=True,
            )
        )
    keys = {
        each: int.from_bytes(hashlib.blake2b(json.dumps(each).encode(), digest_size=8).digest())
        for each in triples
    }
    if new := [each for each, key in keys.items() if key not in known]:
        scores = np.array(scorer.score(*map(list, zip(*new, strict=True))), "<f8")
        if scores.shape != (len(new),):
            raise Failed(f"It gave {scores.size:,} scores for {len(new):,} texts.")
        added = np.array([keys[each] for each in new], "<u8")
        project.score_blocks.create(signature=signature, keys=added.tobytes(), statistics=scores.tobytes())
        known.update(zip(added.tolist(), scores.tolist(), strict=True))
    return {each: known[key] for each, key in keys.items()}


def imported_scores(trial: Trial) -> Iterator[tuple[str, tuple[Reference, ...], Floats]]:
    """Each set's metric, references and scores by cell."""
    by_origin = {key: each for each in trial.library.delivered for key in each.origins}
    cells = [
        (key, trial.study.keys[at])
        for key, at in zip(trial.system.tolist(), trial.segment.tolist(), strict=True)
    ]
    for each in trial.study.project.judgement_sets.filter(is_metric=True).prefetch_related("references"):
        used = [reference.pk for reference in each.references.all()]
        if set(used) <= by_origin.keys():
            scores = {
                row[:2]: row[2] for row in each.judgements.values_list("translation", "segment", "score")
            }
            yield (
                each.name,
                tuple(by_origin[key] for key in used),
                np.array(list(map(scores.get, cells)), float),
            )
