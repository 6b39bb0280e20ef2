"""Who is looking at a round, and what they may be told of who is who."""

from dataclasses import dataclass
from functools import cached_property

from django.http import Http404
from django.shortcuts import get_object_or_404

from annotation.common.errors import Forbidden
from annotation.consensus.actor import Actor
from annotation.consensus.models import PanelRole, Round, RoundText, Seat
from annotation.projects.access import Access
from annotation.projects.models import Member, Translation


@dataclass
class Viewer:
    access: Access
    round: Round

    @cached_property
    def seats(self) -> list[Seat]:
        return list(self.round.seats.select_related("member"))

    @cached_property
    def part(self) -> str:
        member = self.access.translator
        if member is None or self.is_borrowing_a_link:
            return PanelRole.NONE
        return next((seat.part for seat in self.seats if seat.member_id == member.pk), PanelRole.NONE)

    @property
    def is_borrowing_a_link(self) -> bool:
        """A coordinator who has opened someone's link stays a coordinator, except in the sample project."""
        access = self.access
        if not access.coordinates or access.translator is None or access.project.is_sample:
            return False
        return access.user is None or access.translator.user_id != access.user.pk

    @property
    def member(self) -> Member | None:
        """None unless the viewer is on the panel."""
        return None if self.part == PanelRole.NONE else self.access.translator

    @property
    def panellist(self) -> Member:
        """`member`, for what only the panel may do."""
        if self.member is None:
            if self.is_borrowing_a_link:
                raise Forbidden(
                    "You are signed in as a coordinator, and so cannot act through someone's link."
                )
            raise Forbidden("Only the panel can do that. A coordinator cannot act for anyone.")
        return self.member

    def as_panellist(self, key: str = "") -> Actor:
        return Actor(self.panellist, key=key)

    def as_coordinator(self, key: str = "") -> Actor:
        if not self.access.coordinates:
            raise Forbidden("Only a coordinator can do that.")
        return Actor(coordinator=self.access.actor, key=key)

    @cached_property
    def pseudonyms(self) -> dict[int, str]:
        return {seat.member_id: seat.member.pseudonym for seat in self.seats}

    @cached_property
    def names(self) -> dict[int, str]:
        sees_names = self.access.coordinates or (self.round.shows_names and self.member is not None)
        return {seat.member_id: seat.member.name for seat in self.seats} if sees_names else self.pseudonyms

    def coordinator_name(self, name: str) -> str:
        return name if name and self.access.coordinates else "A coordinator"

    def translation_name(self, translation: Translation | None) -> str:
        """Empty for those who may be asked to rate it blind."""
        return translation.name if translation and self.access.analyses else ""

    def text(self, text_id: int) -> RoundText:
        return get_object_or_404(self.round.texts.select_related("document"), pk=text_id)


def viewer_of(access: Access, round_id: int) -> Viewer:
    """Coordinators and researchers see every round; translators only those that they sit on."""
    viewer = Viewer(access, get_object_or_404(access.project.rounds, pk=round_id))
    if not access.analyses and viewer.member is None:
        raise Http404
    return viewer
