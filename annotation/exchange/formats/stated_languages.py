"""The languages that files state, which may be missing or oddly written."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from annotation.common.errors import Refused
from annotation.common.languages import base_language, clean_language, language_name, likely_script
from annotation.common.phrasing import listed
from annotation.exchange.formats.choices import TargetProject

# Tools say Norwegian for either of its written forms.
WIDER_LANGUAGES = {"nb": "no", "nn": "no"}


class LanguagePair(NamedTuple):
    """A language is empty where the file does not state it."""

    source: str
    target: str

    def __str__(self) -> str:
        return " to ".join(language_name(language) or "an unstated language" for language in self)


@lru_cache(maxsize=1000)
def language_in(stated: str | None) -> str:
    """The tag of a language that a file states, or empty if it states none that is known."""
    for tag in (stated or "", (stated or "").replace("_", "-").partition("-")[0]):
        try:
            return "" if tag.lower() in ("any", "all") else clean_language(tag)
        except Refused:
            continue
    return ""


def pair_in(source: str | None, target: str | None) -> LanguagePair:
    return LanguagePair(language_in(source), language_in(target))


def _stated_script(tag: str) -> str:
    """Only for Chinese does a region say the script."""
    language, *subtags = tag.split("-")
    is_stated = any(len(subtag) == 4 or language == "zh" for subtag in subtags)
    return likely_script(tag) if is_stated else ""


def may_be(language: str, wanted: str) -> bool:
    if not language or not wanted:
        return True
    if len({_stated_script(language), _stated_script(wanted)} - {""}) > 1:
        return False
    first = base_language(language)
    second = base_language(wanted)
    return first in (second, WIDER_LANGUAGES.get(second)) or WIDER_LANGUAGES.get(first) == second


def _closest_targets(pairs: Sequence[LanguagePair], wanted: str) -> list[LanguagePair]:
    """Of pt-BR and pt-PT only one can be the project's, while a plain pt goes with either."""
    variants = {pair.target for pair in pairs if "-" in pair.target}
    if len(variants) < 2:
        return list(pairs)
    if wanted not in {pair.target for pair in pairs}:
        raise Refused(
            f"It has translations into {listed(sorted(variants))}. Name one as the target language."
        )
    return [pair for pair in pairs if pair.target == wanted or pair.target not in variants]


def project_pairs(stated: Iterable[LanguagePair], project: TargetProject) -> list[LanguagePair]:
    """Those of a file's language pairs that are to be read, the most exactly stated first."""
    pairs = list(dict.fromkeys(stated))
    wanted = LanguagePair(project.source_language, project.target_language)
    fitting = [pair for pair in pairs if all(map(may_be, pair, wanted))]
    if pairs and not fitting:
        raise Refused(f"It has only {listed(pairs, 20)}, and the project is {wanted}.")
    for languages in zip(*fitting, strict=True):
        if not all(may_be(base_language(language), max(languages)) for language in languages):
            raise Refused(f"It has {listed(fitting, 20)}. Give the project's languages.")
    closest = _closest_targets(fitting, wanted.target)
    return sorted(closest, key=lambda pair: len(pair.source) + len(pair.target), reverse=True)
