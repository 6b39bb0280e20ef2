"""Which draft each part of a final text came from."""

from dataclasses import dataclass

from annotation.common.words import pieces_of, words_of
from annotation.consensus.joins import Wordings, prose_at, whole_ranges
from annotation.consensus.reading.sealed_drafts import DraftOrOutput


@dataclass
class TracedPart:
    """A run of words in a final text."""

    text: str
    # The labels of all drafts that have these words in this order. Empty if the panel wrote them.
    origins: list[str]


def _longest_match(words: list[str], start: int, other: list[str]) -> int:
    longest = 0
    for offset in (index for index, word in enumerate(other) if word == words[start]):
        length = 1
        while (
            start + length < len(words)
            and offset + length < len(other)
            and words[start + length] == other[offset + length]
        ):
            length += 1
        longest = max(longest, length)
    return longest


def _spaced_words(wording: str) -> list[str]:
    """Each word or mark with the space that follows it."""
    spaced: list[str] = []
    for piece in pieces_of(wording):
        if piece.isspace() and spaced:
            spaced[-1] += piece
        else:
            spaced.append(piece)
    return spaced


def trace_parts(
    wording: str, position: int, drafts: list[DraftOrOutput], length: int = 1
) -> list[TracedPart]:
    """From the left, each part is the longest run of words that some draft has. Joined, they are the wording.

    The wording translates `length` segments. Machine output is named only for a run that no draft has.
    """
    spaced = _spaced_words(wording)
    words = ["".join(words_of(word)) for word in spaced]
    positions = range(position, position + length)
    words_by_draft = [(draft, words_of(prose_at(draft.wordings, positions))) for draft in drafts]
    parts: list[TracedPart] = []
    start = 0
    while start < len(words):
        matches = [(draft, _longest_match(words, start, its_words)) for draft, its_words in words_by_draft]
        longest = max((match for _, match in matches), default=0)
        # A lone comma or "a" is in every draft, and says nothing of where a text came from.
        is_telling = longest > 1 or (longest == 1 and (len(words[start]) > 3 or len(words) == 1))
        best = [draft for draft, match in matches if is_telling and match == longest]
        by_people = [origin for origin in best if origin.draft]
        origins = [origin.label for origin in by_people or best]
        end = start + max(1, longest)
        text = "".join(spaced[start:end])
        is_punctuation = not any(map(str.isalnum, text))
        if parts and (parts[-1].origins == origins or is_punctuation):
            parts[-1].text += text
        else:
            parts.append(TracedPart(text, origins))
        start = end
    return parts


def provenance(wordings: Wordings, drafts: list[DraftOrOutput]) -> dict[int, list[TracedPart]]:
    """By position, for the segments that have a wording of their own."""
    return {
        positions[0]: trace_parts(wordings[positions[0]], positions[0], drafts, length=len(positions))
        for positions in whole_ranges(wordings, wordings)
    }
