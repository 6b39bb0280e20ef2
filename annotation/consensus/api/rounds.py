"""Whole rounds in the REST API: opening one, its board, its panel and a member's inbox."""

from typing import Any, TypedDict

from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import by_name
from annotation.common.api_safeguards import Effects, deletion, documented_deletion, undone_if
from annotation.common.api_schema import documented, page_of
from annotation.common.cleaning import clean_text
from annotation.common.errors import Refused
from annotation.consensus.actions import documents, rounds
from annotation.consensus.actions.existing_drafts import effects_of_drafts
from annotation.consensus.actions.machine_output import show_machine_output
from annotation.consensus.actions.panels import change_panel, effects_of_seating, let_advisers_rate
from annotation.consensus.actor import Actor
from annotation.consensus.api.bodies import (
    Abandonment,
    AdvisersChoice,
    MachineOutput,
    NewRound,
    PanelChange,
    RoundDocuments,
)
from annotation.consensus.models import RoundText
from annotation.consensus.reading.board import Board, board_of
from annotation.consensus.reading.inbox import inbox
from annotation.consensus.reading.viewers import Viewer, viewer_of
from annotation.projects.access import ANALYSTS, COORDINATORS, MEMBERS, TRANSLATORS
from annotation.projects.api_access import ProjectView
from annotation.projects.models import Project


class RoundJson(TypedDict):
    id: int
    name: str
    shows_names: bool


class ChangedBoard(Board, Effects):
    pass


class WaitingText(TypedDict):
    round: int
    round_name: str
    text: int
    document: str
    stage: str
    ending: str
    tasks: list[str]


def _plan(project: Project, body: NewRound) -> rounds.RoundPlan:
    member_called = by_name(project.members.all(), "member", "pseudonym")
    translation_called = by_name(project.translations.all(), "translation")
    chosen = list(project.documents.all())
    if body.documents is not None:
        document_called = by_name(chosen, "document")
        chosen = [document_called(name) for name in body.documents]
    return rounds.RoundPlan(
        name=body.name,
        documents=chosen,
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

    @documented("List the rounds", name="rounds_list", paged=RoundJson)
    def get(self, request: Request, **_: Any) -> Response:
        return self.page(self.access.project.rounds.values("id", "name", "shows_names"))

    @documented("Open a round", NewRound, answer=ChangedBoard, status=201)
    def post(self, request: Request, **_: Any) -> Response:
        project = self.access.project
        body = self.body(NewRound)
        plan = _plan(project, body)
        effects = effects_of_drafts(plan.drafts)
        with undone_if(body.dry_run):
            round = rounds.open_round(project, plan, Actor(coordinator=self.access.actor))
            board = board_of(viewer_of(self.access, round.pk))
        return Response({**board, "effects": effects}, 200 if body.dry_run else 201)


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
    writers = COORDINATORS

    @documented("A round's documents, panel and progress", answer=Board)
    def get(self, request: Request, **_: Any) -> Response:
        return Response(board_of(self.viewer))

    @documented_deletion("Delete a round in which no one has worked")
    def delete(self, request: Request, **_: Any) -> Response:
        round = self.viewer.round
        effect = f"Deletes the round {round.name}."
        return deletion(request, lambda: rounds.delete_untouched(round, self.access.actor), effect)


class PanelView(RoundView):
    roles = writers = COORDINATORS

    @documented("Change the panel", PanelChange, answer=ChangedBoard)
    def post(self, request: Request, **_: Any) -> Response:
        viewer = self.viewer
        body = self.body(PanelChange)
        member_called = by_name(self.access.project.members.all(), "member", "pseudonym")
        changes = {member_called(pseudonym): part for pseudonym, part in body.panel.items()}
        effects = effects_of_seating(viewer.round, changes)
        with undone_if(body.dry_run):
            change_panel(viewer.round, viewer.as_coordinator(), changes, clean_text(body.reason))
            return Response({**board_of(self.viewer), "effects": effects})


class AdvisersView(RoundView):
    roles = writers = COORDINATORS

    @documented("Say whether advisers may be handed the round's text to rate", AdvisersChoice, answer=Board)
    def post(self, request: Request, **_: Any) -> Response:
        viewer = self.viewer
        let_advisers_rate(viewer.round, viewer.as_coordinator(), may_rate=self.body(AdvisersChoice).may_rate)
        return Response(board_of(self.viewer))


class DocumentsView(RoundView):
    roles = writers = COORDINATORS

    @documented("Add documents to a round, or drop some", RoundDocuments, answer=Board)
    def post(self, request: Request, **_: Any) -> Response:
        viewer = self.viewer
        body = self.body(RoundDocuments)
        if not body.add and not body.drop:
            raise Refused("Name a document to add or to drop.")
        document_called = by_name(self.access.project.documents.all(), "document")
        actor = viewer.as_coordinator()
        with undone_if(body.dry_run):
            if body.drop:
                documents.drop_documents(
                    viewer.round, actor, list(map(document_called, body.drop)), body.reason
                )
            if body.add:
                documents.add_documents(viewer.round, actor, list(map(document_called, body.add)))
            return Response(board_of(self.viewer))


class AbandonView(RoundView):
    roles = writers = COORDINATORS

    @documented("Abandon a round, and keep its record", Abandonment, answer=Board)
    def post(self, request: Request, **_: Any) -> Response:
        viewer = self.viewer
        body = self.body(Abandonment)
        with undone_if(body.dry_run):
            documents.abandon(viewer.round, viewer.as_coordinator(), body.reason)
            return Response(board_of(self.viewer))


class MachineView(RoundView):
    roles = writers = COORDINATORS

    @documented("Show the panel a machine's output", MachineOutput, answer=Board)
    def post(self, request: Request, **_: Any) -> Response:
        viewer = self.viewer
        translation_called = by_name(self.access.project.translations.all(), "translation")
        body = self.body(MachineOutput)
        with undone_if(body.dry_run):
            show_machine_output(viewer.round, viewer.as_coordinator(), translation_called(body.translation))
            return Response(board_of(self.viewer))


class InboxView(ProjectView):
    roles = TRANSLATORS

    @documented("What waits for you", answer=page_of(WaitingText))
    def get(self, request: Request, **_: Any) -> Response:
        rows = [
            {
                "round": progress.text.round_id,
                "round_name": progress.text.round.name,
                "text": progress.text.pk,
                "document": progress.text.document.name,
                "stage": progress.text.stage,
                "ending": progress.text.ending,
                "tasks": tasks,
            }
            for progress, tasks in inbox(self.access.rater)
        ]
        return Response({"results": rows, "next": None})
