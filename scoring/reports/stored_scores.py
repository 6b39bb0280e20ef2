"""Metric statistics, kept by their texts and settings, so that nothing is computed twice."""

import hashlib
import math
from collections.abc import Callable, Iterator
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.jobs.chunks import share
from annotation.jobs.running import JobRun
from annotation.projects.models import Project
from scoring import metrics
from scoring.arrays import Integers
from scoring.metrics.base import Batch, Metric
from scoring.models import STATISTICS_CHUNK

Keys = NDArray[np.uint64]

# References per chunk, for up to a second of work on sentences of this many characters.
SENTENCE = 150
CHUNK = {"ter": 10_000}
LARGER_CHUNK = 50_000
# The texts of a segment share their references, so more of those add little work.
WIDEST_COUNTED = 8


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


class Lexicon:
    """Numbers distinct texts."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self._numbers: dict[str, int] = {}
        self._digests = np.zeros((1, 2), np.uint64)

    def number(self, text: str) -> int:
        if text not in self._numbers:
            self._numbers[text] = len(self.texts)
            self.texts.append(text)
        return self._numbers[text]

    def keys(self, hypotheses: Integers, references: Integers) -> Keys:
        """A sum of digests, so the references' order does not matter.

        A hypothesis uses the other half of its own.
        """
        if new := self.texts[len(self._digests) - 1 :]:
            added = np.frombuffer(b"".join(map(_digest, new)), "<u8").reshape(-1, 2)
            # The last row stays zero, for the missing reference -1.
            self._digests = np.vstack([self._digests[:-1], added, self._digests[-1:]])
        keys = self._digests[:, 0].take(hypotheses)
        as_references = self._digests[:, 1].copy()
        for column in references.T:
            keys += as_references[column]
        return keys


def score_chunk(project: Project, payload: dict[str, Any]) -> Callable[[], object]:
    metric = metrics.metric(payload["metric"], payload["language"])
    rows = np.array(payload["rows"]).reshape(len(payload["keys"]), -1)
    keys = np.array(payload["keys"], "<u8").tobytes()
    statistics = metric.measure(Batch(payload["texts"], rows[:, 0], rows[:, 1:])).astype("<u2").tobytes()
    return lambda: project.score_blocks.create(
        signature=metric.signature(None), keys=keys, statistics=statistics
    )


class StoredScores:
    """One metric's statistics. Those of pairwise metrics are asked for with one reference at a time."""

    def __init__(self, run: JobRun, lexicon: Lexicon, metric: Metric) -> None:
        self.run = run
        self.lexicon = lexicon
        self.metric = metric
        self.keys: Keys = np.zeros(0, np.uint64)
        self.statistics = np.zeros((0, 0), np.uint16)
        self.rows = np.zeros(0, np.int32)
        self.loaded: set[int] = set()

    def _load(self) -> None:
        blocks = self.run.job.project.score_blocks.filter(signature=self.metric.signature(None))
        wanted = set(blocks.values_list("pk", flat=True)) - self.loaded
        new = blocks.filter(pk__gte=min(wanted, default=2**62)).values_list("pk", "keys", "statistics")
        keys = []
        first = len(self.statistics)
        for key, *packed in new.iterator(20):
            if key not in self.loaded:
                self.loaded.add(key)
                keys.append(np.frombuffer(packed[0], "<u8"))
                part = np.frombuffer(packed[1], "<u2").reshape(len(keys[-1]), -1)
                # In place, since a copy would be the job's peak of memory. Nothing has a view of it.
                self.statistics.resize((len(self.statistics) + len(part), part.shape[1]), refcheck=False)
                self.statistics[-len(part) :] = part
        if keys:
            added = np.concatenate(keys)
            order = np.argsort(added, kind="stable")
            added = added[order]
            places = np.searchsorted(self.keys, added)
            self.keys = np.insert(self.keys, places, added)
            self.rows = np.insert(self.rows, places, first + order)

    def _find(self, keys: Keys) -> Integers:
        """The row of each key, or -1."""
        if not len(self.keys):
            return np.full(len(keys), -1)
        # Looking up in order is several times quicker than at random.
        order = np.argsort(keys)
        places = np.empty(len(keys), np.int64)
        places[order] = np.searchsorted(self.keys, keys[order]).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.rows[places], -1)

    def _chunks(
        self, keys: Keys, hypotheses: Integers, references: Integers, size: int
    ) -> Iterator[dict[str, Any]]:
        for start in range(0, len(keys), size):
            both = np.column_stack([hypotheses[start : start + size], references[start : start + size]])
            used = np.unique(both[both >= 0])
            both = np.where(both >= 0, np.searchsorted(used, both), -1)
            yield {
                "metric": self.metric.name,
                "language": self.metric.language,
                "keys": keys[start : start + size].tolist(),
                "texts": [self.lexicon.texts[number] for number in used],
                # Each hypothesis, then its references.
                "rows": both.ravel().tolist(),
            }

    def _chunk_size(self, hypotheses: Integers) -> float:
        """Workers wait for the last chunk, so long texts make small ones. TER grows with their square."""
        growth = max(1, fmean(len(self.lexicon.texts[text]) for text in hypotheses[::100]) / SENTENCE)
        return CHUNK[self.metric.name] / growth**2 if self.metric.name in CHUNK else LARGER_CHUNK / growth

    def get(self, hypotheses: Integers, references: Integers) -> NDArray[Any]:
        """Computes what is new. Each hypothesis has a row of references, with at least one that is not -1."""
        if not self.loaded:
            self._load()
        keys = self.lexicon.keys(hypotheses, references)
        rows = self._find(keys)
        missing = np.flatnonzero(rows < 0)
        if len(missing):
            # In the order given, which keeps a segment's texts together in a chunk.
            new = missing[np.sort(np.unique(keys[missing], return_index=True)[1])]
            step = f"Scoring with {self.metric.label}"
            progress = self.run.job.progress
            self.run.report(progress, step)
            size = max(1, int(self._chunk_size(hypotheses[new]) / min(references.shape[1], WIDEST_COUNTED)))
            chunks = self._chunks(keys[new], hypotheses[new], references[new], size)
            share(
                self.run.job,
                STATISTICS_CHUNK,
                chunks,
                math.ceil(len(new) / size),
                lambda share: self.run.report(progress + share / 20, step),
            )
            self._load()
            rows = self._find(keys)
        return self.statistics[rows]
