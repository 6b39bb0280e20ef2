"""The texts that can serve as references: delivered translations, and what raters made of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from annotation.common.sameness import is_same_text, is_same_translation
from annotation.jobs.running import JobRun
from annotation.projects.models import Expertise, Kind, Translation
from scoring import metrics
from scoring.arrays import Integers
from scoring.reports.questions import group_name
from scoring.reports.stored_scores import Lexicon, StoredScores
from scoring.reports.study import Study

# By segment, each editor's version of a translation's text.
Versions = dict[int, list[str]]


@dataclass(frozen=True)
class Reference:
    name: str
    # Its rows of `Library.rows`. A group of post-edits has several.
    rows: tuple[int, ...]
    # The translations that it is or was made from.
    origins: frozenset[int]
    colour: int | None = None


@dataclass(frozen=True)
class PostEdited:
    """A reference as edited by raters of one expertise: one version of each segment, the editors in turn."""

    delivered: Reference
    expertise: str
    edited: Reference


def name_of(references: Sequence[Reference]) -> str:
    return "+".join(reference.name for reference in references)


def rows_of(references: Sequence[Reference]) -> Integers:
    return np.array([row for reference in references for row in reference.rows], np.int64)


class Library:
    """Its references are in the order of their names, so that nothing depends on what was imported first."""

    def __init__(self, run: JobRun, study: Study) -> None:
        self.study = study
        self.lexicon = Lexicon()
        self.stores: dict[str, StoredScores] = {}
        # By metric, why it cannot score this language.
        self.unavailable: dict[str, str] = {}
        for name in metrics.METRICS:
            try:
                metric = metrics.metric(name, study.project.target_language)
            except metrics.Unavailable as reason:
                self.unavailable[name] = str(reason)
            else:
                self.stores[name] = StoredScores(run, self.lexicon, metric)

        self._rows: list[Integers] = []
        # For each row, the translation that it is or edits.
        self.row_origins: list[int] = []
        self.delivered: list[Reference] = []
        # By translation: those that may not be scored against it.
        self.related: dict[int, set[int]] = {}
        for translation in sorted(study.translations, key=lambda translation: translation.name):
            if translation.kind != Kind.MACHINE and study.texts[translation.pk]:
                self._add_delivered(translation)
        # All post-edits by raters of one expertise.
        self.groups: list[Reference] = []
        self.post_edited: list[PostEdited] = []
        self._add_post_edits()
        # A text's number for each row and segment, or -1.
        self.rows = np.array(self._rows, np.int64).reshape(len(self._rows), len(study.segments))

    @cached_property
    def signatures(self) -> dict[str, str]:
        """By metric, its settings or why it is not available."""
        settings = {name: store.metric.signature(is_sentence=True) for name, store in self.stores.items()}
        return settings | self.unavailable

    def numbered(self, texts: dict[int, str]) -> Integers:
        """By segment, the number of its text in the lexicon, or -1."""
        numbers = np.full(len(self.study.segments), -1)
        numbers[list(texts)] = [self.lexicon.number(text) for text in texts.values()]
        return numbers

    def _add_row(self, origin: int, texts: dict[int, str]) -> int:
        """Nothing can be scored against a blank text, so that is a gap here."""
        self._rows.append(self.numbered({segment: text for segment, text in texts.items() if text.strip()}))
        self.row_origins.append(origin)
        return len(self._rows) - 1

    def _add_delivered(self, translation: Translation) -> None:
        row = self._add_row(translation.pk, self.study.texts[translation.pk])
        colour = self.study.colour(translation.pk)
        self.delivered.append(Reference(translation.name, (row,), frozenset([translation.pk]), colour))
        self.related[translation.pk] = self._related(translation)

    def _related(self, translation: Translation) -> set[int]:
        """Itself, its copies, and its other editions."""
        study = self.study
        editions = {other.pk: other.edited_from_id for other in study.translations if other.is_published}

        def first_edition(edition: int) -> int:
            earlier = editions.get(edition)
            return first_edition(earlier) if earlier else edition

        return {
            other.pk
            for other in study.translations
            if first_edition(other.pk) == first_edition(translation.pk)
            or is_same_translation(study.texts[other.pk], study.texts[translation.pk])
        }

    def _versions(self) -> dict[tuple[int, str], Versions]:
        """By translation and expertise, where the editors changed anything at all."""
        study = self.study
        columns = ["translation", "segment", "rater", "expertise", "post_edit", "seen_text"]
        edits = pd.concat([study.outside_edits[columns], study.ratings.of[columns]])
        edits = edits.drop_duplicates(["translation", "segment", "rater"]).sort_values("rater", kind="stable")
        versions: dict[tuple[int, str], Versions] = defaultdict(lambda: defaultdict(list))
        changed = set()
        for translation, segment, _, expertise, post_edit, seen_text in edits.itertuples(index=False):
            delivered = study.texts[translation].get(segment, "")
            seen = seen_text if isinstance(seen_text, str) else delivered
            # A text that a rater left alone is their version of it too, with any correction since.
            is_edited = isinstance(post_edit, str) and post_edit != seen
            text = post_edit if is_edited else delivered
            if translation in self.related and text.strip():
                versions[translation, expertise][segment].append(text)
                if not is_same_text(text, delivered):
                    changed.add((translation, expertise))
        return {edited: versions[edited] for edited in changed}

    def _add_editors(self, origin: int, versions: Versions) -> list[int]:
        """A row for each segment's first editor, one for its second, and so on."""
        rows = []
        for turn in range(max(map(len, versions.values()))):
            texts = {segment: texts[turn] for segment, texts in versions.items() if turn < len(texts)}
            rows.append(self._add_row(origin, texts))
        return rows

    def _add_post_edited(self, delivered: Reference, expertise: str, versions: Versions) -> None:
        [origin] = delivered.origins
        in_turn = {segment: texts[segment % len(texts)] for segment, texts in versions.items()}
        name = f"{delivered.name} {group_name(expertise).replace('post-edits', 'post-edited')}"
        edited = Reference(name, (self._add_row(origin, in_turn),), delivered.origins, delivered.colour)
        self.post_edited.append(PostEdited(delivered, expertise, edited))

    def _add_post_edits(self) -> None:
        versions = self._versions()
        for expertise in [*Expertise.values, ""]:
            rows = []
            for delivered in self.delivered:
                [origin] = delivered.origins
                if (origin, expertise) in versions:
                    rows += self._add_editors(origin, versions[origin, expertise])
                    self._add_post_edited(delivered, expertise, versions[origin, expertise])
            if rows:
                origins = frozenset(self.row_origins[row] for row in rows)
                self.groups.append(Reference(group_name(expertise), tuple(rows), origins))
