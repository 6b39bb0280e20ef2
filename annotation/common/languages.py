"""Language tags, and their names and writing directions from the Unicode CLDR."""

import re
from functools import cache

from babel import Locale
from babel.core import get_global

from annotation.common.errors import Refused
from annotation.common.phrasing import quoted

TAG = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|[0-9]{3}))?")
RIGHT_TO_LEFT_SCRIPTS = {"Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"}


@cache
def language_names() -> dict[str, str]:
    """English names by tag, in the order of the names."""
    names = {code.replace("_", "-"): name for code, name in Locale("en").languages.items()}
    return dict(sorted(names.items(), key=lambda entry: entry[1]))


def _is_region_of(language: str, region: str, *, is_written_as_region: bool) -> bool:
    """The `de` of `en-de` is Germany's code too, but means German. The `br` of `pt-br` means Brazil."""
    if region not in Locale("en").territories:
        return False
    if region.lower() == language or region.lower() not in language_names():
        return True
    spoken = get_global("territory_languages").get(region, {})
    usage = [use for tag, use in spoken.items() if tag.partition("_")[0] == language]
    is_official = any(use.get("official_status") for use in usage)
    is_home = get_global("likely_subtags").get(language, "").endswith(f"_{region}")
    return is_official or is_home or (bool(usage) and is_written_as_region)


def clean_language(tag_or_name: str) -> str:
    """The BCP 47 tag for a tag or an English name. Any three-letter code passes: CLDR lacks many."""
    wanted = tag_or_name.strip().casefold()
    names = language_names()
    if wanted not in names:
        wanted = next((tag.lower() for tag, name in names.items() if name.casefold() == wanted), wanted)
    if match := TAG.fullmatch(wanted.replace("_", "-")):
        language, script, region = match.groups("")
        if language not in names:
            language = get_global("language_aliases").get(language, language).partition("_")[0]
        is_written_as_region = tag_or_name.strip()[0].islower() and region.upper() in tag_or_name
        if region and not _is_region_of(language, region.upper(), is_written_as_region=is_written_as_region):
            raise Refused(
                f"{quoted(tag_or_name)} is no language with its region. If it is a pair of languages, "
                "give each by itself, as a code such as cs or pt-BR."
            )
        is_script = not script or script.title() in Locale("en").scripts
        if is_script and (language in names or len(language) == 3):
            return "-".join(filter(None, [language, script.title(), region.upper()]))
    raise Refused(
        f"{quoted(tag_or_name)} is no known language. Give its English name or a code such as cs or pt-BR."
    )


def base_language(tag: str) -> str:
    return tag.partition("-")[0]


def language_name(tag: str) -> str:
    names = language_names()
    if tag not in names and (base := names.get(base_language(tag))):
        return f"{base} ({tag})"
    return names.get(tag, tag)


def likely_script(tag: str) -> str:
    """Such as Latn. Empty if it is not known."""
    subtags = tag.split("-")
    if not any(len(subtag) == 4 for subtag in subtags):
        likely = get_global("likely_subtags")
        subtags = (likely.get("_".join(subtags)) or likely.get(subtags[0], "")).split("_")
    return next((subtag for subtag in subtags if len(subtag) == 4), "")


def direction(tag: str) -> str:
    return "rtl" if likely_script(tag) in RIGHT_TO_LEFT_SCRIPTS else "ltr"
