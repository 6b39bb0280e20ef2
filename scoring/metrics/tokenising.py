"""Texts as runs of integers. The tokenisers are sacreBLEU's."""

import importlib
import importlib.util
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from scoring.arrays import Integers
from scoring.metrics.language_tags import Tokenising, tokenising_of

_ALIAS = "_sacrebleu_tokenizers"
TOKENIZER_CLASSES = {
    Tokenising.SPACES: "Tokenizer13a",
    Tokenising.CHINESE: "TokenizerZh",
    Tokenising.JAPANESE: "TokenizerJaMecab",
    Tokenising.KOREAN: "TokenizerKoMecab",
    Tokenising.CHARACTERS: "TokenizerChar",
}
# The blocks of the scripts that put no spaces between words, but for Tibetan, which marks its syllables.
UNSPACED_BLOCKS = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u1950-\u19df\u1a20-\u1aaf\u1b00-\u1b7f\u3040-\u30ff"
    "\u3400-\u9fff\ua000-\ua48f\ua980-\ua9ff\uaa60-\uaadf\U00011700-\U0001174f"
)
TIBETAN_BLOCK = "\u0f00-\u0fff"
WORD_OR_MARK = r"{letter}+(?:(?:[-'’]|(?<=\d)[.,:](?=\d)){letter}+)*|[^\s\x1c-\x1f]"


class Unavailable(Exception):
    """The metric cannot be computed in this installation. The message says what it lacks."""


class Encoded(NamedTuple):
    """Many texts in one array, in which equal tokens have equal numbers."""

    tokens: Integers
    # Text i is tokens[starts[i] : starts[i + 1]].
    starts: Integers

    @property
    def lengths(self) -> Integers:
        return np.diff(self.starts)


def sacrebleu_tokenizer(module: str, name: str) -> Any:
    """Loads the class without the rest of sacreBLEU, whose import takes longer than scoring a small file."""
    if _ALIAS not in sys.modules:
        package: Any = importlib.util.find_spec("sacrebleu")
        folder = Path(package.origin).parent / "tokenizers"
        spec: Any = importlib.util.spec_from_file_location(_ALIAS, folder / "__init__.py")
        sys.modules[_ALIAS] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[_ALIAS])
    return getattr(importlib.import_module(f"{_ALIAS}.tokenizer_{module}"), name)


def tokenizer_for(tokenising: Tokenising) -> Any:
    """BLEU's tokeniser."""
    try:
        return sacrebleu_tokenizer(tokenising, TOKENIZER_CLASSES[tokenising])()
    except RuntimeError:
        language, extra = ("Japanese", "ja") if tokenising == Tokenising.JAPANESE else ("Korean", "ko")
        raise Unavailable(
            f"Finding the words of {language} needs MeCab. "
            f'Install Ortolan with its extra: pip install ".[{extra}]"'
        ) from None


def word_splitter(tag: str) -> Callable[[str], list[str]]:
    """Unlike 13a, it also parts words from typographic quotes and the punctuation of other scripts."""
    tokenising = tokenising_of(tag)
    if tokenising not in (Tokenising.SPACES, Tokenising.CHARACTERS):
        tokenizer = tokenizer_for(tokenising)
        return lambda text: tokenizer(text).split()
    import regex

    if tokenising == Tokenising.SPACES:
        return regex.compile(WORD_OR_MARK.format(letter=r"\w")).findall
    # A letter keeps its vowel and tone marks, and a name in another script stays whole.
    spaced_word = WORD_OR_MARK.format(letter=rf"[^\W{UNSPACED_BLOCKS}]")
    return regex.compile(rf"(?=[{UNSPACED_BLOCKS}])\X|{spaced_word}").findall


def is_mostly_unspaced(texts: Iterable[str]) -> bool:
    """Whether the texts are in a script without spaces between words, such as Chinese or Thai."""
    letters = "".join(filter(str.isalpha, "".join(text[:200] for text in list(texts)[:500])))
    return 2 * len(re.findall(f"[{UNSPACED_BLOCKS}{TIBETAN_BLOCK}]", letters)) > len(letters)


def _starts(lengths: Iterable[int], size: int) -> Integers:
    return np.concatenate([[0], np.fromiter(lengths, np.int64, size).cumsum()])


def _numbered(pieces: Sequence[Sequence[str]]) -> tuple[Encoded, list[str]]:
    """Also returns the distinct tokens, in the order of their numbers."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    starts = _starts(map(len, pieces), len(pieces))
    tokens = np.fromiter(map(numbers.__getitem__, chain.from_iterable(pieces)), np.int64, starts[-1])
    return Encoded(tokens, starts), list(numbers)


def gather_runs(tokens: Integers, starts: Integers, sizes: Integers) -> Encoded:
    """A text for each run `tokens[start : start + size]`."""
    bounds = np.concatenate([[0], sizes.cumsum()])
    return Encoded(tokens[np.repeat(starts - bounds[:-1], sizes) + np.arange(bounds[-1])], bounds)


def by_word(texts: Iterable[str], split_word: Callable[[str], Sequence[str]] | None = None) -> Encoded:
    """Splits at white space, and then each distinct word just once by `split_word`."""
    words, distinct = _numbered([text.split() for text in texts])
    if split_word is None:
        return words
    parts, _ = _numbered([(word,) if word.isalnum() else split_word(word) for word in distinct])
    split_words = gather_runs(parts.tokens, parts.starts[words.tokens], parts.lengths[words.tokens])
    return Encoded(split_words.tokens, split_words.starts[words.starts])


def by_character(texts: Iterable[str]) -> Encoded:
    """Without white space."""
    squeezed = ["".join(text.split()) for text in texts]
    points = np.frombuffer("".join(squeezed).encode("utf-32-le", "surrogatepass"), np.uint32)
    return Encoded(points.astype(np.int64), _starts(map(len, squeezed), len(squeezed)))
