"""Rounds in the REST API. The panel's pages use it too."""

from collections.abc import Callable
from typing import Annotated, Any

from django.http import HttpResponse
from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import by_name, documented, query_number
from annotation.common.api_bodies import Body, Id
from annotation.common.cleaning import clean_text
from annotation.consensus.actions import drafting, publishing, rounds, threads
from annotation.consensus.actions import proposals as deciding
from annotation.consensus.actions.signatures import sign, unsign
from annotation.consensus.actions.terms import add_term, remove_term
from annotation.consensus.actor import Actor
from annotation.consensus.models import PanelRole, RoundText
from annotation.consensus.reading.board import board_of
from annotation.consensus.reading.inbox import inbox
from annotation.consensus.reading.record import plain_text, record_of
from annotation.consensus.reading.state import text_state
from annotation.consensus.reading.viewers import Viewer, viewer_of
from annotation.projects.access import ANALYSTS, COORDINATORS, MEMBERS, TRANSLATORS
from annotation.projects.api_access import ProjectView
from annotation.projects.save_protocol import SaveBatch, read_batch, sheet_state

Ids = Annotated[list[Id], Field(min_length=1, max_length=30_000)]


class Action(Body):
    key: Annotated[
        str, Field(pattern=r"^[0-9A-Za-z_-]{0,64}$", description="Any unique key. A repeat has no effect.")
    ] = ""


class Propose(Action):
    position: Id
    wording: str
    reason: str = ""
    replaces: Annotated[Id | None, Field(description="The segment's `adopted`, as you last saw it.")] = None


class TakeDraft(Action):
    label: str
    positions: Ids


class Back(Action):
    proposals: Ids


class OnProposal(Action):
    proposal: Id


class Objection(OnProposal):
    reason: str


class OfVersion(Action):
    version: Id


class Publish(OfVersion):
    optimal: bool = True


class NewComment(Action):
    body: str
    position: Id | None = None
    quote: str = ""
    thread: Id | None = None


class Resolve(Action):
    thread: Id
    last_comment: Id | None = None


class NewTerm(Action):
    source: str
    target: str


class OnTerm(Action):
    term: Id


class PanelChange(Body):
    panel: Annotated[dict[str, PanelRole], Field(description="Parts by pseudonym.")]
    reason: str = ""


class NewRound(Body):
    name: str
    documents: Annotated[list[str] | None, Field(description="Names. By default all.")] = None
    panel: Annotated[dict[str, PanelRole], Field(description="Parts by pseudonym.")]
    drafts: Annotated[
        dict[str, str | None], Field(description="Translations to start from, each with its creator or null.")
    ] = {}
    are_independent: bool = False
    shows_names: bool = False


class MachineOutput(Body):
    translation: str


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
        plan = rounds.Plan(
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
        rounds.change_panel(viewer.round, viewer.as_coordinator(), changes, clean_text(body.reason))
        return Response(board_of(self.viewer))


class MachineView(RoundView):
    roles = writers = COORDINATORS

    @documented("Show the panel a machine's output", MachineOutput)
    def post(self, request: Request, **_: Any) -> Response:
        viewer = self.viewer
        translation = by_name(self.access.project.translations.all(), "translation")(
            self.body(MachineOutput).translation
        )
        rounds.show_machine_output(viewer.round, viewer.as_coordinator(), translation)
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


class StateView(RoundView):
    @documented(
        "A text with its drafts, proposals, threads and signatures",
        query={"since": "Only what changed after this revision."},
    )
    def get(self, request: Request, **_: Any) -> Response:
        return Response(text_state(*self.load(), query_number(request, "since")))


class RecordView(RoundView):
    @documented("A text's record: the three conditions, its history and its provenance")
    def get(self, request: Request, **_: Any) -> Response:
        return Response(record_of(*self.load()))


class PlainTextView(RoundView):
    @documented("The working text, a line per segment", media_type="text/plain")
    def get(self, request: Request, **_: Any) -> HttpResponse:
        return HttpResponse(plain_text(self.load()[1]), "text/plain; charset=utf-8")


def sheet_view(kind: type[drafting.DraftSheet | drafting.DeskSheet], what: str) -> Any:
    class Sheet(RoundView):
        roles = writers = TRANSLATORS

        @documented(f"Read {what}")
        def get(self, request: Request, **_: Any) -> Response:
            viewer, text = self.load()
            return Response(sheet_state(kind(text, viewer.panellist)))

        @documented(f"Change {what}, by the save protocol", SaveBatch)
        def post(self, request: Request, **_: Any) -> Response:
            viewer, text = self.load()
            return Response(
                {"answers": drafting.save_changes(kind, text, viewer.panellist, read_batch(self.content()))}
            )

    return Sheet.as_view()


def action_view(act: Callable[..., Any], model: type[Action], summary: str) -> Any:
    by_coordinator = act in (publishing.publish, publishing.reopen)
    on_round = act in (add_term, remove_term)

    class Acting(RoundView):
        roles = writers = COORDINATORS if by_coordinator else TRANSLATORS

        @documented(summary, model)
        def post(self, request: Request, **_: Any) -> Response:
            viewer, text = self.load()
            arguments = dict(self.body(model))
            actor = (viewer.as_coordinator if by_coordinator else viewer.as_panellist)(arguments.pop("key"))
            act(viewer.round if on_round else text, actor, **arguments)
            return Response({"stage": text.stage, "version": text.version})

    return Acting.as_view()


ACTIONS: dict[str, tuple[Callable[..., Any], type[Action], str]] = {
    "hand-in": (drafting.hand_in, Action, "Hand in your draft"),
    "propose": (deciding.propose, Propose, "Propose a text for a segment"),
    "take-draft": (deciding.take_draft, TakeDraft, "Propose or back one draft for a run of segments"),
    "agree-identical": (deciding.agree_identical, Action, "Propose or back what all drafts have in common"),
    "back": (deciding.back, Back, "Back proposals"),
    "object": (deciding.object_to, Objection, "Object to a proposal"),
    "retract": (deciding.retract, OnProposal, "Take back your backing or objection"),
    "sign": (sign, OfVersion, "Sign that you have nothing better"),
    "unsign": (unsign, Action, "Withdraw your signature"),
    "comment": (threads.comment, NewComment, "Open a thread, or add to one"),
    "resolve": (threads.resolve, Resolve, "Resolve a thread"),
    "add-term": (add_term, NewTerm, "Add a term to the round's list"),
    "remove-term": (remove_term, OnTerm, "Remove a term from the round's list"),
    "publish": (publishing.publish, Publish, "Publish the text"),
    "reopen": (publishing.reopen, Action, "Reopen a published text"),
}
ROUND = "rounds/<int:round_id>/"
TEXT = f"{ROUND}texts/<int:text_id>/"

project_urls = [
    path("inbox/", InboxView.as_view(), name="api-inbox"),
    path("rounds/", RoundsView.as_view(), name="api-rounds"),
    path(ROUND, BoardView.as_view(), name="api-round"),
    path(f"{ROUND}panel/", PanelView.as_view(), name="api-round-panel"),
    path(f"{ROUND}machine-output/", MachineView.as_view(), name="api-round-machine"),
    path(TEXT, StateView.as_view(), name="api-round-text"),
    path(f"{TEXT}record/", RecordView.as_view(), name="api-round-record"),
    path(f"{TEXT}plain/", PlainTextView.as_view(), name="api-round-plain-text"),
    path(f"{TEXT}draft/", sheet_view(drafting.DraftSheet, "your draft"), name="api-draft"),
    path(f"{TEXT}desk/", sheet_view(drafting.DeskSheet, "what you have typed but not sent"), name="api-desk"),
    *(path(f"{TEXT}{name}/", action_view(*action), name=f"api-{name}") for name, action in ACTIONS.items()),
]
