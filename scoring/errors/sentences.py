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
from scoring.metrics.tokenising import Unavailable, language_of, word_splitter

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
COMPARED_CHARACTERS = 20
# simplemma's own codes.
DICTIONARIES = {"no": "nb", "sr": "hbs", "hr": "hbs", "bs": "hbs"}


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

    code = DICTIONARIES.get(language := language_of(language), language)
    try:
        simplemma.lemmatize("a", code)
    except ValueError:
        return None
    return cache(lambda form: simplemma.lemmatize(form, code))


class Lemmas:
    """The default: no parts of speech."""

    def __init__(self, language: str) -> None:
        self.split, self.lemma = word_splitter(language), lemmatiser(language)
        self.description = (
            "Lemmas are simplemma’s. There are no parts of speech."
            if self.lemma
            else f"simplemma has no dictionary for “{language}”, so words are compared as they stand and no "
            "inflection is found. A spaCy model or CoNLL-U files would give lemmas."
        )

    def tag(self, texts: Sequence[str]) -> Iterable[list[TaggedWord]]:
        lemma = self.lemma or str
        return ([TaggedWord(form, lemma(form)) for form in self.split(text)] for text in texts)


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
        if language and self.pipeline.lang not in ("xx", language_of(language)):
            raise Unavailable(
                f"The spaCy model “{model}” is for “{self.pipeline.lang}”, not for “{language}”."
            )
        self.description = f"Lemmas and parts of speech are from the spaCy model {model}."
        self.known: dict[str, list[TaggedWord]] = {}

    def tag(self, texts: Sequence[str]) -> Iterable[list[TaggedWord]]:
        new = [text for text in texts if text not in self.known]
        for text, tokens in zip(new, self.pipeline.pipe(new), strict=True):
            self.known[text] = [
                TaggedWord(each.text, each.lemma_, each.pos_) for each in tokens if not each.is_space
            ]
        return map(self.known.__getitem__, texts)


@dataclass(slots=True)
class Sentence:
    words: list[str]
    # Rows of forms, lemmas, tags, and 1 for punctuation. Equal strings have equal numbers.
    codes: Integers
    lemma_starts: list[str]

    def __len__(self) -> int:
        return len(self.words)


class Coder:
    """Sentences can be compared only if one coder made them."""

    def __init__(self, *, lower: bool = True) -> None:
        self.numbers: dict[str, int] = defaultdict(count().__next__)
        self.fold = str.lower if lower else str
        self._code = cache(self._code_of)

    def _code_of(self, token: TaggedWord) -> tuple[tuple[int, int, int, int], str]:
        form, lemma = self.fold(token.form), self.fold(token.lemma or token.form)
        is_mark = all(unicodedata.category(each).startswith("P") for each in form)
        tag = TAGS.index(token.tag) if token.tag in TAGS else 0
        return (self.numbers[form], self.numbers[lemma], tag, is_mark), lemma[:COMPARED_CHARACTERS]

    def sentence(self, tokens: Sequence[TaggedWord]) -> Sentence:
        coded = list(map(self._code, tokens))
        codes = np.array([each for each, _ in coded], np.int64).reshape(-1, 4)
        return Sentence([each.form for each in tokens], codes.T.copy(), [start for _, start in coded])

    def sentences(self, texts: Iterable[str], tagger: Tagger) -> dict[str, Sentence]:
        distinct = list(dict.fromkeys(texts))
        return dict(zip(distinct, map(self.sentence, tagger.tag(distinct)), strict=True))

    def forms(self, words: Iterable[str]) -> Integers:
        return np.array([self.numbers[self.fold(word)] for word in words], np.int64)
