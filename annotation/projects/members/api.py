"""Members in the REST API."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.shortcuts import get_object_or_404
from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api_bodies import Body, Confirmation, DryRun, MayBeDryRun, Name, Rate
from annotation.common.api_safeguards import (
    Effects,
    check_confirmed,
    deletion,
    documented_deletion,
    undone_if,
)
from annotation.common.api_schema import documented
from annotation.common.errors import Refused
from annotation.common.mail import Delivery
from annotation.common.site_address import link_address, site_address
from annotation.projects.access import ANALYSTS, COORDINATORS
from annotation.projects.api_access import ProjectView
from annotation.projects.members import anonymising, inviting, lock_out
from annotation.projects.members.changing import change_member
from annotation.projects.members.inviting import Person
from annotation.projects.members.leaving_out import set_left_out
from annotation.projects.members.links import issue_link
from annotation.projects.members.mentions import Mention, find_mentions
from annotation.projects.members.removing_accounts import reset_password, revoke_access
from annotation.projects.members.roster import read_roster
from annotation.projects.members.standing import standing_of
from annotation.projects.models import Member, PayUnit, Role

ExpertiseName = Literal["professional", "student", "layman", ""]
Send = Annotated[bool, Field(description="Also e-mail the link, where there is an address.")]
PERSON_FIELDS = ("name", "roles", "expertise", "email", "rate", "pay_unit")


class MemberTerms(Body):
    expertise: ExpertiseName | None = None
    rate: Rate | None = None
    pay_unit: PayUnit = PayUnit.HOUR


class NewMember(MemberTerms):
    name: Name
    roles: Annotated[list[Role], Field(min_length=1)] = [Role.TRANSLATOR]
    email: Name = ""
    send: Send = False


class Roster(MemberTerms):
    """The expertise and the pay are for those whose line gives none."""

    roster: Annotated[str, Field(max_length=200_000, description="One translator a line, or a pasted table.")]
    send: Send = False
    dry_run: DryRun = False


class MemberChange(MemberTerms):
    """What is not given stays as it is."""

    name: Name = ""
    roles: list[Role] = []
    email: Name = ""
    is_left_out: Annotated[bool | None, Field(description="Their ratings are kept, but do not count.")] = None
    reason: Annotated[str, Field(description="Needed to leave someone out. It goes in the audit log.")] = ""
    dry_run: DryRun = False


class NewLink(MayBeDryRun):
    remove_password: Annotated[bool, Field(description="No link signs in as someone who has one.")] = False
    send: Send = False


class Anonymising(Body):
    spellings: Annotated[list[Name], Field(max_length=50, description="Other ways to write the name.")] = []
    erase: Annotated[
        dict[Name, bool], Field(description="By the key of a mention. By default the clear ones are erased.")
    ] = {}
    confirmation: Confirmation = None
    dry_run: DryRun = False


class MemberJson(TypedDict):
    id: int
    pseudonym: str
    roles: list[str]
    expertise: str
    is_left_out: bool
    standing: str
    # Only coordinators get what follows.
    name: NotRequired[str]
    email: NotRequired[str]
    rate: NotRequired[Decimal | None]
    pay_unit: NotRequired[str]
    has_password: NotRequired[bool]


class ChangedMemberJson(MemberJson, Effects):
    pass


class DeliveryJson(TypedDict):
    # Pseudonyms, and for a letter that failed the reason.
    sent: list[str]
    failed: dict[str, str]


class LinkedMemberJson(MemberJson):
    # None in a dry run.
    link: str | None


class NewLinkJson(LinkedMemberJson):
    delivery: DeliveryJson | None


class RosterJson(TypedDict):
    members: list[LinkedMemberJson]
    remarks: list[str]
    delivery: DeliveryJson | None


class MentionJson(TypedDict):
    key: str
    spelling: str
    before: str
    after: str
    places: list[str]
    is_clear: bool
    is_erased: bool


class AnonymisingJson(TypedDict):
    pseudonym: str
    mentions: list[MentionJson]
    confirmation: str


def check_can_send() -> None:
    if not settings.SENDS_EMAIL:
        raise Refused("This server sends no e-mail. Its owner can set that up with EMAIL_URL.")


def delivery_json(delivery: Delivery[Member]) -> DeliveryJson:
    return {
        "sent": [member.pseudonym for member in delivery.sent],
        "failed": {member.pseudonym: reason for member, reason in delivery.failed.items()},
    }


def _person(body: MemberTerms, before: Person) -> Person:
    changes = body.given(*PERSON_FIELDS)
    if "expertise" in changes:
        changes["expertise"] = body.expertise or ""
    if body.rate is not None:
        changes["rate"] = Decimal(f"{body.rate:.4f}")
    try:
        if changes.get("email"):
            validate_email(changes["email"])
    except ValidationError:
        raise Refused("email: That is not an e-mail address.") from None
    return replace(before, **changes)


class MemberView(ProjectView):
    """The base of the views of members."""

    roles: tuple[Role, ...] = COORDINATORS

    def member(self) -> Member:
        return get_object_or_404(self.access.project.members, pk=self.kwargs["member_id"])

    def member_json(self, member: Member) -> MemberJson:
        shown: MemberJson = {
            "id": member.pk,
            "pseudonym": member.pseudonym,
            "roles": member.roles,
            "expertise": member.expertise,
            "is_left_out": member.is_left_out,
            "standing": standing_of(member),
        }
        if self.access.coordinates:
            shown["name"] = member.name
            shown["email"] = member.email
            shown["rate"] = member.rate
            shown["pay_unit"] = member.pay_unit
            shown["has_password"] = member.user_id is not None
        return shown

    def address_of(self, token: str) -> str:
        return link_address(site_address(self.request._request), token)

    def send_links(self, links: Mapping[Member, str]) -> DeliveryJson:
        return delivery_json(inviting.send_links(self.access.project, links, self.access.actor))

    def with_new_link(self, member: Member, token: str, *, send: bool) -> Response:
        link = self.address_of(token)
        delivery = self.send_links({member: link}) if send else None
        answer: NewLinkJson = {**self.member_json(member), "link": link, "delivery": delivery}
        return Response(answer, 201)


class MembersView(MemberView):
    roles = ANALYSTS

    @documented("List the members. Only coordinators get names", paged=MemberJson, name="members_list")
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(self.access.project.members.all(), self.member_json)

    @documented("Invite someone, and get their personal link", NewMember, answer=NewLinkJson, status=201)
    def post(self, request: Request, **_: Any) -> Response:
        body = self.body(NewMember)
        if body.send:
            check_can_send()
        person = _person(body, Person(body.name))
        [(member, token)] = inviting.invite(self.access.project, [person], self.access.actor)
        return self.with_new_link(member, token, send=body.send)


class RosterView(MemberView):
    @documented("Invite a list of translators, all or none", Roster, answer=RosterJson, status=201)
    def post(self, request: Request, **_: Any) -> Response:
        project = self.access.project
        body = self.body(Roster)
        if body.send:
            check_can_send()
        remarks: list[str] = []
        people = read_roster(body.roster, _person(body, Person("")), project.currency, remarks)
        with undone_if(body.dry_run):
            invited = inviting.invite(project, people, self.access.actor)
        links = {} if body.dry_run else {member: self.address_of(token) for member, token in invited}
        answer: RosterJson = {
            "members": [{**self.member_json(member), "link": links.get(member)} for member, _ in invited],
            "remarks": remarks,
            "delivery": self.send_links(links) if body.send and links else None,
        }
        return Response(answer, 200 if body.dry_run else 201)


class OneMemberView(MemberView):
    """rating/campaigns/api_members.py adds DELETE, which takes their work too."""

    roles = ANALYSTS

    @documented("A member", answer=MemberJson)
    def get(self, request: Request, **_: Any) -> Response:
        return Response(self.member_json(self.member()))

    @documented(
        "Change a member, leave their ratings out or count them in", MemberChange, answer=ChangedMemberJson
    )
    def patch(self, request: Request, **_: Any) -> Response:
        member = self.member()
        change = self.body(MemberChange)
        before = Person(**{field: getattr(member, field) for field in PERSON_FIELDS})
        person = _person(change, before)
        lock_out.check_may_set_roles(self.access, member, person.roles)
        effects = []
        with undone_if(change.dry_run):
            if person != before and change_member(member, person, self.access.actor):
                effects.append(f"{member.name} needs a new link for the new role; the old one is revoked.")
            if change.is_left_out is not None:
                set_left_out(member, change.is_left_out, change.reason, self.access.actor)
            return Response({**self.member_json(self.member()), "effects": effects})


class LinkView(MemberView):
    @documented("Give a member a new link, which ends the old one", NewLink, answer=NewLinkJson, status=201)
    def post(self, request: Request, **_: Any) -> Response:
        member = self.member()
        body = self.body(NewLink)
        if body.send:
            check_can_send()
        if body.remove_password:
            lock_out.check_may_remove_password(self.access, member)
        elif member.user_id:
            raise Refused(f"{member.name} has a password, so no link signs in as them. Add remove_password.")
        make_link = reset_password if body.remove_password else issue_link
        with undone_if(body.dry_run):
            token = make_link(member, self.access.actor)
        if body.dry_run:
            return Response({**self.member_json(member), "link": None, "delivery": None})
        return self.with_new_link(member, token, send=body.send)

    @documented_deletion("Shut a member out, whether they came by link or by password. Their work is kept")
    def delete(self, request: Request, **_: Any) -> Response:
        member = self.member()
        lock_out.check_may_revoke(self.access, member)
        effect = f"{member.name} can no longer enter this project. Their work is kept."
        return deletion(request, lambda: revoke_access(member, self.access.actor), effect)


def _mention_json(mention: Mention, choices: Mapping[str, bool]) -> MentionJson:
    return {
        "key": mention.key,
        "spelling": mention.spelling,
        "before": mention.before,
        "after": mention.after,
        "places": mention.places,
        "is_clear": mention.is_clear,
        "is_erased": choices.get(mention.key, mention.is_clear),
    }


class AnonymiseView(MemberView):
    @documented(
        "Erase who a member is, and keep their work. It must be confirmed",
        Anonymising,
        answer=AnonymisingJson,
    )
    def post(self, request: Request, **_: Any) -> Response:
        member = self.member()
        body = self.body(Anonymising)
        lock_out.check_may_anonymise(self.access, member)
        spellings = [spelling.strip() for spelling in body.spellings if spelling.strip()]
        mentions = find_mentions(member, spellings)
        keys = sorted(mention.key for mention in mentions)
        confirmation = hashlib.sha256(repr((member.pk, keys)).encode()).hexdigest()
        if not body.dry_run:
            check_confirmed(body.confirmation, confirmation)
            anonymising.anonymise(member, self.access.actor, body.erase, spellings)
        shown = [_mention_json(mention, body.erase) for mention in mentions]
        return Response(
            AnonymisingJson(pseudonym=member.pseudonym, mentions=shown, confirmation=confirmation)
        )


project_urls = [
    path("members/", MembersView.as_view(), name="api-members"),
    path("members/roster/", RosterView.as_view(), name="api-roster"),
    path("members/<int:member_id>/link/", LinkView.as_view(), name="api-member-link"),
    path("members/<int:member_id>/anonymise/", AnonymiseView.as_view(), name="api-anonymise"),
]
