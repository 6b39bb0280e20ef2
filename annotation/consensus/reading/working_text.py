"""What the panel has agreed so far, and who has signed it."""

import hashlib
import json

from annotation.consensus.models import Adoption, Fate, RoundText, Stage

OPEN_STAGES = (Stage.DISCUSSION, Stage.EDITING, Stage.CONVERGED)


def working_text(text: RoundText, version: int | None = None) -> dict[int, tuple[int, str]]:
    """By position, the adopted proposal and its wording."""
    adopted = Adoption.objects.filter(
        text=text, version__lte=max(1, text.version if version is None else version)
    )
    rows = adopted.order_by("id").values_list("proposal__position", "proposal", "proposal__wording")
    return {position: (proposal, wording) for position, proposal, wording in rows}


def fingerprint(text: RoundText) -> str:
    """SHA-256 of the working text as a JSON list, by which the record shows that all signed the same."""
    working = working_text(text)
    wordings = [working[position][1] if position in working else None for position in text.positions]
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
    """A line per segment. A text that is not published as optimal says so in its file's name."""
    working = working_text(text)
    return "".join(
        " ".join(working[at][1].splitlines()) + "\n" if at in working else "\n" for at in text.positions
    )
