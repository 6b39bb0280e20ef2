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


def identical_runs(
    text: RoundText, member_id: int, drafts: Iterable[DraftOrOutput], agreed: Collection[int]
) -> list[Run]:
    """Those that are not agreed, and on which the creator has taken no stance.

    One that has been proposed is given in the proposal's own spacing, so that it is backed and not rivalled.
    """
    texts = [draft.wordings for draft in drafts]
    open_proposals = text.proposals.filter(fate=Fate.OPEN)
    answered_ids = set(
        Stance.objects.filter(proposal__in=open_proposals, member=member_id).values_list(
            "proposal", flat=True
        )
    )
    proposed = {_reading(proposal.run): proposal.run for proposal in open_proposals}
    answered = {_reading(proposal.run) for proposal in open_proposals if proposal.pk in answered_ids}
    runs = []
    for positions in whole_ranges(text.positions, *texts):
        if any(position in agreed for position in positions):
            continue
        first, *others = (Run.cut_from(wordings, positions) for wordings in texts)
        reading = _reading(first)
        if reading not in answered and all(_reading(other) == reading for other in others):
            runs.append(proposed.get(reading, first))
    return runs
