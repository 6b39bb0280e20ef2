"""Finding a person's name in what people have typed: whole or in part, in any case, or inflected."""

import unicodedata
from collections.abc import Collection
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import regex

# Capitals part words too, as in the file name AnnaNovak.xlsx.
WORD = regex.compile(
    r"\p{Lu}\p{M}*[\p{Ll}\p{M}]+|(?:\p{Lu}\p{M}*)+(?!\p{Ll})|\p{L}[\p{Ll}\p{Lo}\p{Lm}\p{M}]*"
)
ADDRESS = regex.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
# These scripts set no space between a name and what follows it.
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
TITLES = {"dr", "prof", "doc", "ing", "mgr", "bc", "mr", "mrs", "ms", "ph", "phd", "jr", "sr"}
VOWELS = "aeiouyаеиоуыэюяіьαεηιουω"
# What a stem's last letter can turn into: Jitka and Jitce, Olga and Olze.
SOFTENED = {"k": "c", "g": "z", "h": "z"}
SHORTEST_STEM = 3
# In letters. Longer endings occur, as in Finnish, but mostly make another word.
USUAL_ENDING = 3
LONGEST_ENDING = 5


class Likeness(IntEnum):
    NONE = 0
    # More likely another word.
    FAINT = 1
    # Another member's name fits too.
    SHARED = 2
    CLEAR = 3


class NameSpan(NamedTuple):
    start: int
    end: int
    likeness: Likeness


def _folded(word: str) -> str:
    """Without case and accents, which people leave off and which inflection changes."""
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _name_words(names: Collection[str]) -> set[str]:
    """Initials, titles, and particles such as “van” mean no one by themselves."""
    words: set[str] = set()
    for name in names:
        before_at = name.partition("@")[0]
        has_capitals = before_at != before_at.lower()
        for word in WORD.findall(before_at):
            if len(word) > 1 and not (has_capitals and word.islower()):
                words.add(_folded(word))
    return words - TITLES


def _stems(word: str) -> set[str]:
    stem = word.rstrip(VOWELS)
    stems = {word, stem}
    if stem[-1:] in SOFTENED and stem != word:
        stems.add(stem[:-1] + SOFTENED[stem[-1]])
    # Pavel and Pavla.
    if stem == word and word[-2:-1] in ("e", "е"):
        stems.add(word[:-2] + word[-1])
    # Jonas and Jonui, Nikos and Nikou.
    if word[-1:] in ("s", "σ") and len(word[:-1].rstrip(VOWELS)) > SHORTEST_STEM:
        stems.add(word[:-1].rstrip(VOWELS))
    return {stem for stem in stems if len(stem) >= SHORTEST_STEM}


class _Words:
    """The words of some names."""

    def __init__(self, names: Collection[str]) -> None:
        self.words = _name_words(names)
        self.stems = {stem for word in self.words for stem in _stems(word)}

    def likeness(self, word: str) -> Likeness:
        folded = _folded(word)
        if folded in self.words:
            is_short = len(folded) < SHORTEST_STEM
            return Likeness.FAINT if is_short and word.islower() else Likeness.CLEAR
        cuts = range(max(len(folded) - LONGEST_ENDING, SHORTEST_STEM), len(folded) + 1)
        endings = [len(folded) - cut for cut in cuts if folded[:cut] in self.stems]
        if not endings:
            return Likeness.NONE
        if min(endings) <= USUAL_ENDING:
            return Likeness.FAINT if word.islower() else Likeness.CLEAR
        return Likeness.NONE if word.islower() else Likeness.FAINT


def _whole(phrases: Collection[str]) -> "regex.Pattern[str]":
    """Matches any of them, the longest first."""
    patterns = []
    for phrase in sorted(phrases, key=len, reverse=True):
        pattern = r"\s*".join(map(regex.escape, phrase.split()))
        patterns.append(pattern if UNSPACED.search(phrase) else rf"(?<![\w-]){pattern}(?![\w-])")
    return regex.compile("|".join(patterns) or "(?!)", regex.IGNORECASE)


class NameMatcher:
    def __init__(self, names: Collection[str], others: Collection[str], participant_id: str = "") -> None:
        """`names` are the person's names and addresses. `others` are other people's, which are left whole."""
        self._own_words = _Words(names)
        self._other_words = _Words([name for name in others if "@" not in name])
        # A name like “A” or “12” could be anything else.
        phrases = {name for name in names if len(WORD.findall(name)) > 1 and len(name) > SHORTEST_STEM}
        phrases |= {
            part
            for name in names
            for part in (name, *name.split())
            if UNSPACED.search(part) and len(part) > 1
        }
        # An id has no words or endings, so it is found only whole.
        if len(participant_id) > SHORTEST_STEM:
            phrases.add(participant_id)
        self._own_phrases = {"".join(_folded(phrase).split()) for phrase in phrases}
        self._phrases = _whole(phrases | {name for name in others if len(WORD.findall(name)) > 1})
        self._word_likeness = cache(self._judge_word)

    def _judge_word(self, word: str) -> Likeness:
        likeness = self._own_words.likeness(word)
        if likeness != Likeness.CLEAR:
            return likeness
        folded = _folded(word)
        if folded in self._other_words.words:
            return Likeness.SHARED
        is_inflected = folded not in self._own_words.words
        if is_inflected and self._other_words.likeness(word) == Likeness.CLEAR:
            return Likeness.SHARED
        return likeness

    def _word_spans(self, text: str, start: int, end: int) -> list[NameSpan]:
        """Words of the name that follow each other make one span, and so does an address that holds one."""
        spans: list[NameSpan] = []
        addresses = [match.span() for match in ADDRESS.finditer(text, start, end)] if "@" in text else []
        for match in WORD.finditer(text, start, end):
            likeness = self._word_likeness(match[0])
            if not likeness:
                continue
            span = NameSpan(*match.span(), likeness)
            for address_start, address_end in addresses:
                if address_start <= span.start < address_end:
                    span = NameSpan(address_start, address_end, likeness)
            previous = spans[-1] if spans else None
            if previous and text[previous.end : span.start] in ("", " ", "-", "_", "."):
                is_one_name = previous.end >= span.start or Likeness.FAINT not in (
                    previous.likeness,
                    likeness,
                )
                if is_one_name:
                    span = NameSpan(spans.pop().start, span.end, max(previous.likeness, likeness))
            spans.append(span)
        return spans

    def spans(self, text: str) -> list[NameSpan]:
        """In order, and none overlaps another."""
        spans = []
        start = 0
        for match in self._phrases.finditer(text):
            spans += self._word_spans(text, start, match.start())
            if "".join(_folded(match[0]).split()) in self._own_phrases:
                spans.append(NameSpan(*match.span(), Likeness.CLEAR))
            start = match.end()
        return spans + self._word_spans(text, start, len(text))
