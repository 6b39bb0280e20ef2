"""Where someone may have typed a person's name. A test holds every column of text to this list."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import Q

Rewrite = Callable[[str], str]


def _rewrite_all(value: Any, rewrite: Rewrite) -> Any:
    """A text, or every text among the values of some JSON."""
    if isinstance(value, str):
        return rewrite(value)
    if isinstance(value, list):
        return [_rewrite_all(item, rewrite) for item in value]
    if isinstance(value, dict):
        return {key: _rewrite_all(item, rewrite) for key, item in value.items()}
    return value


def _rewrite_notes(spans_json: Any, rewrite: Rewrite) -> Any:
    """A grid's error spans are a JSON list in a text. It is written anew only if a note changes."""
    spans = json.loads(spans_json or "[]")
    rewritten = [span | {"note": rewrite(span["note"])} if span.get("note") else span for span in spans]
    return (
        spans_json if rewritten == spans else json.dumps(rewritten, ensure_ascii=False, separators=(",", ":"))
    )


@dataclass(frozen=True)
class Place:
    # What the coordinator is told that it is.
    label: str
    # By its label, since most are in apps above this one.
    model: str
    column: str
    # Only its writer may read it, so it is erased unseen.
    is_private: bool = False
    has_spans: bool = False

    def candidates(self) -> Q:
        """Spares reading the rows that are empty."""
        return Q(**{f"{self.column}__contains": "note"}) if self.has_spans else ~Q(**{self.column: ""})

    def rewritten(self, value: Any, rewrite: Rewrite) -> Any:
        return _rewrite_notes(value, rewrite) if self.has_spans else _rewrite_all(value, rewrite)


@dataclass(frozen=True)
class JsonPlace(Place):
    def candidates(self) -> Q:
        return ~Q(**{self.column: {}})


@dataclass(frozen=True)
class SavedField(Place):
    """Every value that a sheet's fields have had, where their keys begin with `prefix`."""

    model: str = "projects.Save"
    column: str = "changes"
    prefix: str = ""

    def candidates(self) -> Q:
        return Q(changes__icontains=f'"{self.prefix}')

    def rewritten(self, value: Any, rewrite: Rewrite) -> Any:
        changes = []
        for change in value:
            if change.get("field", "").startswith(self.prefix):
                old = super().rewritten(change["old"], rewrite)
                new = super().rewritten(change["new"], rewrite)
                change = change | {"old": old, "new": new}
            changes.append(change)
        return changes


AUDIT_LOG = Place("Audit log", "projects.Event", "text")
# Sources, translations, post-edits and drafts are not here: they are what is studied, and are never altered.
PLACES = [
    AUDIT_LOG,
    Place("Project’s name", "projects.Project", "name"),
    Place("Guidelines", "projects.Project", "guidelines"),
    Place("Document’s name", "projects.Document", "name"),
    JsonPlace("Document’s former name", "projects.Document", "former_names"),
    JsonPlace("Note on a document", "projects.Document", "notes"),
    JsonPlace("Note on a segment", "projects.Segment", "notes"),
    Place("Translation’s name", "projects.Translation", "name"),
    Place("Name of imported scores", "projects.JudgementSet", "name"),
    Place("Note on an error", "projects.ErrorSpan", "note"),
    Place("Campaign’s name", "rating.Campaign", "name"),
    Place("Campaign’s guidelines", "rating.Campaign", "guidelines"),
    Place("Note on an error", "rating.SegmentRating", "spans", has_spans=True),
    Place("Note on an error", "rating.OutdatedRating", "spans", has_spans=True),
    Place("Note on an error", "rating.Expectation", "spans", has_spans=True),
    SavedField("Save history of a note", prefix="spans/", has_spans=True),
    Place("Rater’s comment", "rating.Comment", "text"),
    SavedField("Save history of a comment", prefix="comment/"),
    Place("Feedback on an exercise", "rating.Expectation", "feedback"),
    Place("Open link’s name", "rating.OpenLink", "name"),
    Place("Consent text", "rating.OpenLink", "consent"),
    Place("Consent text", "rating.Participant", "consent"),
    Place("Questions of an open link", "rating.OpenLink", "questions"),
    JsonPlace("Participant’s answer", "rating.Participant", "answers"),
    Place("Round’s name", "consensus.Round", "name"),
    Place("Reason for a proposal", "consensus.Proposal", "reason"),
    Place("Reason for an objection", "consensus.Stance", "reason"),
    Place("Thread or history of a round", "consensus.HistoryEntry", "note"),
    JsonPlace("Typed in a round, not sent", "consensus.Desk", "unsent", is_private=True),
    SavedField("Typed in a round, not sent", prefix="unsent/", is_private=True),
    Place("Message of a failed job", "jobs.Job", "error"),
    Place("File name", "exchange.Upload", "name"),
    Place("File name", "exchange.UploadedFile", "name"),
    Place("File name", "scoring.UploadedTable", "name"),
]
