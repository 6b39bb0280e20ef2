"""Texts as tokens with lemmas and, where there is a source for them, parts of speech."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import NamedTuple, Protocol

import numpy as np

from scoring.arrays import Integers
from scoring.metrics.language_tags import language_of
from scoring.metrics.tokenising import Unavailable, word_splitter

TAGS = (
    "X",
    "ADJ",
    "ADP",
    "ADV",
    "AUX",
    "CCONJ",
    "DET",
    "INTJ",
    "NOUN",
    "NUM",
    "PART",
    "PRON",
    "PROPN",
    "PUNCT",
    "SCONJ",
    "SYM",
    "VERB",
)
# The rows of `Sentence.codes`.
FORM_ROW, LEMMA_ROW, TAG_ROW, PUNCTUATION_ROW, LEMMA_START_ROW = range(5)
# How much of two lemmas is compared, to see how alike they are.
COMPARED_CHARACTERS = 20
# simplemma's own codes.
DICTIONARIES = {"fil": "tl", "sr": "hbs", "hr": "hbs", "bs": "hbs"}


class TaggedWord(NamedTuple):
    form: str
    lemma: str = ""
    tag: str = "X"


class Tagger(Protocol):
    # For the reader of a result.
    description: str

    def tag(self, texts: Sequence[str]) -> Iterable[list[TaggedWord]]:
        """Raises Unavailable if it cannot tag them all."""


@cache
def lemmatiser(language: str) -> Callable[[str], str] | None:
    """None if simplemma has no dictionary of the language."""
    import simplemma

    language = language_of(language)
    code = DICTIONARIES.get(language, language)
    try:
        simplemma.lemmatize("a", code)
    except ValueError:
        return None
    return cache(lambda form: simplemma.lemmatize(form, code))


class Lemmas:
    """The default tagger, which gives no parts of speech."""

    def __init__(self, language: str) -> None:
        self.split = word_splitter(language)
        self.lemma = lemmatiser(language)
        if self.lemma:
            self.description = "Lemmas are simplemma’s. There are no parts of speech."
        else:
            self.description = (
                f"simplemma has no dictionary for “{language}”, so words are compared as they stand and no "
                "inflection is found. A spaCy model or CoNLL-U files would give lemmas."
            )

    def tag(self, texts: Sequence[str]) -> Iterable[list[TaggedWord]]:
        lemma = self.lemma or str
        tagged = cache(lambda form: TaggedWord(form, lemma(form)))
        return (list(map(tagged, self.split(text))) for text in texts)


class Spacy:
    def __init__(self, model: str, language: str = "") -> None:
        try:
            import spacy

            self.pipeline = spacy.load(model, exclude=["parser", "ner", "senter"])
        except ImportError:
            raise Unavailable(
                'spaCy is not installed. Install Ortolan with its extra: pip install ".[tags]"'
            ) from None
        except OSError:
            raise Unavailable(
                f"spaCy has no model “{model}”. Get it with: python -m spacy download {model}"
            ) from None
        if language and language_of(self.pipeline.lang) not in ("xx", language_of(language)):
            raise Unavailable(
                f"The spaCy model “{model}” is for “{self.pipeline.lang}”, not for “{language}”."
            )
        self.description = f"Lemmas and parts of speech are from the spaCy model {model}."
        self.known: dict[str, list[TaggedWord]] = {}

    def tag(self, texts: Sequence[str]) -> Iterable[list[TaggedWord]]:
        new = [text for text in texts if text not in self.known]
        for text, tokens in zip(new, self.pipeline.pipe(new), strict=True):
            self.known[text] = [
                TaggedWord(token.text, token.lemma_, token.pos_) for token in tokens if not token.is_space
            ]
        return map(self.known.__getitem__, texts)


@dataclass(slots=True)
class Sentence:
    words: list[str]
    # A column per word: its form, lemma and tag as numbers, 1 for a mark, and its place in `lemma_starts`.
    codes: Integers
    # Each one once, since a long text repeats most of its words.
    lemma_starts: list[str]

    def __len__(self) -> int:
        return len(self.words)


class Coder:
    """Gives equal strings equal numbers. Sentences can be compared only if one coder made them."""

    def __init__(self, *, lower: bool = True) -> None:
        self.numbers: dict[str, int] = defaultdict(count().__next__)
        self.fold = str.lower if lower else str
        self._code = cache(self._code_of)

    def _code_of(self, token: TaggedWord) -> tuple[tuple[int, int, int, int], str]:
        """The first four rows of a column of `Sentence.codes`, and the start of the lemma."""
        form = self.fold(token.form)
        lemma = self.fold(token.lemma or token.form)
        is_mark = all(unicodedata.category(character).startswith("P") for character in form)
        tag = TAGS.index(token.tag) if token.tag in TAGS else 0
        return (self.numbers[form], self.numbers[lemma], tag, is_mark), lemma[:COMPARED_CHARACTERS]

    def sentence(self, tokens: Sequence[TaggedWord]) -> Sentence:
        starts: dict[str, int] = defaultdict(count().__next__)
        columns = [(*column, starts[start]) for column, start in map(self._code, tokens)]
        codes = np.array(columns, np.int64).reshape(-1, 5)
        return Sentence([token.form for token in tokens], codes.T.copy(), list(starts))

    def sentences(self, texts: Iterable[str], tagger: Tagger) -> dict[str, Sentence]:
        distinct = list(dict.fromkeys(texts))
        return dict(zip(distinct, map(self.sentence, tagger.tag(distinct)), strict=True))

    def forms(self, words: Iterable[str]) -> Integers:
        return np.array([self.numbers[self.fold(word)] for word in words], np.int64)
