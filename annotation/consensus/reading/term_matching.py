"""Whether a text keeps to a term."""

from annotation.common.words import words_of

SHORTEST_STEM = 3
LONGEST_ENDING = 4
# A short word begins many unrelated longer ones.
LONGEST_ENDING_OF_SHORT_WORD = 3


def _is_form_of(word: str, base: str) -> bool:
    """Allows another ending on words of three letters or more, as inflection needs."""
    if len(base) < SHORTEST_STEM:
        return word == base
    if len(base) == SHORTEST_STEM:
        return word.startswith(base) and len(word) - len(base) <= LONGEST_ENDING_OF_SHORT_WORD
    stem = base[: max(SHORTEST_STEM, len(base) - 2)]
    return word.startswith(stem) and len(word) - len(stem) <= LONGEST_ENDING


class Phrase:
    """One side of a term: forms separated by `|`, each of one or more words."""

    def __init__(self, forms: str) -> None:
        self.forms = [words for form in forms.casefold().split("|") if (words := words_of(form))]

    def is_in(self, words: list[str]) -> bool:
        """The words are case-folded."""
        return any(
            all(map(_is_form_of, words[start : start + len(form)], form))
            for form in self.forms
            for start in range(len(words) - len(form) + 1)
            if words[start][0] == form[0][0]
        )
