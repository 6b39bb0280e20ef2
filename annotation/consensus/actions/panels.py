"""Who may sit on a panel, and changing it."""

from collections.abc import Mapping

from django.db.models import F

from annotation.common.errors import Conflict, Refused
from annotation.consensus.actions.acting import acting
from annotation.consensus.actions.adoption import advance
from annotation.consensus.actions.owed_drafts import settle_drafts
from annotation.consensus.actor import Actor
from annotation.consensus.models import Fate, PanelRole, Round, Signature, Stance
from annotation.consensus.reading.working_text import OPEN_STAGES
from annotation.projects.models import Member, Role
from annotation.projects.texts.authors import effects_of_naming


def check_panel(panel: Mapping[Member, PanelRole]) -> list[Member]:
    """Returns the panel's creators."""
    creators = [member for member, part in panel.items() if part == PanelRole.CREATOR]
    if len(creators) < 2:
        raise Refused("A panel needs at least two creators.")
    for member, part in panel.items():
        if part != PanelRole.NONE and Role.TRANSLATOR not in member.roles:
            raise Refused(f"{member.name} needs the translator's role to sit on a panel.")
    return creators


def _take_away_say(round: Round, member_ids: set[int]) -> None:
    Signature.objects.filter(
        member__in=member_ids, version=F("text__version"), text__round=round, text__stage__in=OPEN_STAGES
    ).delete()
    Stance.objects.filter(
        member__in=member_ids, proposal__text__round=round, proposal__fate=Fate.OPEN
    ).delete()


def change_panel(round: Round, actor: Actor, changes: Mapping[Member, PanelRole], reason: str = "") -> None:
    """Those who stop being creators lose their say in what is still open.

    Newcomers take over the drafts that are owed, and must sign like the rest.
    """
    with acting(round, actor) as action:
        before = {seat.member: PanelRole(seat.part) for seat in round.seats.select_related("member")}
        changes = {
            member: part for member, part in changes.items() if before.get(member, PanelRole.NONE) != part
        }
        if not changes:
            raise Conflict("That is the panel as it stands.")
        creators = {member.pk for member in check_panel(before | changes)}
        leaving = action.creators - creators
        if leaving and not reason:
            raise Refused(
                "Give the reason for taking a creator off. The panel sees it, and it stands in the record."
            )
        newcomers = creators - action.creators
        action.creators = creators
        for member, part in changes.items():
            round.seats.update_or_create(member=member, defaults={"part": part})
            action.log(f"seated-{part}", subject=member, note=reason)
        _take_away_say(round, leaving)
        texts = list(round.texts.select_related("document"))
        settle_drafts(action, texts, newcomers)
        for text in texts:
            advance(action, text)


def effects_of_seating(round: Round, changes: Mapping[Member, PanelRole]) -> list[str]:
    """What the round's next publication would do to the ratings of those who become creators."""
    seated = set(round.seats.filter(part=PanelRole.CREATOR).values_list("member", flat=True))
    newcomers = [
        member for member, part in changes.items() if part == PanelRole.CREATOR and member.pk not in seated
    ]
    newest = {
        edition.is_optimal: edition.translation for edition in round.editions.select_related("translation")
    }
    effects = []
    for translation in newest.values():
        if of_translation := effects_of_naming(translation, newcomers):
            effects.append(
                f"A new creator becomes an author of {translation.name} when the round next adds to it."
            )
            effects += of_translation
    return effects


def let_advisers_rate(round: Round, actor: Actor, *, may_rate: bool) -> None:
    """Bears on what is handed out from now on."""
    with acting(round, actor) as action:
        if Round.objects.filter(pk=round.pk, advisers_may_rate=not may_rate).update(
            advisers_may_rate=may_rate
        ):
            action.log("advisers-may-rate" if may_rate else "advisers-may-not-rate")
