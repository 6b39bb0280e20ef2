"""Whole rounds in the REST API: opening one, its board, its panel and a member's inbox."""

from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import by_name, documented
from annotation.common.cleaning import clean_text
from annotation.consensus.actions import rounds
from annotation.consensus.actions.existing_drafts import effects_of_drafts
from annotation.consensus.actions.machine_output import show_machine_output
from annotation.consensus.actions.panels import change_panel
from annotation.consensus.actor import Actor
from annotation.consensus.api.bodies import MachineOutput, NewRound, PanelChange
from annotation.consensus.models import RoundText
from annotation.consensus.reading.board import board_of
from annotation.consensus.reading.inbox import inbox
from annotation.consensus.reading.viewers import Viewer, viewer_of
from annotation.projects.access import ANALYSTS, COORDINATORS, MEMBERS, TRANSLATORS
from annotation.projects.api_access import ProjectView
from annotation.projects.models import Project


def _plan(project: Project, body: NewRound) -> rounds.RoundPlan:
    member_called = by_name(project.members.all(), "member", "pseudonym")
    translation_called = by_name(project.translations.all(), "translation")
    documents = list(project.documents.all())
    if body.documents is not None:
        document_called = by_name(documents, "document")
        documents = [document_called(name) for name in body.documents]
    return rounds.RoundPlan(
        name=body.name,
        documents=documents,
        panel={member_called(pseudonym): part for pseudonym, part in body.panel.items()},
        drafts={
            translation_called(name): member_called(author) if author else None
            for name, author in body.drafts.items()
        },
        are_independent=body.are_independent,
        shows_names=body.shows_names,
    )


class RoundsView(ProjectView):
    roles = ANALYSTS
    writers = COORDINATORS

    @documented("List the rounds", name="rounds_list", paged=True)
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(self.access.project.rounds.values("id", "name", "shows_names"))

    @documented("Open a round", NewRound, status=201)
    def post(self, request: Request, **_: Any) -> Response:
        project = self.access.project
        plan = _plan(project, self.body(NewRound))
        effects = effects_of_drafts(plan.drafts)
        round = rounds.open_round(project, plan, Actor(coordinator=self.access.actor))
        return Response({**board_of(viewer_of(self.access, round.pk)), "effects": effects}, 201)


class RoundView(ProjectView):
    roles = writers = MEMBERS

    @property
    def viewer(self) -> Viewer:
        return viewer_of(self.access, self.kwargs["round_id"])

    def viewer_and_text(self) -> tuple[Viewer, RoundText]:
        viewer = self.viewer
        return viewer, viewer.text(self.kwargs["text_id"])


class BoardView(RoundView):
    roles = ANALYSTS

    @documented("A round's documents, panel and progress")
    def get(self, request: Request, **_: Any) -> Response:
        return Response(board_of(self.viewer))


class PanelView(RoundView):
    roles = writers = COORDINATORS

    @documented("Change the panel", PanelChange)
    def post(self, request: Request, **_: Any) -> Response:
        viewer = self.viewer
        body = self.body(PanelChange)
        member_called = by_name(self.access.project.members.all(), "member", "pseudonym")
        changes = {member_called(pseudonym): part for pseudonym, part in body.panel.items()}
        change_panel(viewer.round, viewer.as_coordinator(), changes, clean_text(body.reason))
        return Response(board_of(self.viewer))


class MachineView(RoundView):
    roles = writers = COORDINATORS

    @documented("Show the panel a machine's output", MachineOutput)
    def post(self, request: Request, **_: Any) -> Response:
        viewer = self.viewer
        translation_called = by_name(self.access.project.translations.all(), "translation")
        translation = translation_called(self.body(MachineOutput).translation)
        show_machine_output(viewer.round, viewer.as_coordinator(), translation)
        return Response({})


class InboxView(ProjectView):
    roles = TRANSLATORS

    @documented("What waits for you")
    def get(self, request: Request, **_: Any) -> Response:
        rows = [
            {
                "round": progress.text.round_id,
                "text": progress.text.pk,
                "document": progress.text.document.name,
                "stage": progress.text.stage,
                "tasks": tasks,
            }
            for progress, tasks in inbox(self.access.rater)
        ]
        return Response({"results": rows})
