"""An endpoint for each action on a round text."""

from collections.abc import Callable
from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import documented
from annotation.consensus.actions import drafting, proposals, publishing, threads
from annotation.consensus.actions.signatures import sign, unsign
from annotation.consensus.actions.terms import add_term, remove_term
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
    Resolve,
    TakeDraft,
)
from annotation.consensus.api.rounds import RoundView
from annotation.projects.access import COORDINATORS, TRANSLATORS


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
    "propose": (proposals.propose, Propose, "Propose a text for a segment"),
    "take-draft": (proposals.take_draft, TakeDraft, "Propose or back one draft for a run of segments"),
    "agree-identical": (proposals.agree_identical, Action, "Propose or back what all drafts have in common"),
    "back": (proposals.back, Back, "Back proposals"),
    "object": (proposals.object_to, Objection, "Object to a proposal"),
    "retract": (proposals.retract, OnProposal, "Take back your backing or objection"),
    "sign": (sign, OfVersion, "Sign that you have nothing better"),
    "unsign": (unsign, Action, "Withdraw your signature"),
    "comment": (threads.comment, NewComment, "Open a thread, or add to one"),
    "resolve": (threads.resolve, Resolve, "Resolve a thread"),
    "add-term": (add_term, NewTerm, "Add a term to the round's list"),
    "remove-term": (remove_term, OnTerm, "Remove a term from the round's list"),
    "publish": (publishing.publish, Publish, "Publish the text"),
    "reopen": (publishing.reopen, Action, "Reopen a published text"),
}
