"""All that a page or a script is told about a text, whole or only what has changed."""

from collections import defaultdict
from typing import Any

from django.db.models import Max, Q

from annotation.common.words import words_of
from annotation.consensus.models import Fate, PanelRole, RoundText, Stance
from annotation.consensus.reading import history
from annotation.consensus.reading.progress import task_in_segment
from annotation.consensus.reading.sealed_drafts import DraftOrOutput, drafts_of, machine_outputs_of
from annotation.consensus.reading.term_matching import Phrase
from annotation.consensus.reading.viewers import Viewer
from annotation.consensus.reading.working_text import OPEN_STAGES, signers, working_text

Data = dict[str, Any]

# After any other action that names no segment, every segment may read differently.
LEAVING_SEGMENTS_ALONE = ("commented", "resolved", "signature-voided", "pass", "converged", "handed-in")


class _Reader:
    def __init__(self, viewer: Viewer, text: RoundText, positions: set[int] | None) -> None:
        self.viewer, self.text, self.who = viewer, text, viewer.pseudonyms
        self.chosen = Q() if positions is None else Q(position__in=positions)
        self.drafts = [*drafts_of(text), *machine_outputs_of(text)]
        self.terms = list(viewer.round.terms.all())
        self.phrases = [(term.pk, Phrase(term.source), Phrase(term.target)) for term in self.terms]
        self.threads: dict[int | None, list[Data]] = self._threads()
        # From the history, since a signature that is withdrawn still marks how far its signer has read.
        signings = text.history.filter(
            action__startswith="signed-by-", member=viewer.member.pk if viewer.member else 0
        )
        self.signed_version = signings.aggregate(last=Max("version"))["last"]

    def _threads(self) -> dict[int | None, list[Data]]:
        wanted = self.chosen | Q(position=None) if self.chosen else Q()
        threads: dict[int | None, Data] = {
            key: {
                "id": key,
                "position": position,
                "quote": quote,
                "resolved": is_resolved,
                "opener": self.who.get(opener),
                "comments": [],
            }
            for key, position, quote, is_resolved, opener in self.text.threads.filter(wanted).values_list(
                "pk", "position", "quote", "is_resolved", "opener"
            )
        }
        comments = self.text.history.filter(wanted, action="commented")
        for key, thread, member, at, body in comments.values_list("pk", "thread", "member", "at", "note"):
            if thread in threads:
                threads[thread]["comments"].append(
                    {"id": key, "by": self.who.get(member), "at": at.isoformat(), "body": body}
                )
        by_position = defaultdict(list)
        for each in threads.values():
            by_position[each["position"]].append(each)
        return by_position

    def _proposals(self) -> dict[int, list[tuple[Data, dict[int, bool]]]]:
        proposals = self.text.proposals.filter(self.chosen)
        stances: dict[int, list[list[Any]]] = defaultdict(list)
        for proposal, *stance in (
            Stance.objects.filter(proposal__in=proposals)
            .order_by("id")
            .values_list("proposal", "member", "backs", "reason")
        ):
            stances[proposal].append(stance)
        found = defaultdict(list)
        for key, position, author, wording, reason, fate in proposals.values_list(
            "pk", "position", "author", "wording", "reason", "fate"
        ):
            data: Data = {
                "id": key,
                "by": self.who.get(author),
                "wording": wording,
                "reason": reason,
                "fate": fate,
                "backers": [self.who.get(member) for member, backs, _ in stances[key] if backs],
                "objections": [
                    {"by": self.who.get(member), "reason": why}
                    for member, backs, why in stances[key]
                    if not backs
                ],
            }
            found[position].append((data, {member: backs for member, backs, _ in stances[key]}))
        return found

    def _departures(self, terms: list[int], wording: str | None) -> list[int]:
        words = words_of(wording.casefold()) if terms and wording else None
        return [key for key, _, target in self.phrases if words and key in terms and not target.is_in(words)]

    def segments(self) -> list[Data]:
        text, viewer, proposals = self.text, self.viewer, self._proposals()
        working = working_text(text)
        signed = working_text(text, self.signed_version or 0) if self.signed_version else working
        creator = (
            viewer.member.pk
            if viewer.member and viewer.part == PanelRole.CREATOR and text.stage in OPEN_STAGES
            else None
        )
        sources = text.document.segments.filter(self.chosen, position__lte=text.length).order_by("position")
        segments = []
        for position, source in sources.values_list("position", "source"):
            adopted, wording = working.get(position, (None, None))
            source_words = words_of(source.casefold()) if self.phrases else []
            terms = [key for key, phrase, _ in self.phrases if phrase.is_in(source_words)]
            undecided = [stances for each, stances in proposals[position] if each["fate"] == Fate.OPEN]
            as_signed = signed.get(position, (None, None))[1]
            segments.append(
                {
                    "position": position,
                    "source": source,
                    "drafts": [draft.wordings.get(position) for draft in self.drafts],
                    "difference": text.differences[position - 1] if text.differences else None,
                    "text": wording,
                    "adopted": adopted,
                    "as_last_signed": as_signed if as_signed != wording else None,
                    "terms": terms,
                    "departs_from": self._departures(terms, wording),
                    "proposals": [
                        {**each, "departs_from": self._departures(terms, each["wording"])}
                        for each, _ in proposals[position]
                    ],
                    "threads": self.threads[position],
                    "task": task_in_segment(creator, adopted is not None, undecided) if creator else "",
                }
            )
        return segments

    def draft_head(self, shown: DraftOrOutput) -> Data:
        return {
            "label": shown.label,
            "by": self.who.get(shown.draft.author_id or 0) if shown.draft else None,
            "is_machine": shown.draft is None,
            "translation": self.viewer.translation_name(shown.translation),
        }


def text_state(viewer: Viewer, text: RoundText, since: int | None = None) -> Data:
    """With `since`, a revision that the caller has, it holds only the segments that changed after that."""
    # The revision is read first, so that whatever happens during the reading is sent again next time.
    entries = viewer.round.history.filter(Q(text=text) | Q(text=None))
    revision = entries.aggregate(last=Max("pk"))["last"]
    halted = viewer.access.project.halted
    if since == revision:
        return {"revision": revision, "halted": halted}
    positions = None
    if since is not None:
        news = set(entries.filter(pk__gt=since).values_list("position", "action"))
        if all(position or action in LEAVING_SEGMENTS_ALONE for position, action in news):
            positions = {position for position, _ in news if position}
    text.refresh_from_db(fields=["stage", "version", "pass_number", "is_optimal", "differences"])
    reader, signed = _Reader(viewer, text, positions), signers(text)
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
        "drafts": [reader.draft_head(each) for each in reader.drafts],
        "terms": [{"id": term.pk, "source": term.source, "target": term.target} for term in reader.terms],
        "threads": reader.threads[None],
        "segments": reader.segments(),
    }
