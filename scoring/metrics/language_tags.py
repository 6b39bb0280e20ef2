"""What a language tag means for finding words, by the Unicode CLDR's aliases and likely scripts."""

import re
from enum import StrEnum

# Languages that tokenisers and dictionaries know under a neighbour's code.
SERVED_AS = {"yue": "zh", "no": "nb"}
HAN_SCRIPTS = {"Hans", "Hant", "Hani", "Hanb"}
JAPANESE_SCRIPTS = {"Jpan", "Hira", "Kana", "Hrkt"}
KOREAN_SCRIPTS = {"Kore", "Hang"}
# Other scripts that put no spaces between words: those of mainland South-East Asia, Tibet, Yi, Java and Bali.
UNSPACED_SCRIPTS = {"Thai", "Laoo", "Khmr", "Mymr", "Lana", "Tale", "Talu", "Tavt", "Ahom"}
UNSPACED_SCRIPTS |= {"Tibt", "Yiii", "Java", "Bali"}


class Tokenising(StrEnum):
    """As the modules of sacreBLEU's tokenisers are called."""

    SPACES = "13a"
    CHINESE = "zh"
    JAPANESE = "ja_mecab"
    KOREAN = "ko_mecab"
    CHARACTERS = "char"


def _subtags(tag: str) -> list[str]:
    return re.split("[-_]", tag.strip().lower())


def language_of(tag: str) -> str:
    """One code for all that name a language: `tl`, `tgl` and `fil-PH` are all `fil`."""
    # Here, so that a command which is given no language starts without it.
    from babel.core import get_global

    base = _subtags(tag)[0]
    language: str = get_global("language_aliases").get(base, base).partition("_")[0]
    return SERVED_AS.get(language, language)


def _script_of(tag: str) -> str:
    """The one that the tag states, or else the language's usual one."""
    from babel.core import get_global

    usual = get_global("likely_subtags").get(language_of(tag), "")
    subtags = [*_subtags(tag)[1:], *_subtags(usual)[1:]]
    return next((subtag.title() for subtag in subtags if len(subtag) == 4), "")


def tokenising_of(tag: str) -> Tokenising:
    """It follows the script, so Classical Chinese is cut like Chinese, and `zh-Latn` at its spaces."""
    if not tag:
        return Tokenising.SPACES
    language = language_of(tag)
    script = _script_of(tag)
    if language == "ja" and script in JAPANESE_SCRIPTS:
        return Tokenising.JAPANESE
    if language == "ko" and script in KOREAN_SCRIPTS:
        return Tokenising.KOREAN
    if script in HAN_SCRIPTS:
        return Tokenising.CHINESE
    if script in UNSPACED_SCRIPTS | JAPANESE_SCRIPTS:
        return Tokenising.CHARACTERS
    return Tokenising.SPACES
