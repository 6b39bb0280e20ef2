"""Tables of consensus rounds. They hold pseudonyms, and nothing of a draft that is sealed."""

from collections.abc import Iterator

from django.db.models import QuerySet

from annotation.consensus.models import HistoryEntry, RoundText, Stage
from annotation.consensus.reading.all_texts import (
    MachineOutputReader,
    SourceReader,
    UnsealedDraftReader,
    WorkingTextReader,
)
from annotation.consensus.reading.progress import progress_of
from annotation.consensus.reading.provenance import trace_parts
from annotation.exchange.tables.registry import Row, Selection, Table

OPTIMAL = {None: None, True: "optimal", False: "not optimal"}


def _texts(selection: Selection) -> QuerySet[RoundText]:
    texts = RoundText.objects.filter(round__project=selection.project)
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
    ]
    all_progress = progress_of(_texts(selection))
    sources = SourceReader(selection.project)
    working_texts = WorkingTextReader(selection.project)
    for progress in all_progress:
        text = progress.text
        wordings = working_texts.of(text)
        creators = len(progress.creators)
        if text.stage == Stage.PUBLISHED:
            # The panel may have changed since.
            creators = text.creators_at_publication
        for position, source in sources.of(text).items():
            yield [
                text.round.name,
                text.document.name,
                position,
                source,
                wordings.get(position),
                text.version,
                text.stage,
                creators,
                progress.signed,
                OPTIMAL[text.is_optimal],
            ]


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
    ]
    rows = HistoryEntry.objects.filter(round__project=selection.project).values_list(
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
        "thread",
        "thread__quote",
        "translation__name",
        "note",
    )
    for round_name, document, position, time, action, member, coordinator, *rest in rows.iterator():
        actor = member or ("coordinator" if coordinator else None)
        yield [
            round_name,
            document,
            position,
            time.isoformat(),
            action,
            actor,
            *(None if cell == "" else cell for cell in rest),
        ]


def consensus_drafts(selection: Selection) -> Iterator[Row]:
    yield ["round", "document", "segment", "draft", "author", "translation", "text"]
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
                ]


def consensus_provenance(selection: Selection) -> Iterator[Row]:
    yield ["round", "document", "segment", "part", "text", "origins"]
    working_texts = WorkingTextReader(selection.project)
    unsealed_drafts = UnsealedDraftReader(selection.project)
    machine_outputs = MachineOutputReader(selection.project)
    for text in _texts(selection):
        shown = [*unsealed_drafts.of(text), *machine_outputs.of(text)]
        for position, wording in sorted(working_texts.of(text).items()):
            for number, part in enumerate(trace_parts(wording, position, shown), 1):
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
