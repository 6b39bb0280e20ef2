"""Hypotheses to start from, out of Moses's traces and n-best lists."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scoring.oracle.hypotheses import Biphrase, Hypothesis, Words
from scoring.oracle.moses_tables import SEPARATOR

SPAN_MARK = re.compile(r"\|(\d+)-(\d+)(?:,[^|\s]*)?\|")
SPAN_PAIR = re.compile(r"(\d+)(?:-(\d+))?=(\d+)(?:-(\d+))?")
# Moses's regression tests keep n-best lists under such keys, among other results.
KEYED_ENTRY = re.compile(r"TRANSLATION_(\d+)_NBEST_\d+=")
OTHER_RESULT = re.compile(r"[A-Z][A-Z_\d]* ?[=~]")


class SpannedPhrase(NamedTuple):
    """A phrase of a translation, with its span of the source."""

    start: int
    end: int
    target: Words


def _from_trace(text: str) -> Iterator[SpannedPhrase]:
    """From “on both |4-5| sides |6-6|”."""
    *pieces, rest = SPAN_MARK.split(text)
    if rest.strip():
        raise ValueError("Every phrase must be followed by its span, as in “on both |4-5|”.")
    for target, first, last in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        yield SpannedPhrase(int(first), int(last) + 1, tuple(target.split()))


def _from_pairs(text: str, field: str) -> Iterator[SpannedPhrase]:
    """From a field such as “4-5=0-1 6=2”, which pairs spans of the source with spans of the text."""
    words = tuple(text.split())
    covered = 0
    by_target = sorted(SPAN_PAIR.findall(field), key=lambda pair: int(pair[2]))
    for source_first, source_last, target_first, target_last in by_target:
        if int(target_first) != covered:
            break
        target_end = int(target_last or target_first) + 1
        yield SpannedPhrase(
            int(source_first), int(source_last or source_first) + 1, words[covered:target_end]
        )
        covered = target_end
    if covered != len(words):
        raise ValueError("Its spans do not cover the translation exactly once.")


def _has_span_pairs(field: str) -> bool:
    pairs = field.split()
    return bool(pairs) and all(map(SPAN_PAIR.fullmatch, pairs))


def _covers_once(phrases: list[SpannedPhrase], length: int) -> bool:
    covered = 0
    for start, end, _ in sorted(phrases):
        if start != covered or end <= start:
            return False
        covered = end
    return covered == length


def _seed(fields: list[str], source: Words) -> Hypothesis:
    text = fields[0]
    pairs = next(filter(_has_span_pairs, fields[1:]), "")
    phrases = list(_from_pairs(text, pairs) if pairs and not SPAN_MARK.search(text) else _from_trace(text))
    if not _covers_once(phrases, len(source)):
        raise ValueError(f"Its spans do not cover the {len(source)} words of the source exactly once.")
    return tuple(Biphrase(start, end, " ".join(source[start:end]), target) for start, end, target in phrases)


def _entry_fields(lines: Sequence[str], sentence_count: int) -> Iterator[tuple[int, list[str]]]:
    """Each entry's line number and fields. A trace's lines get a sentence number, as n-best entries have."""
    is_n_best = any(SEPARATOR in line for line in lines)
    for number, line in enumerate(lines, 1):
        if is_n_best:
            is_other_result = SEPARATOR not in line and OTHER_RESULT.match(line)
            if line.strip() and not is_other_result:
                yield number, KEYED_ENTRY.sub(rf"\1{SEPARATOR}", line).split(SEPARATOR)
        elif line.strip() or number <= sentence_count:
            yield number, [str(number - 1), line]


def read_seeds(lines: Sequence[str], sources: Sequence[Words]) -> list[Hypothesis]:
    """From a trace with a line per sentence, or from the first entries of an n-best list.

    Raises ValueError with the line of a fault.
    """
    seeds: dict[int, Hypothesis] = {}
    for number, (first_field, *fields) in _entry_fields(lines, len(sources)):
        try:
            if not fields or not first_field.strip().isdecimal():
                raise ValueError("An n-best entry starts with its sentence's number and “|||”.")
            sentence = int(first_field)
            if sentence >= len(sources):
                raise ValueError(f"It is for sentence {sentence + 1}, and the source has {len(sources)}.")
            if sentence not in seeds:
                seeds[sentence] = _seed(fields, sources[sentence])
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    for sentence, source in enumerate(sources):
        if source and sentence not in seeds:
            raise ValueError(f"It has no translation of sentence {sentence + 1}.")
    return [seeds.get(sentence, ()) for sentence in range(len(sources))]
