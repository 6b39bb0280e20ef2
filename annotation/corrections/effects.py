"""All that some corrections bear on, and how a preview tells it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from copy import deepcopy
from typing import TypedDict

from annotation.common.phrasing import counted, listed
from annotation.common.sameness import comparable
from annotation.consensus.models import RoundText, Stage
from annotation.consensus.reading.working_text import signers
from annotation.corrections.changes import StoredTexts, TextChange, TextCorrection, checked_changes
from annotation.corrections.imported_work import ChangedImports
from annotation.corrections.ratings import ChangedRatings
from annotation.corrections.rounds import ChangedRounds
from annotation.projects.models import Project
from annotation.projects.texts.wordings import TextKey
from annotation.rating.models import Assignment, Exercise

MOST_TEXTS_LISTED = 100


class CorrectedText(TypedDict):
    document: str
    segment: int
    # None for the source.
    translation: str | None
    old: str
    new: str
    # How many ratings each rater gave before the correction, by pseudonym.
    ratings: dict[str, int]
    judgements: int


class CorrectionSummary(TypedDict):
    """Plain data, which an upload stores and the API sends. It holds no one's name."""

    count: int
    # Which choice was made.
    rate_again: bool
    # Up to MOST_TEXTS_LISTED of them, the rated ones first.
    texts: list[CorrectedText]
    # What each choice does, in sentences. `if_rated_again` is empty if there is nothing to choose.
    if_kept: list[str]
    if_rated_again: list[str]
    # What holds either way.
    remarks: list[str]


def summary_lines(summary: CorrectionSummary) -> list[str]:
    """For a terminal."""
    lines = []
    for text in summary["texts"]:
        raters = f", rated by {listed(text['ratings'])}" if text["ratings"] else ""
        lines.append(
            f"{text['document']}, segment {text['segment']}, {text['translation'] or 'source'}{raters}:"
        )
        lines.append(f"  - {comparable(text['old'])}")
        lines.append(f"  + {comparable(text['new'])}")
    if more := summary["count"] - len(summary["texts"]):
        lines.append(f"And {more:,} more.")
    if summary["rate_again"]:
        lines += summary["if_rated_again"]
    elif summary["if_kept"]:
        lines += [
            *summary["if_kept"],
            "To have corrected texts rated again, give --rate-again with --correct.",
        ]
    return [*lines, *summary["remarks"]]


def with_names(summary: CorrectionSummary, project: Project) -> CorrectionSummary:
    """For a coordinator's page, which calls raters by name. It must not be stored."""
    names = dict(project.members.values_list("pseudonym", "name"))

    def named(words: str) -> str:
        return re.sub(r"[\w-]+", lambda word: names.get(word[0], word[0]), words)

    shown = deepcopy(summary)
    shown["if_rated_again"] = [named(sentence) for sentence in summary["if_rated_again"]]
    for text in shown["texts"]:
        text["ratings"] = {named(rater): count for rater, count in text["ratings"].items()}
    return shown


def _raters(assignments: Iterable[Assignment]) -> str:
    return listed(sorted({assignment.member.pseudonym for assignment in assignments}))


def _round_names(texts: Iterable[RoundText]) -> str:
    return listed(dict.fromkeys(text.round.name for text in texts))


class Effects:
    """Making one stores nothing. With `lock`, it holds up saves of the work concerned."""

    def __init__(self, project: Project, corrections: Collection[TextCorrection], *, lock: bool) -> None:
        self.project = project
        stored = StoredTexts(project, (correction.segment_id for correction in corrections))
        self.changes = checked_changes(project, corrections, stored)
        self.new_wordings = stored.wordings | {change.key: change.new for change in self.changes}
        self.ratings = ChangedRatings(project, self.changes, lock=lock)
        self.imports = ChangedImports(project, self.changes)
        self.rounds = ChangedRounds(project, self.changes)

    def _texts(self) -> list[CorrectedText]:
        ratings: dict[TextKey, Counter[str]] = defaultdict(Counter)
        for cell in self.ratings.cells:
            for change in cell.rated_before if cell.rating else ():
                ratings[change.key][cell.column.assignment.member.pseudonym] += 1

        def is_unrated(change: TextChange) -> bool:
            return change.key not in ratings and change.key not in self.imports.judgement_counts

        return [
            CorrectedText(
                document=change.segment.document.name,
                segment=change.segment.position,
                translation=change.translation.name if change.translation else None,
                old=change.old,
                new=change.new,
                ratings=dict(sorted(ratings.get(change.key, {}).items())),
                judgements=self.imports.judgement_counts[change.key],
            )
            for change in sorted(self.changes, key=is_unrated)[:MOST_TEXTS_LISTED]
        ]

    def _imported(self) -> str:
        counts = {
            "imported judgement": self.imports.judgements,
            "imported metric score": self.imports.metric_scores,
        }
        return listed(counted(count, noun) for noun, count in counts.items() if count)

    def _signed_texts(self) -> list[RoundText]:
        return [text for text in self.rounds.old_sources if text.stage != Stage.PUBLISHED and signers(text)]

    def _if_kept(self) -> Iterator[str]:
        if rated := sum(bool(cell.rating) for cell in self.ratings.cells_to_rate_again):
            yield f"Kept, with the wording seen: {counted(rated, 'rating')}."
        if imported := self._imported():
            yield f"Kept, with the wording judged: {imported}."
        if signed := self._signed_texts():
            yield f"The signatures in {_round_names(signed)} stand."

    def _if_rated_again(self) -> Iterator[str]:
        ratings = self.ratings
        if rated := sum(bool(cell.rating) for cell in ratings.cells_to_rate_again):
            yield f"Emptied in the grid, and kept in the history: {counted(rated, 'rating')}."
        if ratings.to_give_back:
            assignments = counted(len(ratings.to_give_back), "assignment")
            yield (
                f"Given back to {_raters(ratings.to_give_back)}: {assignments}. "
                "Such work stays paid, and is out of the results until it is submitted again."
            )
        if stranded := set(ratings.submitted) - set(ratings.to_give_back):
            yield (
                f"{counted(len(stranded), 'assignment')} cannot go back to {_raters(stranded)}, "
                "so those texts lack their ratings until they are handed out, or drawn from a pool, again."
            )
        if ratings.unrated_open_work:
            assignments = counted(len(ratings.unrated_open_work), "open assignment")
            yield (
                f"In {assignments}, scores for the old wording "
                "that come from an open page or a workbook are not taken."
            )
        if imported := self._imported():
            yield f"No longer counted: {imported}."
        if signed := self._signed_texts():
            yield f"The signatures in {_round_names(signed)} are void, and the creators read the text again."

    def _remarks(self) -> Iterator[str]:
        document_ids = {change.segment.document_id for change in self.changes}
        exercises = Exercise.objects.filter(document__project=self.project).select_related("document")
        if names := [
            exercise.document.name for exercise in exercises if exercise.document_id in document_ids
        ]:
            yield (
                f"Practice and checks are not rated again. See that the expected scores and planted faults "
                f"of {listed(names)} still fit."
            )
        in_rounds = self.rounds.old_sources
        if at_work := [text for text in in_rounds if text.stage != Stage.PUBLISHED]:
            yield f"The panel of {_round_names(at_work)} is told of the new source."
        if published := [text for text in in_rounds if text.stage == Stage.PUBLISHED]:
            yield (
                f"What {_round_names(published)} has published stays as it is, and its record keeps the "
                "source that the panel saw. Reopen the text there if the translation should follow."
            )
        if shown := self.rounds.with_changed_output():
            yield f"{_round_names(shown)} goes on showing the machine output that its panel has seen."

    def summary(self, *, rate_again: bool) -> CorrectionSummary:
        return CorrectionSummary(
            count=len(self.changes),
            rate_again=rate_again,
            texts=self._texts(),
            if_kept=list(self._if_kept()),
            if_rated_again=list(self._if_rated_again()),
            remarks=list(self._remarks()),
        )
