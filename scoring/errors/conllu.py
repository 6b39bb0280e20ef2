"""Lemmas and parts of speech from the user's CoNLL-U files, such as UDPipe writes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from scoring.errors.sentences import TaggedWord
from scoring.metrics.tokenising import Unavailable

COLUMNS = 10


def _squeezed(text: str) -> str:
    return "".join(text.split())


def read_conllu(lines: Iterable[str]) -> Iterator[tuple[str, list[TaggedWord]]]:
    """Each sentence's text without its spaces, and its words. Raises ValueError with the line of a fault."""
    surface, tokens, covered = "", list[TaggedWord](), 0
    for number, line in enumerate([*lines, ""], 1):
        if not line.strip():
            if tokens:
                yield surface, tokens
            surface, tokens, covered = "", [], 0
        elif not line.startswith("#"):
            fields = line.split("\t")
            first, _, last = fields[0].partition("-")
            if len(fields) < COLUMNS or not (first.replace(".", "", 1) + last).isdecimal():
                raise ValueError(
                    f"line {number}: A word of CoNLL-U has a number and nine more columns, between tabs."
                )
            if "." in first:
                continue
            # A range such as 3-4 is one word as written, and its parts follow.
            if int(first) > covered:
                surface += _squeezed(fields[1])
            if last:
                covered = int(last)
            else:
                tokens.append(TaggedWord(fields[1], "" if fields[2] == "_" else fields[2], fields[3]))


class Conllu:
    """Texts are found by their characters, so the files' order and sentence breaks do not matter."""

    description = "Lemmas and parts of speech are from CoNLL-U files."

    def __init__(self, sentences: Mapping[str, Sequence[Sequence[str]]]) -> None:
        self.sentences = sentences

    def _tokens(self, text: str) -> list[TaggedWord]:
        letters = _squeezed(text)
        paths: dict[int, list[Sequence[str]]] = {0: []}
        starts = [0]
        while starts and len(letters) not in paths:
            start = starts.pop()
            for end in [len(letters), *range(start + 1, len(letters))]:
                if end not in paths and (found := self.sentences.get(letters[start:end])):
                    paths[end] = [*paths[start], *found]
                    starts.append(end)
                    if end == len(letters):
                        break
        if len(letters) not in paths:
            raise Unavailable(f"The CoNLL-U files lack the text “{text[:80]}”.")
        return [TaggedWord(*each) for each in paths[len(letters)]]

    def tag(self, texts: Sequence[str]) -> Iterable[list[TaggedWord]]:
        return list(map(self._tokens, texts))
