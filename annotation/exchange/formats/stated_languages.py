"""The languages that files state, which may be missing or oddly written."""

from annotation.common.errors import Refused
from annotation.common.languages import base_language, clean_language


def language_in(stated: str | None) -> str:
    """The tag of a language that a file states, or empty if it states none that is known."""
    for tag in (stated or "", (stated or "").replace("_", "-").partition("-")[0]):
        try:
            return "" if tag.lower() in ("any", "all") else clean_language(tag)
        except Refused:
            continue
    return ""


def may_be(language: str, wanted: str) -> bool:
    return not (language and wanted) or base_language(language) == base_language(wanted)
