"""Assignments in the REST API."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, TypedDict

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import query_names
from annotation.common.api_bodies import MayBeDryRun
from annotation.common.api_safeguards import deletion, documented_deletion, undone_if
from annotation.common.api_schema import Several, documented
from annotation.common.site_address import site_address
from annotation.projects.access import COORDINATORS
from annotation.projects.api_access import ProjectView
from annotation.projects.members.api import DeliveryJson, check_can_send, delivery_json
from annotation.projects.models import Member, Project
from annotation.rating.campaigns import reminders, reopening
from annotation.rating.campaigns.api_previews import PreviewJson, carry_out, preview_json, preview_of
from annotation.rating.campaigns.deleting import count_work, delete_assignment, describe_work
from annotation.rating.campaigns.work_requests import WorkRequest, requested
from annotation.rating.models import Assignment

FILTERS = {
    "rater": Several("By pseudonym."),
    "document": Several("By name."),
    "campaign": Several("By name."),
    "status": Several("assigned, started, submitted or withdrawn."),
}
LOOKUPS = {
    "rater": "member__pseudonym",
    "document": "document__name",
    "campaign": "campaign__name",
    "status": "status",
}


class AssignmentJson(TypedDict):
    id: int
    campaign: str | None
    protocol: str
    rater: str
    document: str
    first_segment: int
    last_segment: int
    status: str
    is_lapsed: bool
    minutes: float | None
    active_seconds: float | None
    submitted_at: datetime | None
    purpose: str
    columns: list[str]


class ResubmittedJson(AssignmentJson):
    # Corrected texts that have not been rated again.
    unrated: int


class RemindersJson(TypedDict):
    # By pseudonym, how many documents each has left.
    left: dict[str, int]
    delivery: DeliveryJson | None


def _assignments(project: Project) -> QuerySet[Assignment]:
    assignments = Assignment.objects.of(project).select_related("member", "document", "exercise", "campaign")
    return assignments.prefetch_related("columns__translation")


def _assignment_json(assignment: Assignment) -> AssignmentJson:
    return {
        "id": assignment.pk,
        "campaign": assignment.campaign.name if assignment.campaign else None,
        "protocol": assignment.protocol,
        "rater": assignment.member.pseudonym,
        "document": assignment.document.name,
        "first_segment": assignment.first_segment,
        "last_segment": assignment.last_segment,
        "status": assignment.status,
        "is_lapsed": assignment.is_lapsed,
        "minutes": assignment.minutes,
        "active_seconds": assignment.active_seconds,
        "submitted_at": assignment.submitted_at,
        "purpose": assignment.exercise.purpose if assignment.exercise else "rating",
        "columns": [column.translation.name for column in assignment.columns.all()],
    }


def deletion_of_work(
    request: Request,
    what: str,
    assignments: QuerySet[Assignment],
    delete: Callable[[str], None],
    leaving: Member | None = None,
) -> Response:
    """The confirmation says what would go, and only that is deleted."""
    counts = str(count_work(assignments, leaving))
    return deletion(request, lambda: delete(counts), f"Deletes {what}: {counts}.", confirmation=counts)


class AssignmentsView(ProjectView):
    @documented("List the assignments", paged=AssignmentJson, query=FILTERS, name="assignments_list")
    def get(self, request: Request, **_: Any) -> Response:
        assignments = _assignments(self.access.project)
        for parameter, lookup in LOOKUPS.items():
            if names := query_names(request, parameter):
                assignments = assignments.filter(**{f"{lookup}__in": names})
        return self.page(assignments, _assignment_json)

    @documented(
        "Save a design and hand it out or open its pool, all at once",
        WorkRequest,
        answer=PreviewJson,
        status=201,
    )
    def post(self, request: Request, **_: Any) -> Response:
        body = self.body(WorkRequest)
        campaign, design = requested(self.access.project, body)
        if body.dry_run:
            return Response(preview_json(preview_of(campaign, design)))
        return carry_out(campaign, design, self.access.actor)


class AssignmentView(ProjectView):
    def assignment(self) -> Assignment:
        return get_object_or_404(_assignments(self.access.project), pk=self.kwargs["assignment_id"])


class OneAssignmentView(AssignmentView):
    @documented("An assignment", answer=AssignmentJson)
    def get(self, request: Request, **_: Any) -> Response:
        return Response(_assignment_json(self.assignment()))

    @documented_deletion("Delete an assignment with its ratings and its paid time", is_confirmed=True)
    def delete(self, request: Request, **_: Any) -> Response:
        assignment = self.assignment()
        return deletion_of_work(
            request,
            describe_work(assignment),
            Assignment.objects.filter(pk=assignment.pk),
            lambda confirmed: delete_assignment(assignment, confirmed, self.access.actor),
        )


class ReopenView(AssignmentView):
    roles = COORDINATORS

    @documented(
        "Let the rater go on. It counts once it is submitted again", MayBeDryRun, answer=AssignmentJson
    )
    def post(self, request: Request, **_: Any) -> Response:
        assignment = self.assignment()
        with undone_if(self.body(MayBeDryRun).dry_run):
            reopening.reopen(assignment, self.access.actor)
            return Response(_assignment_json(self.assignment()))


class UndoReopeningView(AssignmentView):
    roles = COORDINATORS

    @documented("Let reopened work count again, as it now stands", MayBeDryRun, answer=ResubmittedJson)
    def post(self, request: Request, **_: Any) -> Response:
        assignment = self.assignment()
        with undone_if(self.body(MayBeDryRun).dry_run):
            unrated = reopening.undo_reopening(assignment, self.access.actor)
            return Response({**_assignment_json(self.assignment()), "unrated": unrated})


class RemindersView(ProjectView):
    roles = COORDINATORS

    @documented("E-mail everyone who has work left", MayBeDryRun, answer=RemindersJson)
    def post(self, request: Request, **_: Any) -> Response:
        project = self.access.project
        body = self.body(MayBeDryRun)
        check_can_send()
        left = {member.pseudonym: count for member, count in reminders.people_to_remind(project).items()}
        if body.dry_run:
            return Response(RemindersJson(left=left, delivery=None))
        delivery = reminders.remind(project, site_address(request._request), self.access.actor)
        return Response(RemindersJson(left=left, delivery=delivery_json(delivery)))


ASSIGNMENT = "assignments/<int:assignment_id>/"

project_urls = [
    path("assignments/", AssignmentsView.as_view(), name="api-assignments"),
    path(ASSIGNMENT, OneAssignmentView.as_view(), name="api-assignment"),
    path(f"{ASSIGNMENT}reopen/", ReopenView.as_view(), name="api-reopen-assignment"),
    path(f"{ASSIGNMENT}undo-reopening/", UndoReopeningView.as_view(), name="api-undo-reopening"),
    path("reminders/", RemindersView.as_view(), name="api-reminders"),
]
