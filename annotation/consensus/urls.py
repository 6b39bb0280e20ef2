from django.urls import path

from annotation.consensus.views import coordinator, panel

TEXT = "rounds/<int:round_id>/texts/<int:text_id>/"

project_urls = [
    path("rounds/", coordinator.list_rounds, name="rounds"),
    path("rounds/new/", coordinator.new_round, name="new-round"),
    path("rounds/digest/", panel.digest, name="digest"),
    path("rounds/<int:round_id>/", coordinator.board, name="round"),
    path("rounds/<int:round_id>/panel/", coordinator.panel, name="round-panel"),
    path("rounds/<int:round_id>/documents/", coordinator.change_documents, name="round-documents"),
    path("rounds/<int:round_id>/advisers/", coordinator.advisers, name="round-advisers"),
    path("rounds/<int:round_id>/abandon/", coordinator.abandon, name="abandon-round"),
    path("rounds/<int:round_id>/machine/", coordinator.show_machine, name="round-machine"),
    path("rounds/<int:round_id>/delete/", coordinator.delete_round, name="delete-round"),
    path(TEXT, panel.text, name="round-text"),
    path(f"{TEXT}draft/", panel.draft, name="draft"),
    path(f"{TEXT}record/", panel.record, name="round-record"),
    path(f"{TEXT}text.txt", panel.download_text, name="round-plain-text"),
    path(f"{TEXT}publish/", coordinator.publish, name="publish"),
]
