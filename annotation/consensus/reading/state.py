"""All that a page or a script is told about a text, whole or only what has changed."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import Max, Q, QuerySet

from annotation.common.words import words_of
from annotation.consensus.models import Fate, HistoryEntry, PanelRole, RoundText, Stance
from annotation.consensus.reading import history
from annotation.consensus.reading.progress import task_in_segment
from annotation.consensus.reading.sealed_drafts import DraftOrOutput, drafts_of, machine_outputs_of
from annotation.consensus.reading.state_json import (
    DraftHeading,
    ProposalState,
    SegmentState,
    TextState,
    ThreadState,
    UnchangedState,
)
from annotation.consensus.reading.term_matching import Phrase
from annotation.consensus.reading.viewers import Viewer
from annotation.consensus.reading.working_text import OPEN_STAGES, signers, working_text

# After any other action that names no segment, every segment may read differently.
LEAVING_SEGMENTS_ALONE = ("commented", "resolved", "signature-voided", "pass", "converged", "handed-in")


class _StanceRow(NamedTuple):
    member_id: int
    backs: bool
    reason: str


class _ProposalRow(NamedTuple):
    id: int
    author_id: int
    wording: str
    reason: str
    fate: str
    stances: list[_StanceRow]


class _StateReader:
    """Reads the segments at some positions, or with None all of them."""

    def __init__(self, viewer: Viewer, text: RoundText, positions: set[int] | None) -> None:
        self.viewer = viewer
        self.text = text
        self.pseudonyms = viewer.pseudonyms
        self.at_positions = Q() if positions is None else Q(position__in=positions)
        self.drafts = [*drafts_of(text), *machine_outputs_of(text)]
        self.terms = list(viewer.round.terms.all())
        self.source_phrases = {term.pk: Phrase(term.source) for term in self.terms}
        self.target_phrases = {term.pk: Phrase(term.target) for term in self.terms}
        self.threads = self._threads_by_position()
        # From the history, since a signature that is withdrawn still marks how far its signer has read.
        signings = text.history.filter(
            action__startswith="signed-by-", member=viewer.member.pk if viewer.member else 0
        )
        self.signed_version: int | None = signings.aggregate(last=Max("version"))["last"]

    def _threads_by_position(self) -> dict[int | None, list[ThreadState]]:
        wanted = self.at_positions | Q(position=None) if self.at_positions else Q()
        by_id: dict[int | None, ThreadState] = {}
        by_position = defaultdict(list)
        threads = self.text.threads.filter(wanted).values_list(
            "pk", "position", "quote", "is_resolved", "opener"
        )
        for thread_id, position, quote, is_resolved, opener_id in threads:
            by_id[thread_id] = {
                "id": thread_id,
                "position": position,
                "quote": quote,
                "resolved": is_resolved,
                "opener": self.pseudonyms.get(opener_id),
                "comments": [],
            }
            by_position[position].append(by_id[thread_id])
        entries = self.text.history.filter(wanted, action="commented")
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
        proposals = self.text.proposals.filter(self.at_positions)
        stances = Stance.objects.filter(proposal__in=proposals).order_by("id")
        stances_by_proposal = defaultdict(list)
        for proposal_id, member_id, backs, reason in stances.values_list(
            "proposal", "member", "backs", "reason"
        ):
            stances_by_proposal[proposal_id].append(_StanceRow(member_id, backs, reason))
        by_position = defaultdict(list)
        rows = proposals.values_list("pk", "position", "author", "wording", "reason", "fate")
        for proposal_id, position, author_id, wording, reason, fate in rows:
            its_stances = stances_by_proposal[proposal_id]
            by_position[position].append(
                _ProposalRow(proposal_id, author_id, wording, reason, fate, its_stances)
            )
        return by_position

    def _terms_in(self, source: str) -> list[int]:
        words = words_of(source.casefold()) if self.terms else []
        return [term_id for term_id, phrase in self.source_phrases.items() if phrase.is_in(words)]

    def _departures(self, term_ids: list[int], wording: str | None) -> list[int]:
        """Those of the terms whose agreed translation the wording lacks."""
        if not term_ids or not wording:
            return []
        words = words_of(wording.casefold())
        return [term_id for term_id in term_ids if not self.target_phrases[term_id].is_in(words)]

    def _proposal(self, proposal: _ProposalRow, term_ids: list[int]) -> ProposalState:
        return {
            "id": proposal.id,
            "by": self.pseudonyms.get(proposal.author_id),
            "wording": proposal.wording,
            "reason": proposal.reason,
            "fate": proposal.fate,
            "backers": [self.pseudonyms.get(stance.member_id) for stance in proposal.stances if stance.backs],
            "objections": [
                {"by": self.pseudonyms.get(stance.member_id), "reason": stance.reason}
                for stance in proposal.stances
                if not stance.backs
            ],
            "departs_from": self._departures(term_ids, proposal.wording),
        }

    def _task(self, is_agreed: bool, proposals: list[_ProposalRow]) -> str:
        member = self.viewer.member
        if member is None or self.viewer.part != PanelRole.CREATOR or self.text.stage not in OPEN_STAGES:
            return ""
        undecided = []
        for proposal in proposals:
            if proposal.fate == Fate.OPEN:
                undecided.append({stance.member_id: stance.backs for stance in proposal.stances})
        return task_in_segment(member.pk, is_agreed, undecided)

    def segments(self) -> list[SegmentState]:
        text = self.text
        proposals = self._proposals_by_position()
        working = working_text(text)
        signed = working_text(text, self.signed_version) if self.signed_version else working
        sources = text.document.segments.filter(self.at_positions, position__lte=text.length)
        segments: list[SegmentState] = []
        for position, source in sources.order_by("position").values_list("position", "source"):
            adopted = working.get(position)
            wording = adopted.wording if adopted else None
            as_signed = signed[position].wording if position in signed else None
            term_ids = self._terms_in(source)
            segments.append(
                {
                    "position": position,
                    "source": source,
                    "drafts": [draft.wordings.get(position) for draft in self.drafts],
                    "difference": text.differences[position - 1] if text.differences else None,
                    "text": wording,
                    "adopted": adopted.proposal_id if adopted else None,
                    "as_last_signed": as_signed if as_signed != wording else None,
                    "terms": term_ids,
                    "departs_from": self._departures(term_ids, wording),
                    "proposals": [self._proposal(proposal, term_ids) for proposal in proposals[position]],
                    "threads": self.threads[position],
                    "task": self._task(adopted is not None, proposals[position]),
                }
            )
        return segments

    def draft_heading(self, shown: DraftOrOutput) -> DraftHeading:
        return {
            "label": shown.label,
            "by": self.pseudonyms.get(shown.draft.author_id or 0) if shown.draft else None,
            "is_machine": shown.draft is None,
            "translation": self.viewer.translation_name(shown.translation),
        }


def _changed_positions(entries: QuerySet[HistoryEntry], since: int) -> set[int] | None:
    """None if any segment may have changed."""
    news = set(entries.filter(pk__gt=since).values_list("position", "action"))
    if all(position or action in LEAVING_SEGMENTS_ALONE for position, action in news):
        return {position for position, _ in news if position}
    return None


def text_state(viewer: Viewer, text: RoundText, since: int | None = None) -> TextState | UnchangedState:
    """With `since`, a revision that the caller has, only the segments that changed after it are sent."""
    # The revision is read first, so that whatever happens during the reading is sent again next time.
    entries = viewer.round.history.filter(Q(text=text) | Q(text=None))
    revision = entries.aggregate(last=Max("pk"))["last"]
    halted = viewer.access.project.halted
    if since == revision:
        return {"revision": revision, "halted": halted}
    positions = None if since is None else _changed_positions(entries, since)
    text.refresh_from_db(fields=["stage", "version", "pass_number", "is_optimal", "differences"])
    reader = _StateReader(viewer, text, positions)
    signed = signers(text)
    return {
        "revision": revision,
        "halted": halted,
        "document": text.document.name,
        "stage": text.stage,
        "stage_label": text.stage_label,
        "optimal": text.is_optimal,
        "version": text.version,
        "pass": text.pass_number,
        "me": {
            "id": viewer.member.pseudonym if viewer.member else None,
            "part": viewer.part,
            "last_signed": reader.signed_version,
        },
        "panel": [
            {
                "id": seat.member.pseudonym,
                "name": viewer.names[seat.member_id],
                "part": seat.part,
                "signed": seat.member_id in signed,
            }
            for seat in viewer.seats
        ],
        "notices": history.notices(viewer),
        "drafts": [reader.draft_heading(draft) for draft in reader.drafts],
        "terms": [{"id": term.pk, "source": term.source, "target": term.target} for term in reader.terms],
        "threads": reader.threads[None],
        "segments": reader.segments(),
    }
