"""Where all drafts read the same. The button that agrees those segments and its action both ask here."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from annotation.common.sameness import comparable
from annotation.consensus.joins import Run, whole_ranges
from annotation.consensus.models import Fate, RoundText, Stance
from annotation.consensus.reading.sealed_drafts import DraftOrOutput


class _Reading(NamedTuple):
    """Equal for runs that differ only in white space or in how accents are encoded."""

    position: int
    wordings: tuple[str, ...]


def _reading(run: Run) -> _Reading:
    return _Reading(run.position, tuple(map(comparable, run.wordings)))


def _same_in_all(text: RoundText, drafts: Iterable[DraftOrOutput], agreed: Collection[int]) -> list[Run]:
    texts = [draft.wordings for draft in drafts]
    # Drafts that read the same have the same words, which is known already.
    with_same_words = [position for position in text.positions if text.differences[position - 1] == 0]
    runs = []
    for positions in whole_ranges(with_same_words, *texts):
        first, *others = (Run.cut_from(wordings, positions) for wordings in texts)
        is_agreed = any(position in agreed for position in positions)
        if not is_agreed and all(_reading(other) == _reading(first) for other in others):
            runs.append(first)
    return runs


def identical_runs(
    text: RoundText, member_id: int, drafts: Iterable[DraftOrOutput], agreed: Collection[int]
) -> list[Run]:
    """Those that are not agreed, and on which the creator has taken no stance.

    One that has been proposed is given in the proposal's own spacing, so that it is backed and not rivalled.
    """
    runs = _same_in_all(text, drafts, agreed)
    if not runs:
        return []
    rivals = text.proposals.filter(fate=Fate.OPEN, position__in=[run.position for run in runs])
    stances = Stance.objects.filter(proposal__in=rivals, member=member_id)
    answered_ids = set(stances.values_list("proposal", flat=True))
    proposed = {_reading(proposal.run): proposal.run for proposal in rivals}
    answered = {_reading(proposal.run) for proposal in rivals if proposal.pk in answered_ids}
    return [proposed.get(_reading(run), run) for run in runs if _reading(run) not in answered]
