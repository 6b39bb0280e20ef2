"""Tables of consensus rounds. They hold pseudonyms, and nothing of a draft that is sealed."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.db.models import QuerySet

from annotation.common.joins import as_one
from annotation.consensus.joins import JOINED_WORDING
from annotation.consensus.models import HistoryEntry, Round, RoundText
from annotation.consensus.reading.all_texts import (
    MachineOutputReader,
    SourceReader,
    UnsealedDraftReader,
    WorkingTextReader,
)
from annotation.consensus.reading.progress import progress_of
from annotation.consensus.reading.provenance import provenance
from annotation.exchange.tables.registry import Row, Selection, Table

OPTIMAL = {None: None, True: "optimal", False: "not optimal"}


def _rounds(selection: Selection) -> QuerySet[Round]:
    rounds = selection.project.rounds.all()
    return rounds if selection.round_id is None else rounds.filter(pk=selection.round_id)


def _texts(selection: Selection) -> QuerySet[RoundText]:
    texts = RoundText.objects.filter(round__in=_rounds(selection))
    return texts.select_related("round", "document").order_by("id")


def consensus_texts(selection: Selection) -> Iterator[Row]:
    yield [
        "round",
        "document",
        "segment",
        "source",
        "text",
        "version",
        "state",
        "creators",
        "signed_off",
        "optimal",
        "joined",
    ]
    all_progress = progress_of(_texts(selection))
    sources = SourceReader(selection.project)
    working_texts = WorkingTextReader(selection.project)
    for progress in all_progress:
        text = progress.text
        wordings = working_texts.of(text)
        for position, source in sources.of(text).items():
            yield [
                text.round.name,
                text.document.name,
                position,
                source,
                wordings.get(position),
                text.version,
                text.ending or text.stage,
                progress.creator_count,
                progress.signed,
                OPTIMAL[text.is_optimal],
                wordings.get(position) == JOINED_WORDING,
            ]


def _history_entries(selection: Selection) -> Iterator[Mapping[str, Any]]:
    rows = HistoryEntry.objects.filter(round__in=_rounds(selection)).values(
        "round__name",
        "text__document__name",
        "position",
        "at",
        "action",
        "member__pseudonym",
        "coordinator",
        "subject__pseudonym",
        "version",
        "proposal",
        "proposal__wording",
        "proposal__following",
        "thread",
        "thread__quote",
        "translation__name",
        "note",
        "last_position",
    )
    return rows.iterator()


def consensus_history(selection: Selection) -> Iterator[Row]:
    yield [
        "round",
        "document",
        "segment",
        "time",
        "action",
        "actor",
        "subject",
        "version",
        "proposal",
        "text",
        "thread",
        "quote",
        "translation",
        "note",
        "last_segment",
    ]
    for entry in _history_entries(selection):
        proposed = [entry["proposal__wording"] or "", *(entry["proposal__following"] or ())]
        yield [
            entry["round__name"],
            entry["text__document__name"],
            entry["position"],
            entry["at"].isoformat(),
            entry["action"],
            entry["member__pseudonym"] or ("coordinator" if entry["coordinator"] else None),
            entry["subject__pseudonym"],
            entry["version"],
            entry["proposal"],
            as_one(proposed) or None,
            entry["thread"],
            entry["thread__quote"] or None,
            entry["translation__name"],
            entry["note"] or None,
            entry["last_position"],
        ]


def consensus_drafts(selection: Selection) -> Iterator[Row]:
    yield ["round", "document", "segment", "draft", "author", "translation", "text", "joined"]
    pseudonyms = dict(selection.project.members.values_list("pk", "pseudonym"))
    unsealed_drafts = UnsealedDraftReader(selection.project)
    for text in _texts(selection):
        drafts = unsealed_drafts.of(text)
        for position in text.positions:
            for shown in drafts:
                author = pseudonyms.get(shown.draft.author_id or 0) if shown.draft else None
                origin = shown.translation.name if shown.translation else None
                yield [
                    text.round.name,
                    text.document.name,
                    position,
                    shown.label,
                    author,
                    origin,
                    shown.wordings[position],
                    shown.wordings[position] == JOINED_WORDING,
                ]


def consensus_provenance(selection: Selection) -> Iterator[Row]:
    yield ["round", "document", "segment", "part", "text", "origins"]
    working_texts = WorkingTextReader(selection.project)
    unsealed_drafts = UnsealedDraftReader(selection.project)
    machine_outputs = MachineOutputReader(selection.project)
    for text in _texts(selection):
        shown = [*unsealed_drafts.of(text), *machine_outputs.of(text)]
        for position, parts in provenance(working_texts.of(text), shown).items():
            for number, part in enumerate(parts, 1):
                origins = "+".join(part.origins) or "new"
                yield [text.round.name, text.document.name, position, number, part.text, origins]


CONSENSUS_TABLES = (
    Table(
        "consensus-texts",
        "The working or published text of every segment of every round.",
        consensus_texts,
        is_rare=True,
    ),
    Table("consensus-history", "All that happened in the rounds, in order.", consensus_history, is_rare=True),
    Table(
        "consensus-drafts",
        "The drafts of the documents whose drafts are all in.",
        consensus_drafts,
        is_rare=True,
    ),
    Table(
        "consensus-provenance",
        "Which drafts each part of a working text is found in.",
        consensus_provenance,
        is_rare=True,
    ),
)
