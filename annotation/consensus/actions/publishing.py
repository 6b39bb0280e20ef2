"""A working text becoming a translation of the project."""

from django.db.models import Q

from annotation.common.errors import Conflict
from annotation.common.sameness import name_key
from annotation.consensus.actions.acting import acting, check_open
from annotation.consensus.actions.adoption import advance
from annotation.consensus.actor import Actor
from annotation.consensus.joins import JOINED_WORDING
from annotation.consensus.models import Edition, PanelRole, Round, RoundText, Stage
from annotation.consensus.reading.first_condition import lacking_independent_drafts
from annotation.consensus.reading.sealed_drafts import unsealed
from annotation.consensus.reading.working_text import fingerprint, has_converged, working_text
from annotation.projects.models import NOT_OPTIMAL, Kind, Member, Project, TranslatedSegment, Translation
from annotation.projects.signals import data_changed
from annotation.projects.texts.authors import add_authors, effects_of_naming


def _edition_name(round: Round, is_optimal: bool) -> str:
    """The round's name, then “NAME v2” and so on, passing over names that are taken."""
    taken = set(map(name_key, round.project.translations.values_list("name", flat=True)))
    number = round.editions.filter(is_optimal=is_optimal).count() + 1
    while True:
        name = round.name if number == 1 else f"{round.name} v{number}"
        if not is_optimal:
            name += NOT_OPTIMAL
        if name_key(name) not in taken:
            return name
        number += 1


def _new_edition(text: RoundText, is_optimal: bool, earlier: Edition | None) -> Translation:
    """An edition carries on the other documents of the one before, so the newest is always the fullest."""
    round = text.round
    translation = round.project.translations.create(
        name=_edition_name(round, is_optimal),
        kind=Kind.ORT if is_optimal else Kind.UNCONVERGED,
        is_published=True,
        edited_from=earlier.translation if earlier else None,
    )
    round.editions.create(translation=translation, is_optimal=is_optimal)
    if earlier:
        translation.authors.set(earlier.translation.authors.all())
        carried = earlier.translation.texts.exclude(segment__document=text.document_id)
        copies = (
            TranslatedSegment(
                translation=translation, segment_id=segment_id, text=wording, is_joined=is_joined
            )
            for segment_id, wording, is_joined in carried.values_list("segment", "text", "is_joined")
        )
        TranslatedSegment.objects.bulk_create(copies, 2000)
    return translation


def _wordings(text: RoundText) -> dict[int, str]:
    """The working text, by segment id."""
    segment_ids = dict(text.document.segments.values_list("position", "pk"))
    return {segment_ids[position]: adopted.wording for position, adopted in working_text(text).items()}


def _published(edition: Edition, text: RoundText) -> dict[int, str]:
    in_document = edition.translation.texts.filter(segment__document=text.document_id)
    return dict(in_document.values_list("segment", "text"))


def _store(text: RoundText, is_optimal: bool) -> Translation:
    """Into the newest edition, or into a new one if that has the document in other words."""
    wordings = _wordings(text)
    if not wordings:
        raise Conflict("No segment has been agreed yet, so there is nothing to publish.")
    newest = text.round.editions.filter(is_optimal=is_optimal).last()
    if newest is None:
        translation = _new_edition(text, is_optimal, None)
    else:
        published = _published(newest, text)
        if published == wordings:
            return newest.translation
        translation = _new_edition(text, is_optimal, newest) if published else newest.translation
    TranslatedSegment.objects.bulk_create(
        TranslatedSegment(
            translation=translation, segment_id=segment_id, text=wording, is_joined=wording == JOINED_WORDING
        )
        for segment_id, wording in wordings.items()
    )
    return translation


def _authors(text: RoundText) -> list[Member]:
    """Former creators too, and those who wrote its drafts: all have had a hand in it."""
    seated = text.round.history.filter(action=f"seated-{PanelRole.CREATOR}").values("subject")
    drafters = unsealed(text.drafts.filter(began_empty=False)).values("origin__authors")
    return list(Member.objects.filter(Q(pk__in=seated) | Q(pk__in=drafters)))


def effects_of_publishing(text: RoundText, *, optimal: bool) -> list[str]:
    """Which ratings would stop counting, since someone who becomes an author has rated the edition."""
    newest = text.round.editions.filter(is_optimal=optimal).last()
    if newest is None:
        return []
    published = _published(newest, text)
    is_new_edition = bool(published) and published != _wordings(text)
    return [] if is_new_edition else effects_of_naming(newest.translation, _authors(text))


def _why_not_optimal(text: RoundText, creators: set[int]) -> str:
    if lacking_independent_drafts(RoundText.objects.filter(pk=text.pk)):
        return (
            "By their kinds and authors under Texts, no two of its drafts are the own work of "
            "different people. Correct that if it is wrong, or publish the text as not optimal."
        )
    if not has_converged(text, creators):
        return (
            "It has not converged: every creator must have signed this version, "
            "with no proposal or thread open."
        )
    return ""


def publish(text: RoundText, actor: Actor, version: int, optimal: bool = True) -> Translation:
    """The caller says whether they mean an optimal text, so that a late change cannot decide it."""
    with acting(text.round, actor) as action:
        check_open(text)
        if version != text.version:
            raise Conflict(
                f"The text has changed meanwhile, and is now version {text.version}. Nothing was published."
            )
        why_not_optimal = _why_not_optimal(text, action.creators)
        if optimal and why_not_optimal:
            raise Conflict(why_not_optimal)
        if not optimal and not why_not_optimal:
            raise Conflict("It has converged meanwhile, and can be published as optimal.")
        translation = _store(text, optimal)
        add_authors(translation, _authors(text), actor.coordinator)
        text.stage = Stage.PUBLISHED
        text.is_optimal = optimal
        text.creators_at_publication = len(action.creators)
        text.save()
        action.log(
            "published" if optimal else "published-not-optimal",
            text,
            translation=translation,
            note=fingerprint(text),
        )
        data_changed.send(Project, project=text.round.project)
        return translation


def reopen(text: RoundText, actor: Actor) -> None:
    """The published translation stays as it is, with its ratings."""
    with acting(text.round, actor) as action:
        text.refresh_from_db()
        if text.stage != Stage.PUBLISHED:
            raise Conflict("The text is open already.")
        text.stage = Stage.EDITING if text.version else Stage.DISCUSSION
        text.is_optimal = None
        if text.version:
            text.version += 1
            text.pass_number += 1
        text.save()
        action.log("reopened", text)
        advance(action, text)
