"""Which texts the error report compares with which."""

from typing import NamedTuple

from annotation.common.sameness import is_same_translation
from annotation.projects.models import Kind, Translation
from scoring.reports.preferences import preferences_of
from scoring.reports.ratings.quality import ranked_translations
from scoring.reports.study import Study


class Case(NamedTuple):
    """One text of a translation, and what it is compared with."""

    segment: int
    translation: int
    # For a post-edit, the wording that its rater saw.
    text: str
    references: tuple[str, ...]
    # For a post-edit, its row among the ratings, and its rater.
    rating: int | None = None
    rater: str | None = None


def choose_references(study: Study) -> list[int]:
    """Those chosen under Methods, or else an ORT, or the best rated or fullest that is no machine's."""
    present = [
        translation
        for translation in study.translations
        if any(text.strip() for text in study.texts[translation.pk].values())
    ]
    preferred = preferences_of(study.project).references
    if chosen := [translation.pk for translation in present if translation.pk in preferred]:
        return chosen
    candidates = [translation for translation in present if translation.kind != Kind.MACHINE]
    if not candidates:
        return []
    ranked = ranked_translations(study) if study.levels else []

    def precedence(translation: Translation) -> tuple[bool, int, bool, int]:
        rank = ranked.index(translation.pk) if translation.pk in ranked else len(ranked)
        size = len(study.texts[translation.pk])
        return translation.kind != Kind.ORT, rank, translation.kind == Kind.NOT_STATED, -size

    return [min(candidates, key=precedence).pk]


def copies_of(study: Study, references: list[int]) -> list[int]:
    """The other translations that are one of the references under another name."""
    return [
        translation
        for translation in study.names
        if translation not in references
        and any(is_same_translation(study.texts[translation], study.texts[own]) for own in references)
    ]


def against_references(study: Study, references: list[int]) -> list[Case]:
    """An empty output is a case, with every word missing. A blank reference is no reference."""
    reference_texts = [study.texts[reference] for reference in references]
    left_out = {*references, *copies_of(study, references)}
    cases = []
    for translation in study.names:
        if translation in left_out:
            continue
        for segment, own_text in study.texts[translation].items():
            given = (reference.get(segment, "") for reference in reference_texts)
            usable = tuple(text for text in given if text.strip())
            if usable and study.is_in_corpus[segment]:
                cases.append(Case(segment, translation, own_text, usable))
    return cases


def against_post_edits(study: Study) -> list[Case]:
    """An untouched text is its own post-edit. An emptied one says nothing of what was wrong with it."""
    rows = study.ratings.of[["segment", "translation", "post_edit", "rater"]].to_numpy().tolist()
    cases = []
    for rating, (segment, translation, post_edit, rater) in enumerate(rows):
        original = study.rated_texts[rating]
        if original is None:
            continue
        text = post_edit if isinstance(post_edit, str) else original
        if text.strip():
            cases.append(Case(segment, translation, original, (text,), rating, rater))
    return cases
