"""Which draft each part of a final text came from."""

from dataclasses import dataclass

from annotation.common.words import pieces_of, words_of
from annotation.consensus.models import RoundText
from annotation.consensus.reading.sealed_drafts import DraftOrOutput, drafts_of, machine_outputs_of
from annotation.consensus.reading.working_text import working_text


@dataclass
class TracedPart:
    text: str
    # The labels of all that have these words in this order. Empty if the panel wrote them.
    origins: list[str]


def _longest_match(words: list[str], start: int, other: list[str]) -> int:
    longest = 0
    for offset in (at for at, word in enumerate(other) if word == words[start]):
        length = 1
        while (
            start + length < len(words)
            and offset + length < len(other)
            and words[start + length] == other[offset + length]
        ):
            length += 1
        longest = max(longest, length)
    return longest


def trace_parts(wording: str, position: int, shown: list[DraftOrOutput]) -> list[TracedPart]:
    """From the left, each takes the longest run of words that some draft has. Joined, they are the wording.

    Machine output is named only for a run that no draft has.
    """
    spelt: list[str] = []
    for piece in pieces_of(wording):
        if piece.isspace() and spelt:
            spelt[-1] += piece
        else:
            spelt.append(piece)
    words = ["".join(words_of(each)) for each in spelt]
    others = [(each, words_of(each.wordings.get(position, ""))) for each in shown]
    found: list[TracedPart] = []
    start = 0
    while start < len(words):
        matches = [(each, _longest_match(words, start, other)) for each, other in others]
        length = max((match for _, match in matches), default=0)
        # A lone comma or "a" is in every draft, and says nothing of where a text came from.
        is_telling = length > 1 or (length == 1 and (len(words[start]) > 3 or len(words) == 1))
        best = [each for each, match in matches if is_telling and match == length]
        origins = [each.label for each in best if each.draft] or [each.label for each in best]
        text = "".join(spelt[start : start + max(1, length)])
        if found and (found[-1].origins == origins or not any(map(str.isalnum, text))):
            found[-1].text += text
        else:
            found.append(TracedPart(text, origins))
        start += max(1, length)
    return found


def provenance(text: RoundText) -> dict[int, list[TracedPart]]:
    shown = [*drafts_of(text), *machine_outputs_of(text)]
    return {at: trace_parts(wording, at, shown) for at, (_, wording) in sorted(working_text(text).items())}
