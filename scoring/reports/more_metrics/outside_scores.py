"""Scores that are not ours to compute from counts: those of neural metrics, judges and imported ones."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from annotation.projects.models import Project
from annotation.rating.judgements import LAST_POSITION
from scoring.arrays import Floats
from scoring.judge.setups import JudgeSetup
from scoring.metrics.scorers import Failed, Scorer
from scoring.reports.references.library import Reference
from scoring.reports.references.trial import Trial


class Triple(NamedTuple):
    source: str
    hypothesis: str
    reference: str


class ImportedScores(NamedTuple):
    metric: str
    references: tuple[Reference, ...]
    # By cell, with NaN where the file had none.
    scores: Floats
    signature: str


def triples_of(trial: Trial, reference: Reference) -> list[Triple]:
    texts = trial.library.lexicon.texts
    references = trial.against[:, reference.rows[0]]
    return [
        Triple(
            trial.study.sources[trial.segment[cell]], texts[trial.hypotheses[cell]], texts[references[cell]]
        )
        for cell in np.flatnonzero(trial.usable([reference]))
    ]


def _digest(triple: Triple) -> int:
    return int.from_bytes(hashlib.blake2b(json.dumps(triple).encode(), digest_size=8).digest())


def stored_scores(project: Project, scorer: Scorer, triples: Sequence[Triple]) -> dict[Triple, float]:
    """Only new ones are computed, all in one call, since loading a model is slow. Raises Failed."""
    signature = f"{scorer.name[:100]}|{hashlib.sha256(scorer.signature().encode()).hexdigest()}"
    known: dict[int, float] = {}
    for keys, values in project.score_blocks.filter(signature=signature).values_list("keys", "statistics"):
        known.update(
            zip(np.frombuffer(keys, "<u8").tolist(), np.frombuffer(values, "<f8").tolist(), strict=True)
        )
    digests = {triple: _digest(triple) for triple in triples}
    new = [triple for triple, digest in digests.items() if digest not in known]
    if new:
        sources, hypotheses, references = map(list, zip(*new, strict=True))
        scores = np.array(scorer.score(sources, hypotheses, references), "<f8")
        if scores.shape != (len(new),):
            raise Failed(f"It gave {scores.size:,} scores for {len(new):,} texts.")
        added = np.array([digests[triple] for triple in new], "<u8")
        project.score_blocks.create(signature=signature, keys=added.tobytes(), statistics=scores.tobytes())
        known.update(zip(added.tolist(), scores.tolist(), strict=True))
    return {triple: known[digest] for triple, digest in digests.items()}


def imported_scores(trial: Trial) -> Iterator[ImportedScores]:
    study = trial.study
    cells = [
        (translation, study.keys[segment], study.positions(segment)[-1])
        for translation, segment in zip(trial.translation.tolist(), trial.segment.tolist(), strict=True)
    ]
    judges = {judge.judgement_set_id: judge for judge in trial.study.project.judges.all()}
    for score_set in trial.study.project.judgement_sets.filter(is_metric=True).prefetch_related("references"):
        used = {translation.pk for translation in score_set.references.all()}
        references = tuple(reference for reference in trial.library.delivered if reference.origins <= used)
        if len(references) == len(used):
            counted = score_set.judgements.counted()
            rows = counted.values_list("translation", "segment", LAST_POSITION, "score")
            scores = {(translation, segment, last): score for translation, segment, last, score in rows}
            by_cell = np.array(list(map(scores.get, cells)), float)
            judge = judges.get(score_set.pk)
            if judge is None:
                yield ImportedScores(score_set.name, references, by_cell, "imported")
            else:
                signature = JudgeSetup(**judge.setup).signature(has_reference=bool(references))
                yield ImportedScores(judge.label, references, by_cell, signature)
