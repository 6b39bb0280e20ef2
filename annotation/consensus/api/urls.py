"""The addresses of rounds in the REST API. The panel's pages use them too."""

from django.urls import path

from annotation.consensus.actions.desks import DeskSheet
from annotation.consensus.actions.drafting import DraftSheet
from annotation.consensus.api.actions import ACTIONS, action_view
from annotation.consensus.api.rounds import (
    AbandonView,
    AdvisersView,
    BoardView,
    DocumentsView,
    InboxView,
    MachineView,
    PanelView,
    RoundsView,
)
from annotation.consensus.api.texts import PlainTextView, RecordView, StateView, sheet_view

ROUND = "rounds/<int:round_id>/"
TEXT = f"{ROUND}texts/<int:text_id>/"

project_urls = [
    path("inbox/", InboxView.as_view(), name="api-inbox"),
    path("rounds/", RoundsView.as_view(), name="api-rounds"),
    path(ROUND, BoardView.as_view(), name="api-round"),
    path(f"{ROUND}panel/", PanelView.as_view(), name="api-round-panel"),
    path(f"{ROUND}advisers/", AdvisersView.as_view(), name="api-round-advisers"),
    path(f"{ROUND}documents/", DocumentsView.as_view(), name="api-round-documents"),
    path(f"{ROUND}abandon/", AbandonView.as_view(), name="api-abandon-round"),
    path(f"{ROUND}machine-output/", MachineView.as_view(), name="api-round-machine"),
    path(TEXT, StateView.as_view(), name="api-round-text"),
    path(f"{TEXT}record/", RecordView.as_view(), name="api-round-record"),
    path(f"{TEXT}plain/", PlainTextView.as_view(), name="api-round-plain-text"),
    path(f"{TEXT}draft/", sheet_view(DraftSheet, "your draft"), name="api-draft"),
    path(f"{TEXT}desk/", sheet_view(DeskSheet, "what you have typed but not sent"), name="api-desk"),
    *(
        path(f"{TEXT}{name}/", action_view(endpoint), name=f"api-{name}")
        for name, endpoint in ACTIONS.items()
    ),
]
