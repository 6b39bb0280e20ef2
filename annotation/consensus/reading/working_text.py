"""What the panel has agreed so far, and who has signed it."""

import hashlib
import json
from typing import NamedTuple

from annotation.consensus.models import Adoption, Fate, RoundText, Stage

OPEN_STAGES = (Stage.DISCUSSION, Stage.EDITING, Stage.CONVERGED)


class AdoptedWording(NamedTuple):
    proposal_id: int
    wording: str


def working_text(text: RoundText, version: int | None = None) -> dict[int, AdoptedWording]:
    """By position, as of the version or else as it is now. Segments that are not yet agreed are absent."""
    if version is None:
        version = text.version
    # What is adopted before the text is whole belongs to version 1.
    adoptions = Adoption.objects.filter(text=text, version__lte=max(1, version))
    rows = adoptions.order_by("id").values_list("proposal__position", "proposal", "proposal__wording")
    return {position: AdoptedWording(proposal_id, wording) for position, proposal_id, wording in rows}


def fingerprint(text: RoundText) -> str:
    """SHA-256 of the working text as a JSON list, by which the record shows that all signed the same."""
    working = working_text(text)
    wordings = [working[position].wording if position in working else None for position in text.positions]
    return hashlib.sha256(json.dumps(wordings, ensure_ascii=False).encode()).hexdigest()


def signers(text: RoundText) -> set[int]:
    return set(text.signatures.filter(version=text.version).values_list("member", flat=True))


def has_converged(text: RoundText, creators: set[int]) -> bool:
    return (
        text.version > 0
        and signers(text) >= creators
        and not text.proposals.filter(fate=Fate.OPEN).exists()
        and not text.threads.filter(is_resolved=False).exists()
    )


def plain_text(text: RoundText) -> str:
    """A line per segment, which is empty if the segment is not yet agreed."""
    working = working_text(text)
    lines = []
    for position in text.positions:
        wording = working[position].wording if position in working else ""
        lines.append(" ".join(wording.splitlines()) + "\n")
    return "".join(lines)
