"""Reading a round text, and saving a draft or a desk, in the REST API."""

from typing import Any, TypedDict

from django.http import HttpResponse
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import query_number
from annotation.common.api_schema import Number, documented
from annotation.consensus.actions import drafting
from annotation.consensus.actions.desks import DeskSheet
from annotation.consensus.actions.sheets import save_changes
from annotation.consensus.api.rounds import RoundView
from annotation.consensus.reading.record import Record, record_of
from annotation.consensus.reading.state import text_state
from annotation.consensus.reading.state_json import TextState, UnchangedState
from annotation.consensus.reading.working_text import plain_text, wordings_of, working_text
from annotation.projects.access import TRANSLATORS
from annotation.projects.save_protocol import Answer, SaveBatch, SheetState, read_batch, sheet_state


class StateView(RoundView):
    @documented(
        "A text with its drafts, proposals, threads and signatures",
        answer=TextState | UnchangedState,
        query={"since": Number("Only what changed after this revision.")},
    )
    def get(self, request: Request, **_: Any) -> Response:
        viewer, text = self.viewer_and_text()
        return Response(text_state(viewer, text, query_number(request, "since")))


class RecordView(RoundView):
    @documented(
        "A text's record: the three conditions, its history and its provenance",
        answer=Record,
        query={"publication": Number("Its number, by default the latest. 0 is the text as it is now.")},
    )
    def get(self, request: Request, **_: Any) -> Response:
        viewer, text = self.viewer_and_text()
        return Response(record_of(viewer, text, query_number(request, "publication")))


class PlainTextView(RoundView):
    @documented("The working text, a line per segment", media_type="text/plain")
    def get(self, request: Request, **kwargs: Any) -> HttpResponse:
        _, text = self.viewer_and_text()
        return HttpResponse(
            plain_text(wordings_of(working_text(text)), text.positions), "text/plain; charset=utf-8"
        )


class SavedJson(TypedDict):
    answers: list[Answer]


def sheet_view(sheet_class: type[drafting.DraftSheet | DeskSheet], what: str) -> Any:
    class SheetView(RoundView):
        roles = writers = TRANSLATORS

        @documented(f"Read {what}", answer=SheetState)
        def get(self, request: Request, **_: Any) -> Response:
            viewer, text = self.viewer_and_text()
            return Response(sheet_state(sheet_class(text, viewer.panellist)))

        @documented(f"Change {what}, by the save protocol", SaveBatch, answer=SavedJson)
        def post(self, request: Request, **_: Any) -> Response:
            viewer, text = self.viewer_and_text()
            panellist = viewer.panellist
            batch = read_batch(self.content())
            return Response({"answers": save_changes(sheet_class, text, panellist, batch)})

    return SheetView.as_view()
