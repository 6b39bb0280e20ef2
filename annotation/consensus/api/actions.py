"""An endpoint for each action on a round text."""

from collections.abc import Callable
from typing import Any, NamedTuple, NotRequired, TypedDict

from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api_safeguards import undone_if
from annotation.common.api_schema import documented
from annotation.consensus.actions import drafting, proposals, publishing, threads
from annotation.consensus.actions.signatures import sign, unsign
from annotation.consensus.actions.terms import add_term, remove_term
from annotation.consensus.actions.undoing import undo
from annotation.consensus.api.bodies import (
    Action,
    Back,
    NewComment,
    NewTerm,
    Objection,
    OfVersion,
    OnProposal,
    OnTerm,
    Propose,
    Publish,
    Reopening,
    Resolve,
    TakeDraft,
    Undo,
)
from annotation.consensus.api.rounds import RoundView
from annotation.projects.access import COORDINATORS, TRANSLATORS


class ActionEndpoint(NamedTuple):
    # Takes the text, the actor, and the body's fields by name.
    act: Callable[..., object]
    body: type[Action]
    summary: str
    by_coordinator: bool = False
    # Whether `act` takes the round in place of the text.
    on_round: bool = False


class ActedJson(TypedDict):
    stage: str
    version: int
    # Of publishing.
    effects: NotRequired[list[str]]


def action_view(endpoint: ActionEndpoint) -> Any:
    class ActionView(RoundView):
        roles = writers = COORDINATORS if endpoint.by_coordinator else TRANSLATORS

        @documented(endpoint.summary, endpoint.body, answer=ActedJson)
        def post(self, request: Request, **_: Any) -> Response:
            viewer, text = self.viewer_and_text()
            arguments = dict(self.body(endpoint.body))
            key = arguments.pop("key")
            is_dry_run = arguments.pop("dry_run", False)
            actor = viewer.as_coordinator(key) if endpoint.by_coordinator else viewer.as_panellist(key)
            told = {}
            if endpoint.act is publishing.publish:
                told["effects"] = publishing.effects_of_publishing(text, optimal=arguments["optimal"])
            with undone_if(is_dry_run):
                endpoint.act(viewer.round if endpoint.on_round else text, actor, **arguments)
            return Response({"stage": text.stage, "version": text.version, **told})

    return ActionView.as_view()


ACTIONS = {
    "hand-in": ActionEndpoint(drafting.hand_in, Action, "Hand in your draft"),
    "take-draft-back": ActionEndpoint(
        drafting.take_back, Action, "Take your draft back, while the drafts are sealed"
    ),
    "propose": ActionEndpoint(
        proposals.propose, Propose, "Propose a text for a segment, or join or separate several"
    ),
    "take-draft": ActionEndpoint(
        proposals.take_draft, TakeDraft, "Propose or back one draft for a run of segments"
    ),
    "agree-identical": ActionEndpoint(
        proposals.agree_identical, Action, "Propose or back what all drafts have in common"
    ),
    "back": ActionEndpoint(proposals.back, Back, "Back proposals"),
    "object": ActionEndpoint(proposals.object_to, Objection, "Object to a proposal"),
    "retract": ActionEndpoint(proposals.retract, OnProposal, "Take back your backing or objection"),
    "sign": ActionEndpoint(sign, OfVersion, "Sign that you have nothing better"),
    "unsign": ActionEndpoint(unsign, Action, "Withdraw your signature"),
    "comment": ActionEndpoint(threads.comment, NewComment, "Open a thread, or add to one"),
    "resolve": ActionEndpoint(threads.resolve, Resolve, "Resolve a thread"),
    "undo": ActionEndpoint(undo, Undo, "Undo a decision on which no one has built"),
    "add-term": ActionEndpoint(add_term, NewTerm, "Add a term to the round's list", on_round=True),
    "remove-term": ActionEndpoint(remove_term, OnTerm, "Remove a term from the round's list", on_round=True),
    "publish": ActionEndpoint(publishing.publish, Publish, "Publish the text", by_coordinator=True),
    "reopen": ActionEndpoint(publishing.reopen, Reopening, "Reopen a published text", by_coordinator=True),
}
