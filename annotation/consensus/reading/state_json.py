"""The shape of the JSON that state.py builds. Members appear in it by pseudonym."""

from typing import TypedDict

from annotation.consensus.reading.history import Notice


class CommentState(TypedDict):
    id: int
    by: str | None
    at: str
    body: str


class ThreadState(TypedDict):
    id: int
    position: int | None
    # None unless it is on several segments. It is listed with each of them.
    last_position: int | None
    quote: str
    resolved: bool
    opener: str | None
    comments: list[CommentState]


class ObjectionState(TypedDict):
    by: str | None
    reason: str


class ProposalState(TypedDict):
    id: int
    by: str | None
    position: int
    wording: str
    # The wordings of the next segments, if it covers several. It is listed with each of them.
    following: list[str]
    reason: str
    fate: str
    backers: list[str | None]
    objections: list[ObjectionState]
    # The ids of the source's terms whose agreed translation the wording lacks.
    departs_from: list[int]


class SegmentState(TypedDict):
    position: int
    source: str
    # In the order of the text's `drafts`. Here and below, an empty wording is joined to the one before.
    drafts: list[str | None]
    difference: float | None
    # The working text, and the id of the proposal that it came from.
    text: str | None
    adopted: int | None
    # The wording that the viewer last signed, if it has changed since.
    as_last_signed: str | None
    terms: list[int]
    departs_from: list[int]
    proposals: list[ProposalState]
    threads: list[ThreadState]
    task: str


class DecisionState(TypedDict):
    step: int | None
    description: str
    positions: list[int]
    can_be_undone: bool


class ViewerState(TypedDict):
    id: str | None
    part: str
    last_signed: int | None
    # "owed", "handed-in", or empty for someone who has no draft.
    draft: str
    # The positions that `agree-identical` would act on.
    identical: list[int]
    # The latest, and each earlier one that can still be undone. Newest first.
    decisions: list[DecisionState]


class SeatState(TypedDict):
    id: str
    name: str
    # For a published text, as it was then.
    part: str
    signed: bool
    owes_draft: bool


class DraftHeading(TypedDict):
    label: str
    by: str | None
    is_machine: bool
    translation: str


class TermState(TypedDict):
    id: int
    source: str
    target: str


class UnchangedState(TypedDict):
    """All that is sent to a caller who has the latest revision."""

    revision: int | None
    halted: str


# Written as a call, since `pass` is a keyword.
TextState = TypedDict(
    "TextState",
    {
        "revision": int | None,
        "halted": str,
        "document": str,
        "stage": str,
        "stage_label": str,
        "optimal": bool | None,
        "version": int,
        "pass": int,
        "me": ViewerState,
        "panel": list[SeatState],
        "notices": list[Notice],
        "drafts": list[DraftHeading],
        "terms": list[TermState],
        # Those on the whole document.
        "threads": list[ThreadState],
        "segments": list[SegmentState],
    },
)
