"""Members in the REST API."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common import site_address
from annotation.common.api import documented
from annotation.common.api_bodies import Body, Name
from annotation.common.errors import Refused
from annotation.projects.api_access import ProjectView
from annotation.projects.members import inviting
from annotation.projects.members.standing import standing_of
from annotation.projects.models import Member, PayUnit, Role


class NewMember(Body):
    name: Name
    roles: Annotated[list[Role], Field(min_length=1)] = [Role.TRANSLATOR]
    expertise: Literal["professional", "student", "layman"] | None = None
    email: Name = ""
    rate: Annotated[float | None, Field(ge=0, lt=10**7)] = None
    pay_unit: PayUnit = PayUnit.HOUR


class MembersView(ProjectView):
    def _member_json(self, member: Member) -> dict[str, object]:
        fields = ["id", "pseudonym", "roles", "expertise", "is_left_out"]
        if self.access.coordinates:
            fields += ["name", "email", "rate", "pay_unit"]
        return {field: getattr(member, field) for field in fields} | {"standing": standing_of(member)}

    @documented("List the members. Only coordinators get names", paged=True)
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(self.access.project.members.all(), self._member_json)

    @documented("Invite someone, and get their personal link", NewMember, status=201)
    def post(self, request: Request, **_: Any) -> Response:
        body = self.body(NewMember)
        try:
            if body.email:
                validate_email(body.email)
        except ValidationError:
            raise Refused("email: That is not an e-mail address.") from None
        rate = None if body.rate is None else Decimal(f"{body.rate:.4f}")
        person = inviting.Person(body.name, body.roles, body.expertise or "", body.email, rate, body.pay_unit)
        [(member, token)] = inviting.invite(self.access.project, [person], self.access.actor)
        site = site_address.site_address(request._request)
        return Response({**self._member_json(member), "link": site_address.link_address(site, token)}, 201)
