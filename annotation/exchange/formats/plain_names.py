"""What the name of a plain-text file says of it. A word somewhere in a name is never more than a hint."""

import re
from pathlib import PurePosixPath

from annotation.common.cleaning import clean_name
from annotation.common.languages import language_name
from annotation.exchange.formats.choices import ColumnRole, TargetProject
from annotation.exchange.formats.stated_languages import language_in, may_be, pair_in

ROLE_WORDS = {
    ColumnRole.SOURCE: {"src", "source", "sources"},
    ColumnRole.DOCUMENT: {"docs", "documents", "docids"},
}
MACHINE_WORDS = {"hyp", "mt", "out", "output", "outputs", "sys", "system", "systems"}
REFERENCE_WORD = re.compile(r"ref(erence)?s?([a-z]|\d+)?")
# The folders of translations, with the kind that each states.
FOLDER_KINDS = {
    "references": "human",
    "systems": "machine",
    "system-outputs": "machine",
    "translations": None,
}
PAIR = re.compile(r"(?<![a-z0-9])([a-z]{2})-([a-z]{2})(?![a-z0-9])")
WMT_START = re.compile(r"^([^.]+\.)?[a-z]{2}-[a-z]{2}\.(?=.)")
# Endings that are language codes too, but rarely mean one.
NO_LANGUAGES = ("mt", "ht", "tk", "pe", "id")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def folder_of(name: str) -> str:
    return PurePosixPath(name).parent.name.lower()


def _without_txt(name: str) -> str:
    return re.sub(r"(?i)\.txt$", "", PurePosixPath(name).name) or name


def language_of(name: str) -> str:
    ending = _without_txt(name).rpartition(".")[2]
    return language_in(ending) if re.fullmatch("[a-z]{2}", ending) and ending not in NO_LANGUAGES else ""


def _stem(name: str) -> str:
    stem = _without_txt(name)
    return PurePosixPath(stem).stem if language_of(name) else stem


def stated_kind(name: str) -> str | None:
    """`news-ref` and `ref.2` are references, but `reference-free` and `ref-based-mt` are not."""
    if kind := FOLDER_KINDS.get(folder_of(name)):
        return kind
    last_words = [_words(re.sub(r"[-_ ](\d+|\w)$", "", part))[-1:] for part in _stem(name).split(".")]
    is_reference = any(REFERENCE_WORD.fullmatch(word) for words in last_words for word in words)
    if MACHINE_WORDS.intersection(_words(name)):
        return None if is_reference else "machine"
    if is_reference:
        return "human"
    is_from_wmt = "test" in name and WMT_START.match(PurePosixPath(name).name)
    return "machine" if is_from_wmt else None


def stated_role(name: str) -> ColumnRole | None:
    """By the folder, the whole name or its last part, as in `sources/a.txt`, `src.en` and `news.docs`."""
    if folder_of(name) in FOLDER_KINDS:
        return ColumnRole.TRANSLATION
    last_part = _stem(name).lower().rpartition(".")[2]
    for role, words in ROLE_WORDS.items():
        if last_part in words or folder_of(name) in words:
            return role
    # Unlike “source”, this abbreviation is no part of other phrases.
    return ColumnRole.SOURCE if _words(last_part)[-1:] == ["src"] else None


def hinted_role(name: str) -> ColumnRole | None:
    """What `news_source.txt` and `google_docs.txt` may be, if nothing else speaks against it."""
    words = _words(_stem(name))
    if ROLE_WORDS[ColumnRole.DOCUMENT].intersection(words):
        return ColumnRole.DOCUMENT
    says_kind = MACHINE_WORDS.intersection(words) or stated_kind(name) == "human"
    if ROLE_WORDS[ColumnRole.SOURCE].intersection(words) and not says_kind:
        return ColumnRole.SOURCE
    return None


def is_language_pair(name: str) -> bool:
    """mt-metrics-eval calls a source `en-cs.txt`."""
    return PAIR.fullmatch(_stem(name)) is not None


def foreign_to(name: str, project: TargetProject) -> str:
    """Why the file's name shows that it is for another language pair, or empty."""
    language = language_of(name)
    for codes in PAIR.findall(name):
        pair = pair_in(*codes)
        if all(pair) and not all(map(may_be, pair, project.languages)) and not language:
            return f"its name says {pair}"
    wanted = list(project.languages)
    if stated_role(name) == ColumnRole.SOURCE:
        wanted = [project.source_language]
    elif stated_kind(name):
        wanted = [project.target_language]
    if not any(may_be(language, ours) for ours in wanted):
        return f"its name says {language_name(language)}"
    return ""


def translation_name(name: str) -> str:
    """Without the ending, and without the test set and languages that WMT puts before a system's name."""
    if folder_of(name) in ("translations", "systems"):
        return clean_name(_without_txt(name))
    return clean_name(WMT_START.sub("", _stem(name)))
