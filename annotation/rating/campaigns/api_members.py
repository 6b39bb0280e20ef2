"""One member's work in the REST API: taking it back, reassigning it, and deleting it with them."""

from typing import Annotated, Any, TypedDict

from django.db.models import QuerySet
from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import by_name
from annotation.common.api_bodies import Body, DryRun, Ids, Name
from annotation.common.api_safeguards import documented_deletion, undone_if
from annotation.common.api_schema import documented
from annotation.common.errors import Refused
from annotation.common.phrasing import listed
from annotation.projects.members import lock_out
from annotation.projects.members.api import MemberView, OneMemberView
from annotation.projects.members.finding import translators
from annotation.projects.models import Member
from annotation.rating.campaigns.api_assignments import deletion_of_work
from annotation.rating.campaigns.deleting import remove_member
from annotation.rating.campaigns.reassigning import reassign
from annotation.rating.campaigns.taking_back import take_back
from annotation.rating.models import Assignment


class TakingBack(Body):
    assignments: Annotated[
        Ids | None, Field(description="These, even if begun. By default all that are unstarted.")
    ] = None
    dry_run: DryRun = False


class Reassignment(Body):
    to: Annotated[Name, Field(description="The pseudonym of the translator who takes over.")]
    assignments: Annotated[Ids | None, Field(description="By default all that are open.")] = None
    dry_run: DryRun = False


class TakenBackJson(TypedDict):
    # The unstarted ones are removed, and the begun ones are kept as withdrawn.
    removed: int
    withdrawn: int


class ReassignedJson(TypedDict):
    moved: int
    # Because the successor wrote the texts, or has them already.
    stayed: int


def _chosen_work(member: Member, ids: list[int]) -> QuerySet[Assignment]:
    if others := sorted(set(ids) - set(member.assignments.values_list("pk", flat=True))):
        raise Refused(f"{member.pseudonym} has no assignment with the id {listed(map(str, others))}.")
    return member.assignments.filter(pk__in=ids)


class RemovableMemberView(OneMemberView):
    @documented_deletion("Remove a member with all their work", is_confirmed=True)
    def delete(self, request: Request, **_: Any) -> Response:
        member = self.member()
        lock_out.check_may_remove(self.access, member)
        return deletion_of_work(
            request,
            member.label,
            member.assignments.all(),
            lambda confirmed: remove_member(member, confirmed, self.access.actor),
            leaving=member,
        )


class TakeBackView(MemberView):
    @documented("Take work away from a member. Their time stays paid", TakingBack, answer=TakenBackJson)
    def post(self, request: Request, **_: Any) -> Response:
        member = self.member()
        body = self.body(TakingBack)
        keys = None
        if body.assignments:
            keys = list(_chosen_work(member, body.assignments).values_list("key", flat=True))
        with undone_if(body.dry_run):
            return Response(take_back(member, self.access.actor, keys=keys)._asdict())


class ReassignView(MemberView):
    @documented(
        "Give a member's open work to another, who starts afresh", Reassignment, answer=ReassignedJson
    )
    def post(self, request: Request, **_: Any) -> Response:
        member = self.member()
        body = self.body(Reassignment)
        others = [translator for translator in translators(self.access.project) if translator != member]
        successor = by_name(others, "other translator", "pseudonym")(body.to)
        work = _chosen_work(member, body.assignments) if body.assignments else member.assignments.all()
        with undone_if(body.dry_run):
            return Response(reassign(work, successor, self.access.actor)._asdict())


MEMBER = "members/<int:member_id>/"

project_urls = [
    path(MEMBER, RemovableMemberView.as_view(), name="api-member"),
    path(f"{MEMBER}take-back/", TakeBackView.as_view(), name="api-take-back"),
    path(f"{MEMBER}reassign/", ReassignView.as_view(), name="api-reassign"),
]
