"""The places where a member's name stands in what people have typed: finding them, and erasing them."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, NamedTuple

from django.apps import apps
from django.db import IntegrityError

from annotation.common.errors import Refused
from annotation.common.phrasing import quoted
from annotation.projects.members.name_matching import Likeness, NameMatcher, NameSpan
from annotation.projects.members.name_places import AUDIT_LOG, PLACES, Place
from annotation.projects.models import Member
from annotation.projects.ownership import owned_models

CONTEXT_CHARACTERS = 70
ROWS_AT_ONCE = 200


@dataclass
class Mention:
    """One spelling in one text, wherever that text is stored."""

    key: str
    spelling: str
    likeness: Likeness
    # The words around it. Both are empty unless a coordinator may read the text.
    before: str = ""
    after: str = ""
    places: list[str] = field(default_factory=list)

    @property
    def is_clear(self) -> bool:
        return self.likeness == Likeness.CLEAR

    @property
    def is_shared(self) -> bool:
        return self.likeness == Likeness.SHARED


def names_of(member: Member) -> set[str]:
    names = {member.name, *member.former_names}
    if member.user:
        names.add(member.user.name)
    return names


def _matcher(member: Member, other_spellings: Collection[str]) -> NameMatcher:
    own = {*names_of(member), *other_spellings, member.email}
    if member.user and "@" in member.user.username:
        own.add(member.user.username)
    others = set()
    for other in member.project.members.exclude(pk=member.pk):
        others |= {other.name, other.email, *other.former_names} - {other.pseudonym}
    return NameMatcher(own - {"", member.pseudonym}, others - {""} - own, member.participant_id)


def without_labels(member: Member) -> Callable[[str], str]:
    """The audit log writes a person as “name (pseudonym)”. That can be no one else, so it always goes."""
    labels = [f"{name} ({member.pseudonym})" for name in sorted(names_of(member), key=len, reverse=True)]
    return partial(re.compile("|".join(map(re.escape, labels))).sub, lambda _: member.pseudonym)


class _Stored(NamedTuple):
    id: int
    value: Any


def _stored_in(place: Place, member: Member) -> Iterator[_Stored]:
    model = apps.get_model(place.model)
    path = owned_models()[model]
    rows = model._base_manager.filter(place.candidates(), **{path: member.project_id}).order_by("pk")
    for row_id, value in rows.values_list("pk", place.column).iterator():
        yield _Stored(row_id, value)


def _key(text: str, span: NameSpan) -> str:
    return hashlib.sha256(repr((text, text[span.start : span.end])).encode()).hexdigest()[:20]


def _likeness(member: Member, place: Place, text: str, span: NameSpan) -> Likeness:
    """In a line of the audit log about the member, a name that they share is theirs."""
    is_about_member = place is AUDIT_LOG and re.search(rf"{re.escape(member.pseudonym)}(?![\w-])", text)
    return Likeness.CLEAR if span.likeness == Likeness.SHARED and is_about_member else span.likeness


def _add_context(mention: Mention, text: str, span: NameSpan) -> None:
    before = text[: span.start]
    after = text[span.end :]
    mention.before = before if len(before) <= CONTEXT_CHARACTERS else "…" + before[-CONTEXT_CHARACTERS:]
    mention.after = after if len(after) <= CONTEXT_CHARACTERS else after[:CONTEXT_CHARACTERS] + "…"


def find_mentions(member: Member, other_spellings: Collection[str] = ()) -> list[Mention]:
    """The clear ones first."""
    spans_in = cache(_matcher(member, other_spellings).spans)
    unlabelled = without_labels(member)
    mentions: dict[str, Mention] = {}

    def note(place: Place, stored_text: str) -> str:
        text = unlabelled(stored_text) if place is AUDIT_LOG else stored_text
        for span in spans_in(text):
            key = _key(text, span)
            if key not in mentions:
                mentions[key] = Mention(
                    key, text[span.start : span.end], _likeness(member, place, text, span)
                )
                if not place.is_private:
                    _add_context(mentions[key], text, span)
            if place.label not in mentions[key].places:
                mentions[key].places.append(place.label)
        return stored_text

    for place in PLACES:
        for stored in _stored_in(place, member):
            place.rewritten(stored.value, partial(note, place))
    return sorted(mentions.values(), key=lambda mention: -mention.likeness)


def _store(place: Place, changed: list[_Stored]) -> None:
    model = apps.get_model(place.model)
    longest = model._meta.get_field(place.column).max_length
    rows = [
        model(pk=stored.id, **{place.column: stored.value[:longest] if longest else stored.value})
        for stored in changed
    ]
    try:
        model._base_manager.bulk_update(rows, [place.column], ROWS_AT_ONCE)
    except IntegrityError:
        raise Refused(
            f"Nothing was erased, since two things would then be called the same ({place.label}: "
            f"{quoted(changed[0].value)}). Rename one of them first, or keep the name there."
        ) from None


def erase_mentions(
    member: Member, choices: Mapping[str, bool], other_spellings: Collection[str] = ()
) -> set[str]:
    """Puts the pseudonym in their place, and returns the keys of those that stay.

    `choices` says by key which to erase. Any other mention is erased if it is clear.
    The audit log's labels must have gone already.
    """
    spans_in = cache(_matcher(member, other_spellings).spans)
    kept = set()

    def erase(place: Place, text: str) -> str:
        erased = text
        for span in reversed(spans_in(text)):
            key = _key(text, span)
            if choices.get(key, _likeness(member, place, text, span) == Likeness.CLEAR):
                erased = erased[: span.start] + member.pseudonym + erased[span.end :]
            else:
                kept.add(key)
        return erased

    for place in PLACES:
        changed = []
        for stored in _stored_in(place, member):
            value = place.rewritten(stored.value, partial(erase, place))
            if value != stored.value:
                changed.append(stored._replace(value=value))
        _store(place, changed)
    return kept
