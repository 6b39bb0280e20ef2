"""The errors of each text: their counts, and the class of every word."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from scoring.arrays import Integers
from scoring.errors import addicter, hjerson
from scoring.errors.analysis import CLASSES, MOST_WORDS, Analysis
from scoring.errors.sentences import Sentence
from scoring.reports.errors.cases import Case
from scoring.reports.errors.tagging import analyser_for
from scoring.reports.study import Study


class ClassedWords(NamedTuple):
    """Each field has its words or classes between spaces."""

    tokens: str
    hjerson: str
    addicter: str
    hjerson_lacks: str
    addicter_lacks: str


class TextErrors(NamedTuple):
    # In the order of CLASSES: the errors, and the words that they are a share of.
    counts: list[int]
    lengths: list[int]
    words: int
    reference_words: int
    classed_words: ClassedWords


@dataclass(frozen=True)
class CountedErrors:
    # These two line up, and are in reading order.
    cases: list[Case]
    texts: list[TextErrors]
    # A row per case and a column per class.
    counts: Integers
    lengths: Integers
    # How many further texts had more words than can be analysed.
    too_long: int
    tagger_description: str


def _words_labelled(sentence: Sentence, labels: Integers, wanted: int) -> str:
    labelled = zip(sentence.words, labels.tolist(), strict=True)
    return " ".join([word for word, label in labelled if label == wanted])


def _classed_words(analysis: Analysis) -> ClassedWords:
    by_hjerson = analysis.hjerson
    by_addicter = analysis.addicter
    # A word that is both wrong and out of place is shown as wrong.
    addicter_labels = np.where(by_addicter.hypothesis, by_addicter.hypothesis, by_addicter.order)
    return ClassedWords(
        tokens=" ".join([word.replace(" ", "\xa0") for word in analysis.hypothesis.words]),
        hjerson=" ".join([hjerson.LABELS[label] for label in by_hjerson.hypothesis.tolist()]),
        addicter=" ".join([addicter.LABELS[label] for label in addicter_labels.tolist()]),
        hjerson_lacks=_words_labelled(analysis.hjerson_reference, by_hjerson.reference, hjerson.MISSING),
        addicter_lacks=_words_labelled(analysis.addicter_reference, by_addicter.reference, addicter.MISSING),
    )


def count_errors(study: Study, cases: list[Case]) -> CountedErrors:
    originals = [case.text for case in cases]
    references = [reference for case in cases for reference in case.references]
    analyser = analyser_for(study.project, [*originals, *references])

    # Many raters leave a text as it was, so the same pair comes again and again.
    @cache
    def errors_of(text: str, references: tuple[str, ...], source: str) -> TextErrors:
        analysis = analyser(text, references, source)
        return TextErrors(
            counts=analysis.counts().sum(axis=1).tolist(),
            lengths=analysis.lengths().tolist(),
            words=len(analysis.hypothesis),
            reference_words=len(analysis.hjerson_reference),
            classed_words=_classed_words(analysis),
        )

    kept = []
    texts = []
    too_long = 0
    for case in sorted(cases, key=lambda case: (case.segment, case.translation)):
        longest_reference = max(len(analyser.sentences[reference]) for reference in case.references)
        if max(longest_reference, len(analyser.sentences[case.text])) > MOST_WORDS:
            too_long += 1
        elif longest_reference:
            kept.append(case)
            texts.append(errors_of(case.text, case.references, study.sources[case.segment]))
    return CountedErrors(
        cases=kept,
        texts=texts,
        counts=np.array([text.counts for text in texts], np.int64).reshape(-1, len(CLASSES)),
        lengths=np.array([text.lengths for text in texts], np.int64).reshape(-1, len(CLASSES)),
        too_long=too_long,
        tagger_description=analyser.description,
    )
