"""Which language a column's cells seem to be in."""

import unicodedata

import chardet

from annotation.common.languages import base_language, likely_script
from annotation.exchange.formats.tabular.columns import TableColumn

SAMPLE_CHARACTERS = 2000
# How the Unicode names of each script's letters start.
LETTER_NAMES = {
    "Latn": ("LATIN",),
    "Cyrl": ("CYRILLIC",),
    "Grek": ("GREEK",),
    "Arab": ("ARABIC",),
    "Hebr": ("HEBREW",),
    "Deva": ("DEVANAGARI",),
    "Beng": ("BENGALI",),
    "Taml": ("TAMIL",),
    "Thai": ("THAI",),
    "Hans": ("CJK",),
    "Hant": ("CJK",),
    "Jpan": ("CJK", "HIRAGANA", "KATAKANA"),
    "Kore": ("HANGUL",),
}


def sample_of(column: TableColumn) -> str:
    return " ".join(column.filled)[:SAMPLE_CHARACTERS]


def is_in_script_of(column: TableColumn, language: str) -> bool:
    """A third of its letters is enough, since names and codes are often in Latin ones."""
    starts = LETTER_NAMES.get(likely_script(language), ())
    letters = list(filter(str.isalpha, sample_of(column)))
    in_script = sum(unicodedata.name(letter, "").startswith(starts) for letter in letters)
    return 3 * in_script > len(letters)


def seems_to_be_in(column: TableColumn, language: str) -> bool:
    """A guess, which is reason to ask but never to decide."""
    return chardet.detect(sample_of(column).encode())["language"] == base_language(language)
