"""The texts that can serve as references: delivered translations, and what raters made of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotation.common.sameness import is_same_translation
from annotation.jobs.running import JobRun
from annotation.projects.models import Expertise, Kind, Translation
from scoring import metrics
from scoring.arrays import Integers
from scoring.reports.questions import group_name
from scoring.reports.stored_scores import Lexicon, StoredScores
from scoring.reports.study import Study


@dataclass(frozen=True)
class Reference:
    name: str
    # Its rows of `Library.rows`. A group of post-edits has several.
    rows: tuple[int, ...]
    # The translations that it is or was made from.
    origins: frozenset[int]
    colour: int | None = None


def name_of(references: Sequence[Reference]) -> str:
    return "+".join(each.name for each in references)


class Library:
    def __init__(self, run: JobRun, study: Study) -> None:
        self.study, self.lexicon = study, Lexicon()
        self.stores: dict[str, StoredScores] = {}
        self.unavailable: dict[str, str] = {}
        for name in metrics.METRICS:
            try:
                self.stores[name] = StoredScores(
                    run, self.lexicon, metrics.metric(name, study.project.target_language)
                )
            except metrics.Unavailable as reason:
                self.unavailable[name] = str(reason)
        self._rows: list[Integers] = []
        # For each row, the translation that it is or edits.
        self.row_origins: list[int] = []
        human = [each for each in study.translations if each.kind != Kind.MACHINE and study.texts[each.pk]]
        self.delivered = [
            Reference(
                each.name,
                (self._add(each.pk, study.texts[each.pk]),),
                frozenset([each.pk]),
                study.colour(each.pk),
            )
            for each in human
        ]
        self.related = {each.pk: self._related(each) for each in human}
        self.groups: list[Reference] = []
        # By translation and expertise: one editor's version of each segment, the editors taken in turn.
        self.edited: dict[tuple[int, str], Reference] = {}
        self._add_post_edits()
        # A text's number for each row and segment, or -1.
        self.rows = np.array(self._rows, np.int64).reshape(len(self._rows), len(study.segments))

    def _add(self, origin: int, texts: dict[int, str]) -> int:
        row = np.full(len(self.study.segments), -1)
        row[list(texts)] = [self.lexicon.number(text) for text in texts.values()]
        self._rows.append(row)
        self.row_origins.append(origin)
        return len(self._rows) - 1

    def _related(self, translation: Translation) -> set[int]:
        """Itself, its copies, and its other editions."""
        study = self.study
        editions = {each.pk: each.edited_from_id for each in study.translations if each.is_published}

        def first_edition(key: int) -> int:
            return first_edition(earlier) if (earlier := editions.get(key)) else key

        return {
            other.pk
            for other in study.translations
            if first_edition(other.pk) == first_edition(translation.pk)
            or is_same_translation(study.texts[other.pk], study.texts[translation.pk])
        }

    def _add_post_edits(self) -> None:
        study, columns = self.study, ["translation", "segment", "rater", "expertise", "post_edit"]
        edits = pd.concat([study.outside_edits[columns], study.ratings.of[columns]]).drop_duplicates(
            columns[:3]
        )
        versions: dict[tuple[int, str], dict[int, list[str]]] = {}
        for translation, segment, _, expertise, text in sorted(
            edits.itertuples(index=False), key=lambda row: row[2]
        ):
            if translation in self.related:
                # A text that a rater left alone is their version of it too.
                text = text if isinstance(text, str) else study.texts[translation][segment]
                if text.strip():
                    versions.setdefault((translation, expertise), {}).setdefault(segment, []).append(text)
        for expertise in [*Expertise.values, ""]:
            rows, origins = [], [key for key in self.related if (key, expertise) in versions]
            for key in origins:
                by_segment = versions[key, expertise]
                for turn in range(max(map(len, by_segment.values()))):
                    rows.append(
                        self._add(
                            key, {at: texts[turn] for at, texts in by_segment.items() if turn < len(texts)}
                        )
                    )
                in_turn = self._add(key, {at: texts[at % len(texts)] for at, texts in by_segment.items()})
                name = f"{study.names[key]} {group_name(expertise).replace('post-edits', 'post-edited')}"
                self.edited[key, expertise] = Reference(name, (in_turn,), frozenset([key]), study.colour(key))
            if rows:
                self.groups.append(Reference(group_name(expertise), tuple(rows), frozenset(origins)))
