"""Tables of consensus rounds. They hold pseudonyms, and nothing of a draft that is sealed."""

from collections.abc import Iterator

from annotation.consensus.models import HistoryEntry, RoundText, Stage
from annotation.consensus.reading.progress import progress_of
from annotation.consensus.reading.provenance import provenance
from annotation.consensus.reading.sealed_drafts import drafts_of
from annotation.consensus.reading.working_text import working_text
from annotation.exchange.tables.registry import Row, Selection, Table


def _texts(selection: Selection) -> Iterator[RoundText]:
    return iter(
        RoundText.objects.filter(round__project=selection.project).select_related("round", "document")
    )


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
    for each in progress_of(RoundText.objects.filter(round__project=selection.project)):
        text, working = each.text, working_text(each.text)
        creators = len(each.creators)
        if text.stage == Stage.PUBLISHED:
            # The panel may have changed since.
            creators = text.creators_at_publication
        optimal = None if text.is_optimal is None else "optimal" if text.is_optimal else "not optimal"
        sources = text.document.segments.filter(position__lte=text.length).order_by("position")
        for position, source in sources.values_list("position", "source"):
            wording = working.get(position, (None, None))[1]
            yield [
                text.round.name,
                text.document.name,
                position,
                source,
                wording,
                text.version,
                text.stage,
                creators,
                each.signed,
                optimal,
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
        *(
            "round__name",
            "text__document__name",
            "position",
            "at",
            "action",
            "member__pseudonym",
            "coordinator",
        ),
        *(
            "subject__pseudonym",
            "version",
            "proposal",
            "proposal__wording",
            "thread",
            "thread__quote",
            "translation__name",
            "note",
        ),
    )
    for round, document, position, at, action, member, coordinator, *rest in rows.iterator():
        actor = member or ("coordinator" if coordinator else None)
        yield [
            round,
            document,
            position,
            at.isoformat(),
            action,
            actor,
            *(None if cell == "" else cell for cell in rest),
        ]


def consensus_drafts(selection: Selection) -> Iterator[Row]:
    yield ["round", "document", "segment", "draft", "author", "translation", "text"]
    pseudonyms = dict(selection.project.members.values_list("pk", "pseudonym"))
    for text in _texts(selection):
        drafts = drafts_of(text)
        for position in text.positions:
            for each in drafts:
                author = pseudonyms.get(each.draft.author_id or 0) if each.draft else None
                origin = each.translation.name if each.translation else None
                yield [
                    text.round.name,
                    text.document.name,
                    position,
                    each.label,
                    author,
                    origin,
                    each.wordings[position],
                ]


def consensus_provenance(selection: Selection) -> Iterator[Row]:
    yield ["round", "document", "segment", "part", "text", "origins"]
    for text in _texts(selection):
        for position, stretches in provenance(text).items():
            for number, each in enumerate(stretches, 1):
                yield [
                    text.round.name,
                    text.document.name,
                    position,
                    number,
                    each.text,
                    "+".join(each.origins) or "new",
                ]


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
