"""Both analyses of a text, and their counts by class and part of speech."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.errors import addicter, hjerson
from scoring.errors.sentences import TAGS, Coder, Lemmas, Sentence, Tagger
from scoring.metrics.tokenising import word_splitter

CLASSES = (
    *(f"addicter_{each}" for each in addicter.LABELS[1:]),
    *(f"hjerson_{each}" for each in hjerson.LABELS[1:]),
)
PUNCTUATION = CLASSES.index("addicter_punctuation")
ADDICTER_MISSING, HJERSON_MISSING = (CLASSES.index(f"{each}_missing") for each in ("addicter", "hjerson"))
# Each analysis has two tables of cells, so its memory grows with the square of a text.
MOST_WORDS = 4000


@dataclass(slots=True)
class Analysis:
    """Each of the two has chosen its own closest reference."""

    hypothesis: Sentence
    hjerson: hjerson.HjersonLabels
    hjerson_reference: Sentence
    addicter: addicter.AddicterLabels
    addicter_reference: Sentence

    def counts(self) -> Integers:
        """A row per class and a column per tag.

        Missing words have the reference's tag, and punctuation none.
        """
        own, shift, width = self.hypothesis.codes[2], len(addicter.LABELS), len(TAGS)
        theirs = self.hjerson.reference * (self.hjerson.reference == hjerson.MISSING)
        cells = (
            self.addicter.hypothesis * width + own,
            self.addicter.order * width + own,
            self.addicter.reference * width + self.addicter_reference.codes[2],
            (self.hjerson.hypothesis + shift) * width + own,
            (theirs + shift) * width + self.hjerson_reference.codes[2],
        )
        table = np.bincount(np.concatenate(cells), minlength=(shift + len(hjerson.LABELS)) * width).reshape(
            -1, width
        )
        table = np.concatenate([table[1:shift], table[shift + 1 :]])
        marks = table[PUNCTUATION].sum()
        table[PUNCTUATION], table[PUNCTUATION, 0] = 0, marks
        return table

    def lengths(self) -> Integers:
        """What each class's count is divided by."""
        lengths = np.full(len(CLASSES), len(self.hypothesis))
        lengths[ADDICTER_MISSING], lengths[HJERSON_MISSING] = (
            len(self.addicter_reference),
            len(self.hjerson_reference),
        )
        return lengths

    def rates(self) -> Floats:
        lengths = self.lengths()[:, None]
        return self.counts() * (lengths > 0) / np.maximum(lengths, 1)


def _errors(labels: addicter.AddicterLabels) -> int:
    return sum(map(np.count_nonzero, labels[:3]))


def analyse(hypothesis: Sentence, references: Sequence[Sentence], source: Integers) -> Analysis:
    """Raises ValueError if every reference is empty, or a text is too long."""
    if not (references := [each for each in references if len(each)]):
        raise ValueError("There is no reference to compare with: it is empty.")
    if max(map(len, (hypothesis, *references))) > MOST_WORDS:
        raise ValueError(f"A text has more than the limit of {MOST_WORDS:,} words.")
    by_hjerson = [(hjerson.label(each, hypothesis), each) for each in references]
    by_addicter = [(addicter.label(each, hypothesis, source), each) for each in references]
    if len(references) > 1:
        by_hjerson.sort(key=lambda each: each[0].distance / len(each[1]))
        by_addicter.sort(key=lambda each: _errors(each[0]))
    return Analysis(hypothesis, *by_hjerson[0], *by_addicter[0])


class Analyser:
    """Analyses plain texts. Give it all of them first, so that a tagger takes them in one batch."""

    def __init__(self, language: str, texts: Iterable[str], tagger: Tagger | None = None) -> None:
        coder, split = Coder(), word_splitter("")
        self.has_tags, tagger = tagger is not None, tagger or Lemmas(language)
        self.description, self.sentences = tagger.description, coder.sentences(texts, tagger)
        self._source = cache(lambda text: coder.forms(split(text)))

    def __call__(self, hypothesis: str, references: Sequence[str], source: str = "") -> Analysis:
        return analyse(
            self.sentences[hypothesis], [self.sentences[each] for each in references], self._source(source)
        )
