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
    wording: str
    reason: str
    fate: str
    backers: list[str | None]
    objections: list[ObjectionState]
    # The ids of the source's terms whose agreed translation the wording lacks.
    departs_from: list[int]


class SegmentState(TypedDict):
    position: int
    source: str
    # In the order of the text's `drafts`.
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


class ViewerState(TypedDict):
    id: str | None
    part: str
    last_signed: int | None


class SeatState(TypedDict):
    id: str
    name: str
    part: str
    signed: bool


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
