"""Resetting a member's password in the REST API."""

from typing import Any, TypedDict

from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api_bodies import MayBeDryRun
from annotation.common.api_safeguards import undone_if
from annotation.common.api_schema import documented
from annotation.common.site_address import site_address
from annotation.projects.accounts.password_reset import reset_account
from annotation.projects.members.api import MemberView


class ResetLinkJson(TypedDict):
    # None in a dry run.
    link: str | None


class PasswordResetView(MemberView):
    @documented(
        "End a member's password in all their projects, and get a link that sets a new one",
        MayBeDryRun,
        answer=ResetLinkJson,
        status=201,
    )
    def post(self, request: Request, **_: Any) -> Response:
        member = self.member()
        body = self.body(MayBeDryRun)
        with undone_if(body.dry_run):
            link = reset_account(member, self.access.user, site_address(request._request))
        if body.dry_run:
            return Response(ResetLinkJson(link=None))
        return Response(ResetLinkJson(link=link), 201)
