"""A working text becoming a translation of the project."""

from itertools import count

from annotation.common.errors import Conflict
from annotation.common.sameness import name_key
from annotation.consensus.actions.acting import acting, check_open
from annotation.consensus.actions.adoption import advance
from annotation.consensus.actor import Actor
from annotation.consensus.models import Edition, PanelRole, Round, RoundText, Stage
from annotation.consensus.reading.working_text import fingerprint, has_converged, working_text
from annotation.projects.models import NOT_OPTIMAL, Kind, Member, Project, TranslatedSegment, Translation
from annotation.projects.signals import data_changed
from annotation.projects.texts.translations import add_authors


def _new_edition(round: Round, is_optimal: bool, earlier: Edition | None, text: RoundText) -> Translation:
    """It carries on the other documents of the one before, so that the newest is always the fullest."""
    taken = set(map(name_key, round.project.translations.values_list("name", flat=True)))
    numbers = count(round.editions.filter(is_optimal=is_optimal).count() + 1)
    names = (
        f"{round.name}{f' v{number}' * (number > 1)}{NOT_OPTIMAL * (not is_optimal)}" for number in numbers
    )
    translation = round.project.translations.create(
        name=next(name for name in names if name_key(name) not in taken),
        kind=Kind.ORT if is_optimal else Kind.UNCONVERGED,
        is_published=True,
        edited_from=earlier.translation if earlier else None,
    )
    round.editions.create(translation=translation, is_optimal=is_optimal)
    if earlier:
        translation.authors.set(earlier.translation.authors.all())
        carried = earlier.translation.texts.exclude(segment__document=text.document_id).values_list(
            "segment", "text"
        )
        copies = (
            TranslatedSegment(translation=translation, segment_id=key, text=wording)
            for key, wording in carried
        )
        TranslatedSegment.objects.bulk_create(copies, 2000)
    return translation


def _store(text: RoundText, is_optimal: bool) -> Translation:
    segments = dict(text.document.segments.values_list("position", "pk"))
    wordings = {segments[position]: wording for position, (_, wording) in working_text(text).items()}
    if not wordings:
        raise Conflict("No segment has been agreed yet, so there is nothing to publish.")
    newest = text.round.editions.filter(is_optimal=is_optimal).last()
    stored = (
        dict(
            newest.translation.texts.filter(segment__document=text.document_id).values_list("segment", "text")
        )
        if newest
        else {}
    )
    if newest and stored == wordings:
        return newest.translation
    translation = (
        newest.translation if newest and not stored else _new_edition(text.round, is_optimal, newest, text)
    )
    TranslatedSegment.objects.bulk_create(
        TranslatedSegment(translation=translation, segment_id=key, text=wording)
        for key, wording in wordings.items()
    )
    return translation


def publish(text: RoundText, actor: Actor, version: int, optimal: bool = True) -> Translation:
    """The caller says which they mean, so that a late change never turns one kind into the other."""
    with acting(text.round, actor) as current:
        check_open(text)
        if version != text.version:
            raise Conflict(
                f"The text has changed meanwhile, and is now version {text.version}. Nothing was published."
            )
        if optimal != has_converged(text, current.creators):
            raise Conflict(
                "It has not converged: every creator must have signed this version, "
                "with no proposal or thread open."
                if optimal
                else "It has converged meanwhile, and can be published as optimal."
            )
        translation = _store(text, optimal)
        # Former creators too: they have had a hand in it, and must not rate it blind.
        seated = text.round.history.filter(action=f"seated-{PanelRole.CREATOR}").values("subject")
        add_authors(translation, list(Member.objects.filter(pk__in=seated)))
        text.stage, text.is_optimal = Stage.PUBLISHED, optimal
        text.creators_at_publication = len(current.creators)
        text.save()
        current.log(
            "published" if optimal else "published-not-optimal",
            text,
            translation=translation,
            note=fingerprint(text),
        )
        data_changed.send(Project, project=text.round.project)
        return translation


def reopen(text: RoundText, actor: Actor) -> None:
    """The published translation stays as it is, with its ratings."""
    with acting(text.round, actor) as current:
        text.refresh_from_db()
        if text.stage != Stage.PUBLISHED:
            raise Conflict("The text is open already.")
        text.stage, text.is_optimal = Stage.EDITING if text.version else Stage.DISCUSSION, None
        if text.version:
            text.version, text.pass_number = text.version + 1, text.pass_number + 1
        text.save()
        current.log("reopened", text)
        advance(current, text)
