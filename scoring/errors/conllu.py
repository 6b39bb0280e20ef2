"""Lemmas and parts of speech from the user's CoNLL-U files, such as UDPipe writes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from scoring.errors.sentences import TaggedWord
from scoring.metrics.tokenising import Unavailable

COLUMNS = 10


def _squeezed(text: str) -> str:
    return "".join(text.split())


def read_conllu(lines: Iterable[str]) -> Iterator[tuple[str, list[TaggedWord]]]:
    """Each sentence's text without its spaces, and its words. Raises ValueError with the line of a fault."""
    letters = ""
    words: list[TaggedWord] = []
    range_end = 0
    for number, line in enumerate([*lines, ""], 1):
        if not line.strip():
            if words:
                yield letters, words
            letters = ""
            words = []
            range_end = 0
        elif not line.startswith("#"):
            fields = line.split("\t")
            first, _, last = fields[0].partition("-")
            if len(fields) < COLUMNS or not (first.replace(".", "", 1) + last).isdecimal():
                raise ValueError(
                    f"line {number}: A word of CoNLL-U has a number and nine more columns, between tabs."
                )
            # A number such as 8.1 is a word that is not written.
            if "." in first:
                continue
            form, lemma, tag = fields[1:4]
            # A range such as 3-4 is one word as written, and its parts follow.
            if int(first) > range_end:
                letters += _squeezed(form)
            if last:
                range_end = int(last)
            else:
                words.append(TaggedWord(form, "" if lemma == "_" else lemma, tag))


class Conllu:
    """A tagger that finds texts by their letters, so the files' order and sentence breaks do not matter."""

    description = "Lemmas and parts of speech are from CoNLL-U files."

    def __init__(self, sentences: Mapping[str, Sequence[Sequence[str]]]) -> None:
        self.sentences = sentences

    def _tokens(self, text: str) -> list[TaggedWord]:
        """Searches for known sentences that spell the text end to end."""
        letters = _squeezed(text)
        # The words that spell the first so many letters.
        words_up_to: dict[int, list[Sequence[str]]] = {0: []}
        starts = [0]
        while starts and len(letters) not in words_up_to:
            start = starts.pop()
            for end in [len(letters), *range(start + 1, len(letters))]:
                if end not in words_up_to and (words := self.sentences.get(letters[start:end])):
                    words_up_to[end] = [*words_up_to[start], *words]
                    starts.append(end)
                    if end == len(letters):
                        break
        if len(letters) not in words_up_to:
            raise Unavailable(f"The CoNLL-U files lack the text “{text[:80]}”.")
        return [TaggedWord(*fields) for fields in words_up_to[len(letters)]]

    def tag(self, texts: Sequence[str]) -> Iterable[list[TaggedWord]]:
        return list(map(self._tokens, texts))
