"""All that a page or a script is told about a text, whole or only what has changed."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import Max, Q, QuerySet

from annotation.common.joins import as_one
from annotation.common.words import words_of
from annotation.consensus.joins import Run, positions_between, prose_at
from annotation.consensus.models import (
    PUBLICATIONS,
    SIGNINGS,
    Draft,
    Fate,
    HistoryEntry,
    PanelRole,
    RoundText,
    Stage,
    Stance,
)
from annotation.consensus.reading import history
from annotation.consensus.reading.identical_drafts import identical_runs
from annotation.consensus.reading.progress import task_in_segment
from annotation.consensus.reading.sealed_drafts import DraftOrOutput, drafts_of, machine_outputs_of
from annotation.consensus.reading.state_json import (
    DecisionState,
    DraftHeading,
    ProposalState,
    SeatState,
    SegmentState,
    TextState,
    ThreadState,
    UnchangedState,
    ViewerState,
)
from annotation.consensus.reading.steps import decisions_of
from annotation.consensus.reading.term_matching import Phrase
from annotation.consensus.reading.viewers import Viewer
from annotation.consensus.reading.working_text import OPEN_STAGES, signers, wordings_of, working_text

# After any other action that names no segment, every segment may read differently.
LEAVING_SEGMENTS_ALONE = ("commented", "resolved", "signature-voided", "pass", "converged", "handed-in")


class _StanceRow(NamedTuple):
    member_id: int
    backs: bool
    reason: str


class _ProposalRow(NamedTuple):
    id: int
    author_id: int
    run: Run
    reason: str
    fate: str
    stances: list[_StanceRow]


class _StateReader:
    """Reads the segments at some positions, or with None all of them."""

    def __init__(self, viewer: Viewer, text: RoundText, positions: set[int] | None) -> None:
        self.viewer = viewer
        self.text = text
        self.pseudonyms = viewer.pseudonyms
        self.positions = set(text.positions) if positions is None else positions
        segments = text.document.segments.filter(position__lte=text.length)
        self.sources = dict(segments.values_list("position", "source"))
        self.working = working_text(text)
        self._term_ids: dict[int, list[int]] = {}
        self.drafts = [*drafts_of(text), *machine_outputs_of(text)]
        self.terms = list(viewer.round.terms.all())
        self.source_phrases = {term.pk: Phrase(term.source) for term in self.terms}
        self.target_phrases = {term.pk: Phrase(term.target) for term in self.terms}
        # Nothing is discussed while the drafts are sealed.
        is_sealed = text.stage == Stage.DRAFTING
        self.threads = defaultdict(list) if is_sealed else self._threads_by_position()
        self.proposals = defaultdict(list) if is_sealed else self._proposals_by_position()
        # From the history, since a signature that is withdrawn still marks how far its signer has read.
        signings = text.history.filter(action__in=SIGNINGS, member=viewer.member.pk if viewer.member else 0)
        self.signed_version: int | None = signings.aggregate(last=Max("version"))["last"]

    def _near_positions(self) -> Q:
        """The threads and entries that may concern the positions or the whole document."""
        if len(self.positions) == self.text.length:
            return Q()
        return Q(position__in=self.positions) | Q(position=None) | ~Q(last_position=None)

    def _threads_by_position(self) -> dict[int | None, list[ThreadState]]:
        by_id: dict[int | None, ThreadState] = {}
        by_position: dict[int | None, list[ThreadState]] = defaultdict(list)
        threads = self.text.threads.filter(self._near_positions()).values_list(
            "pk", "position", "last_position", "quote", "is_resolved", "opener"
        )
        for thread_id, position, last_position, quote, is_resolved, opener_id in threads:
            by_id[thread_id] = {
                "id": thread_id,
                "position": position,
                "last_position": last_position,
                "quote": quote,
                "resolved": is_resolved,
                "opener": self.pseudonyms.get(opener_id),
                "comments": [],
            }
            for covered in positions_between(position, last_position) or [None]:
                by_position[covered].append(by_id[thread_id])
        entries = self.text.history.filter(self._near_positions(), action="commented")
        comments = entries.values_list("pk", "thread", "member", "at", "note")
        for entry_id, thread_id, member_id, written_at, body in comments:
            if thread_id in by_id:
                by_id[thread_id]["comments"].append(
                    {
                        "id": entry_id,
                        "by": self.pseudonyms.get(member_id),
                        "at": written_at.isoformat(),
                        "body": body,
                    }
                )
        return by_position

    def _proposals_by_position(self) -> dict[int, list[_ProposalRow]]:
        proposals = self.text.proposals.all()
        if len(self.positions) < self.text.length:
            proposals = proposals.filter(Q(position__in=self.positions) | ~Q(following=[]))
        stances = Stance.objects.filter(proposal__in=proposals).order_by("id")
        stances_by_proposal = defaultdict(list)
        for proposal_id, member_id, backs, reason in stances.values_list(
            "proposal", "member", "backs", "reason"
        ):
            stances_by_proposal[proposal_id].append(_StanceRow(member_id, backs, reason))
        by_position = defaultdict(list)
        rows = proposals.values_list("pk", "position", "author", "wording", "following", "reason", "fate")
        for proposal_id, position, author_id, wording, following, reason, fate in rows:
            run = Run(position, (wording, *following))
            proposal = _ProposalRow(
                proposal_id, author_id, run, reason, fate, stances_by_proposal[proposal_id]
            )
            for covered in run.positions:
                by_position[covered].append(proposal)
        return by_position

    def _terms_at(self, position: int) -> list[int]:
        if position not in self._term_ids:
            words = words_of(self.sources[position].casefold()) if self.terms else []
            phrases = self.source_phrases.items()
            self._term_ids[position] = [term_id for term_id, phrase in phrases if phrase.is_in(words)]
        return self._term_ids[position]

    def _departures(self, term_ids: list[int], wording: str | None) -> list[int]:
        """Those of the terms whose agreed translation the wording lacks."""
        if not term_ids or not wording:
            return []
        words = words_of(wording.casefold())
        return [term_id for term_id in term_ids if not self.target_phrases[term_id].is_in(words)]

    def _proposal(self, proposal: _ProposalRow) -> ProposalState:
        run = proposal.run
        term_ids = sorted({term_id for position in run.positions for term_id in self._terms_at(position)})
        return {
            "id": proposal.id,
            "by": self.pseudonyms.get(proposal.author_id),
            "position": run.position,
            "wording": run.wordings[0],
            "following": list(run.wordings[1:]),
            "reason": proposal.reason,
            "fate": proposal.fate,
            "backers": [self.pseudonyms.get(stance.member_id) for stance in proposal.stances if stance.backs],
            "objections": [
                {"by": self.pseudonyms.get(stance.member_id), "reason": stance.reason}
                for stance in proposal.stances
                if not stance.backs
            ],
            "departs_from": self._departures(term_ids, as_one(run.wordings)),
        }

    @property
    def _is_open(self) -> bool:
        return self.text.stage in OPEN_STAGES and not self.text.ending

    def _task(self, is_agreed: bool, proposals: list[_ProposalRow]) -> str:
        member = self.viewer.member
        if member is None or self.viewer.part != PanelRole.CREATOR or not self._is_open:
            return ""
        undecided = []
        for proposal in proposals:
            if proposal.fate == Fate.OPEN:
                undecided.append({stance.member_id: stance.backs for stance in proposal.stances})
        return task_in_segment(member.pk, is_agreed, undecided)

    def segments(self) -> list[SegmentState]:
        text = self.text
        proposals = self.proposals
        working = self.working
        wordings = wordings_of(working)
        signed = working_text(text, self.signed_version) if self.signed_version else working
        segments: list[SegmentState] = []
        for position in sorted(self.positions):
            adopted = working.get(position)
            wording = adopted.wording if adopted else None
            as_signed = signed[position].wording if position in signed else None
            term_ids = self._terms_at(position)
            prose = prose_at(wordings, range(position, position + 1))
            segments.append(
                {
                    "position": position,
                    "source": self.sources[position],
                    "drafts": [draft.wordings.get(position) for draft in self.drafts],
                    "difference": text.differences[position - 1] if text.differences else None,
                    "text": wording,
                    "adopted": adopted.proposal_id if adopted else None,
                    "as_last_signed": as_signed if as_signed != wording else None,
                    "terms": term_ids,
                    "departs_from": self._departures(term_ids, prose),
                    "proposals": [self._proposal(proposal) for proposal in proposals[position]],
                    "threads": self.threads[position],
                    "task": self._task(adopted is not None, proposals[position]),
                }
            )
        return segments

    def _identical(self, member_id: int) -> list[int]:
        if self.viewer.part != PanelRole.CREATOR or not self._is_open or self.text.version:
            return []
        drafts = [shown for shown in self.drafts if shown.draft]
        runs = identical_runs(self.text, member_id, drafts, self.working)
        return [position for run in runs for position in run.positions]

    def _decisions(self, member_id: int) -> list[DecisionState]:
        steps = decisions_of(self.text, member_id) if self._is_open else []
        return [
            {
                "step": step.number,
                "description": step.description,
                "positions": sorted(step.positions),
                "can_be_undone": not step.is_built_on,
            }
            for step in steps
            if step is steps[0] or not step.is_built_on
        ]

    def me(self, drafts: Mapping[int | None, Draft]) -> ViewerState:
        member = self.viewer.member
        draft_status = ""
        if member and member.pk in drafts:
            draft_status = "handed-in" if drafts[member.pk].handed_in_at else "owed"
        return {
            "id": member.pseudonym if member else None,
            "part": self.viewer.part,
            "last_signed": self.signed_version,
            "draft": draft_status,
            "identical": self._identical(member.pk) if member else [],
            "decisions": self._decisions(member.pk) if member else [],
        }

    def draft_heading(self, shown: DraftOrOutput) -> DraftHeading:
        return {
            "label": shown.label,
            "by": self.pseudonyms.get(shown.draft.author_id or 0) if shown.draft else None,
            "is_machine": shown.draft is None,
            "translation": self.viewer.translation_name(shown.translation),
        }


def _parts(viewer: Viewer, text: RoundText) -> dict[int, str]:
    """By member id. A published text keeps the panel that it had."""
    if text.stage != Stage.PUBLISHED:
        return {seat.member_id: seat.part for seat in viewer.seats}
    publication = text.history.filter(action__in=PUBLICATIONS).latest("pk")
    seatings = viewer.round.history.filter(action__startswith="seated-", pk__lt=publication.pk)
    return {
        member_id: action.removeprefix("seated-")
        for member_id, action in seatings.values_list("subject", "action")
    }


def _panel(viewer: Viewer, text: RoundText, drafts: Mapping[int | None, Draft]) -> list[SeatState]:
    parts = _parts(viewer, text)
    signed = signers(text)
    owing = {author_id for author_id, draft in drafts.items() if not draft.handed_in_at}
    return [
        {
            "id": seat.member.pseudonym,
            "name": viewer.names[seat.member_id],
            "part": parts.get(seat.member_id, PanelRole.NONE),
            "signed": seat.member_id in signed,
            "owes_draft": text.stage == Stage.DRAFTING
            and seat.part == PanelRole.CREATOR
            and seat.member_id in owing,
        }
        for seat in viewer.seats
    ]


def _changed_positions(entries: QuerySet[HistoryEntry], since: int) -> set[int] | None:
    """None if any segment may have changed."""
    news = set(entries.filter(pk__gt=since).values_list("position", "last_position", "action"))
    if all(first or action in LEAVING_SEGMENTS_ALONE for first, _, action in news):
        return {position for first, last, _ in news for position in positions_between(first, last)}
    return None


def _halted(viewer: Viewer, text: RoundText) -> str:
    return viewer.access.project.halted or text.why_ended


def text_state(viewer: Viewer, text: RoundText, since: int | None = None) -> TextState | UnchangedState:
    """With `since`, a revision that the caller has, only the segments that changed after it are sent."""
    # The revision is read first, so that whatever happens during the reading is sent again next time.
    entries = viewer.round.history.filter(Q(text=text) | Q(text=None))
    revision = entries.aggregate(last=Max("pk"))["last"]
    if since == revision:
        return {"revision": revision, "halted": _halted(viewer, text)}
    positions = None if since is None else _changed_positions(entries, since)
    text.refresh_from_db(fields=["stage", "ending", "version", "pass_number", "is_optimal", "differences"])
    reader = _StateReader(viewer, text, positions)
    drafts = {draft.author_id: draft for draft in text.drafts.filter(is_passed_on=False)}
    return {
        "revision": revision,
        "halted": _halted(viewer, text),
        "document": text.document.name,
        "stage": text.stage,
        "stage_label": text.stage_label,
        "optimal": text.is_optimal,
        "version": text.version,
        "pass": text.pass_number,
        "me": reader.me(drafts),
        "panel": _panel(viewer, text, drafts),
        "notices": history.notices(viewer, text),
        "drafts": [reader.draft_heading(draft) for draft in reader.drafts],
        "terms": [{"id": term.pk, "source": term.source, "target": term.target} for term in reader.terms],
        "threads": reader.threads[None],
        "segments": reader.segments(),
    }
