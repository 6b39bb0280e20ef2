"""Open links in the REST API. Those who joined are in the table `participants`."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, TypedDict

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from django.urls import path
from pydantic import AwareDatetime, Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import by_name
from annotation.common.api_bodies import Body, MayBeDryRun, Name, NoOptions, Rate
from annotation.common.api_safeguards import deletion, documented_deletion, undone_if
from annotation.common.api_schema import documented
from annotation.common.errors import Refused
from annotation.common.site_address import open_link_address, site_address
from annotation.projects.access import COORDINATORS
from annotation.projects.api_access import ProjectView
from annotation.projects.members.api import MemberJson, MemberView
from annotation.projects.models import PayUnit
from annotation.rating.models import JOINS_PER_NETWORK, OpenLink, Participant
from annotation.rating.open_links import participation, saved_links
from annotation.rating.open_links.joining import why_closed


class OpenLinkChanges(Body):
    """What is not given stays as it is."""

    name: Name = ""
    places: int = 0
    expires_at: AwareDatetime | None = None
    passages: int | None = None
    consent: str = ""
    questions: Annotated[str, Field(description="One a line, with any choices after bars.")] = ""
    needs_id: bool = False
    practice_percent: int | None = None
    failed_checks_to_stop: int | None = None
    completion_code: str = ""
    stop_code: str = ""
    return_address: str = ""
    expertise: Literal["professional", "student", "layman", ""] = ""
    rate: Rate | None = None
    pay_unit: PayUnit = PayUnit.HOUR
    joins_per_network: int = JOINS_PER_NETWORK


class NewOpenLink(OpenLinkChanges):
    """The campaign is given by name, and must have a pool."""

    campaign: Name
    name: Name
    places: int
    expires_at: AwareDatetime


class OpenLinkJson(TypedDict):
    id: int
    campaign: str
    name: str
    places: int
    expires_at: datetime
    passages: int | None
    consent: str
    questions: str
    needs_id: bool
    practice_percent: int | None
    failed_checks_to_stop: int | None
    completion_code: str
    stop_code: str
    return_address: str
    expertise: str
    rate: Decimal | None
    pay_unit: str
    joins_per_network: int
    joined: int
    finished: int
    stopped: int
    why_closed: str | None


class AddressedLinkJson(OpenLinkJson):
    link: str


def _set_terms(link: OpenLink, body: OpenLinkChanges) -> None:
    for name in body.model_fields_set.intersection(saved_links.TERMS):
        setattr(link, name, getattr(body, name))
    if link.rate is not None:
        link.rate = Decimal(f"{link.rate:.4f}")
    try:
        link.clean_fields(exclude=["token_hash"])
    except ValidationError as error:
        name, faults = next(iter(error.message_dict.items()))
        raise Refused(f"{name}: {faults[0]}") from None


def _link_json(link: Any) -> dict[str, object]:
    """`link` is one of `counted_links`."""
    fields = ("id", *saved_links.TERMS, "joined", "finished", "stopped")
    return {name: getattr(link, name) for name in fields} | {
        "campaign": link.campaign.name,
        "why_closed": why_closed(link) or None,
    }


class OpenLinkApiView(ProjectView):
    roles = COORDINATORS

    def link(self, link_id: int) -> OpenLink:
        return get_object_or_404(saved_links.counted_links(self.access.project), pk=link_id)

    def with_address(self, link_id: int, token: str) -> Response:
        address = open_link_address(site_address(self.request._request), token)
        return Response(_link_json(self.link(link_id)) | {"link": address}, 201)


class OpenLinksView(OpenLinkApiView):
    @documented("List the open links", paged=OpenLinkJson, name="open_links_list")
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(saved_links.counted_links(self.access.project), _link_json)

    @documented(
        "Make an open link. Its address is given only this once",
        NewOpenLink,
        answer=AddressedLinkJson,
        status=201,
    )
    def post(self, request: Request, **_: Any) -> Response:
        body = self.body(NewOpenLink)
        link = OpenLink(campaign=by_name(self.access.project.campaigns.all(), "campaign")(body.campaign))
        _set_terms(link, body)
        token = saved_links.create_link(link, self.access.actor)
        return self.with_address(link.pk, token)


class OpenLinkView(OpenLinkApiView):
    @documented("An open link", answer=OpenLinkJson)
    def get(self, request: Request, link_id: int, **_: Any) -> Response:
        return Response(_link_json(self.link(link_id)))

    @documented("Change an open link", OpenLinkChanges, answer=OpenLinkJson)
    def patch(self, request: Request, link_id: int, **_: Any) -> Response:
        link = self.link(link_id)
        _set_terms(link, self.body(OpenLinkChanges))
        saved_links.change_link(link, self.access.actor)
        return Response(_link_json(link))

    @documented_deletion("Delete an open link by which no one has joined")
    def delete(self, request: Request, link_id: int, **_: Any) -> Response:
        link = self.link(link_id)
        effect = f"Deletes the open link {link.name}."
        return deletion(request, lambda: saved_links.delete_link(link, self.access.actor), effect)


class AddressView(OpenLinkApiView):
    @documented(
        "Give an open link a new address, which ends the old one",
        MayBeDryRun,
        answer=AddressedLinkJson,
        other_answers={200: OpenLinkJson},
        status=201,
    )
    def post(self, request: Request, link_id: int, **_: Any) -> Response:
        link = self.link(link_id)
        body = self.body(MayBeDryRun)
        with undone_if(body.dry_run):
            token = saved_links.renew_address(link, self.access.actor)
        return Response(_link_json(link)) if body.dry_run else self.with_address(link_id, token)

    @documented_deletion("Revoke an open link. Those who have joined go on")
    def delete(self, request: Request, link_id: int, **_: Any) -> Response:
        link = self.link(link_id)
        effect = f"The address of {link.name} no longer works. Those who have joined can go on."
        return deletion(request, lambda: saved_links.revoke_link(link, self.access.actor), effect)


class ExcuseView(MemberView):
    @documented("Let a participant go on whom practice or checks have stopped", answer=MemberJson)
    def post(self, request: Request, **_: Any) -> Response:
        participant = get_object_or_404(Participant, member=self.member())
        self.body(NoOptions)
        participation.excuse(participant, self.access.actor)
        return Response(self.member_json(self.member()))


project_urls = [
    path("open-links/", OpenLinksView.as_view(), name="api-open-links"),
    path("open-links/<int:link_id>/", OpenLinkView.as_view(), name="api-open-link"),
    path("open-links/<int:link_id>/address/", AddressView.as_view(), name="api-open-link-address"),
    path("members/<int:member_id>/excuse/", ExcuseView.as_view(), name="api-excuse"),
]
