"""Both analyses of a text, and their counts by class and part of speech."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.errors import addicter, hjerson
from scoring.errors.sentences import TAG_ROW, TAGS, Coder, Lemmas, Sentence, Tagger
from scoring.metrics.tokenising import word_splitter

ADDICTER_CLASSES = tuple(f"addicter_{label}" for label in addicter.LABELS[1:])
HJERSON_CLASSES = tuple(f"hjerson_{label}" for label in hjerson.LABELS[1:])
CLASSES = (*ADDICTER_CLASSES, *HJERSON_CLASSES)
PUNCTUATION = CLASSES.index("addicter_punctuation")
ADDICTER_MISSING = CLASSES.index("addicter_missing")
HJERSON_MISSING = CLASSES.index("hjerson_missing")
# Time and memory grow with the square of a text. This is enough for 20,000 characters of prose.
MOST_WORDS = 5000


@dataclass(slots=True)
class Analysis:
    """A text's labels by Hjerson and by Addicter, each of which has chosen its own closest reference."""

    hypothesis: Sentence
    hjerson: hjerson.HjersonLabels
    hjerson_reference: Sentence
    addicter: addicter.AddicterLabels
    addicter_reference: Sentence

    def counts(self) -> Integers:
        """A row per class and a column per tag. Missing words have the reference's tag, and marks none."""
        tags = self.hypothesis.codes[TAG_ROW]
        # Hjerson labels most errors on both sides, so the reference adds only its missing words.
        missing = np.where(self.hjerson.reference == hjerson.MISSING, hjerson.MISSING, hjerson.CORRECT)
        # One table counts both: Addicter's labels, and below them Hjerson's.
        hjerson_row = len(addicter.LABELS)
        width = len(TAGS)
        cells = (
            self.addicter.hypothesis * width + tags,
            self.addicter.order * width + tags,
            self.addicter.reference * width + self.addicter_reference.codes[TAG_ROW],
            (self.hjerson.hypothesis + hjerson_row) * width + tags,
            (missing + hjerson_row) * width + self.hjerson_reference.codes[TAG_ROW],
        )
        size = (hjerson_row + len(hjerson.LABELS)) * width
        by_label = np.bincount(np.concatenate(cells), minlength=size).reshape(-1, width)
        # Without the two rows of correct words.
        by_class = np.concatenate([by_label[1:hjerson_row], by_label[hjerson_row + 1 :]])
        marks = by_class[PUNCTUATION].sum()
        by_class[PUNCTUATION] = 0
        by_class[PUNCTUATION, 0] = marks
        return by_class

    def lengths(self) -> Integers:
        """What each class's count is divided by."""
        lengths = np.full(len(CLASSES), len(self.hypothesis))
        lengths[ADDICTER_MISSING] = len(self.addicter_reference)
        lengths[HJERSON_MISSING] = len(self.hjerson_reference)
        return lengths

    def rates(self) -> Floats:
        lengths = self.lengths()[:, None]
        return np.where(lengths > 0, self.counts(), 0) / np.maximum(lengths, 1)


def analyse(hypothesis: Sentence, references: Sequence[Sentence], source: Integers) -> Analysis:
    """Raises ValueError if every reference is empty, or a text is too long."""
    references = [reference for reference in references if len(reference)]
    if not references:
        raise ValueError("There is no reference to compare with: it is empty.")
    if max(map(len, (hypothesis, *references))) > MOST_WORDS:
        raise ValueError(f"A text has more than the limit of {MOST_WORDS:,} words.")
    by_hjerson = [hjerson.label(reference, hypothesis) for reference in references]
    by_addicter = [addicter.label(reference, hypothesis, source) for reference in references]
    hjerson_choice = addicter_choice = 0
    if len(references) > 1:
        hjerson_choice = int(np.argmin([labels.distance / len(labels.reference) for labels in by_hjerson]))
        addicter_choice = int(np.argmin([labels.error_count() for labels in by_addicter]))
    return Analysis(
        hypothesis=hypothesis,
        hjerson=by_hjerson[hjerson_choice],
        hjerson_reference=references[hjerson_choice],
        addicter=by_addicter[addicter_choice],
        addicter_reference=references[addicter_choice],
    )


class Analyser:
    """Analyses plain texts. Give it all of them first, so that a tagger takes them in one batch."""

    def __init__(self, language: str, texts: Iterable[str], tagger: Tagger | None = None) -> None:
        coder = Coder()
        split = word_splitter("")
        self.has_tags = tagger is not None
        tagger = tagger or Lemmas(language)
        self.description = tagger.description
        self.sentences = coder.sentences(texts, tagger)
        self._source_forms = cache(lambda text: coder.forms(split(text)))

    def __call__(self, hypothesis: str, references: Sequence[str], source: str = "") -> Analysis:
        reference_sentences = [self.sentences[reference] for reference in references]
        return analyse(self.sentences[hypothesis], reference_sentences, self._source_forms(source))
