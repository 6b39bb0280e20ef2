"""Whole rounds in the REST API: opening one, its board, its panel and a member's inbox."""

from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import by_name, documented
from annotation.common.cleaning import clean_text
from annotation.consensus.actions import rounds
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


class RoundsView(ProjectView):
    roles, writers = ANALYSTS, COORDINATORS

    @documented("List the rounds", name="rounds_list", paged=True)
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(self.access.project.rounds.values("id", "name", "shows_names"))

    @documented("Open a round", NewRound, status=201)
    def post(self, request: Request, **_: Any) -> Response:
        body, project = self.body(NewRound), self.access.project
        member = by_name(project.members.all(), "member", "pseudonym")
        translation, document = (
            by_name(project.translations.all(), "translation"),
            by_name(project.documents.all(), "document"),
        )
        plan = rounds.RoundPlan(
            body.name,
            list(project.documents.all() if body.documents is None else map(document, body.documents)),
            {member(name): part for name, part in body.panel.items()},
            {translation(name): member(author) if author else None for name, author in body.drafts.items()},
            body.are_independent,
            body.shows_names,
        )
        round = rounds.open_round(project, plan, Actor(coordinator=self.access.actor))
        return Response(board_of(viewer_of(self.access, round.pk)), 201)


class RoundView(ProjectView):
    roles = writers = MEMBERS

    @property
    def viewer(self) -> Viewer:
        return viewer_of(self.access, self.kwargs["round_id"])

    def load(self) -> tuple[Viewer, RoundText]:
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
        viewer, body = self.viewer, self.body(PanelChange)
        member = by_name(self.access.project.members.all(), "member", "pseudonym")
        changes = {member(name): part for name, part in body.panel.items()}
        change_panel(viewer.round, viewer.as_coordinator(), changes, clean_text(body.reason))
        return Response(board_of(self.viewer))


class MachineView(RoundView):
    roles = writers = COORDINATORS

    @documented("Show the panel a machine's output", MachineOutput)
    def post(self, request: Request, **_: Any) -> Response:
        viewer = self.viewer
        translation = by_name(self.access.project.translations.all(), "translation")(
            self.body(MachineOutput).translation
        )
        show_machine_output(viewer.round, viewer.as_coordinator(), translation)
        return Response({})


class InboxView(ProjectView):
    roles = TRANSLATORS

    @documented("What waits for you")
    def get(self, request: Request, **_: Any) -> Response:
        rows = [
            {
                "round": each.text.round_id,
                "text": each.text.pk,
                "document": each.text.document.name,
                "stage": each.text.stage,
                "tasks": tasks,
            }
            for each, tasks in inbox(self.access.rater)
        ]
        return Response({"results": rows})
