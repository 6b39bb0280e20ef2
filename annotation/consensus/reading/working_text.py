"""What the panel has agreed so far, and who has signed it."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from annotation.consensus.joins import Wordings
from annotation.consensus.models import Adoption, Fate, RoundText, Stage

OPEN_STAGES = (Stage.DISCUSSION, Stage.EDITING, Stage.CONVERGED)
# The columns of Adoption that make an AdoptionRow.
ADOPTION_COLUMNS = (
    "proposal",
    "is_undoing",
    "proposal__position",
    "proposal__wording",
    "proposal__following",
)


class AdoptionRow(NamedTuple):
    proposal_id: int
    is_undoing: bool
    position: int
    wording: str
    following: Sequence[str]


class AdoptedWording(NamedTuple):
    proposal_id: int
    wording: str


def after_adoptions(adoptions: Iterable[AdoptionRow]) -> dict[int, AdoptedWording]:
    """The working text that the adoptions leave, given oldest first."""
    standing: dict[int, AdoptionRow] = {}
    for adoption in adoptions:
        if adoption.is_undoing:
            del standing[adoption.proposal_id]
        else:
            standing[adoption.proposal_id] = adoption
    working = {}
    for adoption in standing.values():
        for position, wording in enumerate([adoption.wording, *adoption.following], adoption.position):
            working[position] = AdoptedWording(adoption.proposal_id, wording)
    return working


def working_text(text: RoundText, version: int | None = None) -> dict[int, AdoptedWording]:
    """By position, as of the version or else as it is now. Segments that are not yet agreed are absent."""
    adoptions = Adoption.objects.filter(text=text).order_by("id")
    # Without a version it goes by the text in memory, so that the two agree whatever was adopted since.
    if last_version := version or text.version:
        adoptions = adoptions.filter(version__lte=last_version)
    return after_adoptions(map(AdoptionRow._make, adoptions.values_list(*ADOPTION_COLUMNS)))


def wordings_of(working: Mapping[int, AdoptedWording]) -> dict[int, str]:
    return {position: adopted.wording for position, adopted in working.items()}


def fingerprint_of(wordings: Wordings, positions: range) -> str:
    """SHA-256 of the wordings as a JSON list, by which the record shows that all signed the same."""
    listed = [wordings.get(position) for position in positions]
    return hashlib.sha256(json.dumps(listed, ensure_ascii=False).encode()).hexdigest()


def fingerprint(text: RoundText) -> str:
    return fingerprint_of(wordings_of(working_text(text)), text.positions)


def signers(text: RoundText) -> set[int]:
    return set(text.signatures.filter(version=text.version).values_list("member", flat=True))


def has_converged(text: RoundText, creators: set[int]) -> bool:
    return (
        text.version > 0
        and signers(text) >= creators
        and not text.proposals.filter(fate=Fate.OPEN).exists()
        and not text.threads.filter(is_resolved=False).exists()
    )


def plain_text(wordings: Wordings, positions: range) -> str:
    """A line per segment, which is empty if the segment is joined to the one before or not yet agreed."""
    return "".join(" ".join(wordings.get(position, "").splitlines()) + "\n" for position in positions)
