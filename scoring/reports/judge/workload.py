"""The texts that an order for the judge comes to, and what is stored about them."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.projects.models import Project
from scoring.judge.answers import Assessment, Outcome, Reply, assess
from scoring.judge.asking import Request, unanswered
from scoring.judge.prompts import JudgeTask
from scoring.judge.service import Service, named_service
from scoring.judge.setups import JudgeSetup, Texts, judge_setup
from scoring.models import Judge
from scoring.reports.judge_orders import JudgeOrder, tokens_spent
from scoring.reports.references.human import judgements_of
from scoring.reports.references.library import Library
from scoring.reports.study import Study


class Cell(NamedTuple):
    translation: int
    segment: int


@dataclass(frozen=True)
class Workload:
    service: Service
    setup: JudgeSetup
    # Ids of translations, and None for judging without one.
    references: list[int | None]
    translations: set[int]
    # Distinct texts that the order covers, each counted once with each reference.
    wanted: int
    to_send: list[Request]
    # Of the address and all that is wanted. A coordinator's consent is to this.
    key: str
    spent: int


def stored_replies(project: Project) -> dict[str, Reply]:
    rows = project.judge_replies.values_list("key", "outcome", "content", "tokens").iterator()
    return {key: Reply(Outcome(outcome), content, tokens) for key, outcome, content, tokens in rows}


def all_cells(study: Study) -> list[Cell]:
    """In reading order, so that a run which ends early has whole documents."""
    cells = [
        Cell(translation, segment) for translation in study.names for segment in study.texts[translation]
    ]
    return sorted(cells, key=lambda cell: cell.segment)


def texts_of(library: Library, cell: Cell, reference: int | None) -> Texts | None:
    """None if the cell cannot be judged with the reference: it lacks the segment, or is the text's own."""
    study = library.study
    texts = Texts(study.sources[cell.segment], study.texts[cell.translation][cell.segment])
    if reference is None:
        return texts
    reference_text = study.texts[reference].get(cell.segment, "")
    if not reference_text.strip() or cell.translation in library.related.get(reference, [reference]):
        return None
    return texts._replace(reference=reference_text)


def assessments(
    library: Library, judge: Judge, replies: dict[str, Reply]
) -> Iterator[tuple[Cell, Assessment]]:
    """Of every text of the judge's translations that has a reply to its present wording."""
    setup = JudgeSetup(**judge.setup)
    translations = set(judge.translations.values_list("pk", flat=True))
    for cell in all_cells(library.study):
        texts = texts_of(library, cell, judge.reference_id)
        if texts is None or cell.translation not in translations:
            continue
        reply = replies.get(setup.key(texts))
        if reply:
            yield cell, assess(setup, reply, texts.translation)


def _chosen(names: Iterable[str], known: dict[int, str], noun: str) -> list[int]:
    by_key = {name_key(name): number for number, name in known.items()}
    for name in names:
        if name_key(name) not in by_key:
            raise Refused(f"{quoted(name)} is no {noun}. There are: {listed(known.values(), 20) or 'none'}.")
    return list(dict.fromkeys(by_key[name_key(name)] for name in names))


def _ordered_cells(study: Study, order: JudgeOrder) -> Sequence[Cell]:
    cells = all_cells(study)
    if order.translations:
        translations = set(_chosen(order.translations, study.names, "translation"))
        cells = [cell for cell in cells if cell.translation in translations]
    if order.documents:
        documents = set(_chosen(order.documents, study.document_names, "document"))
        document_of = study.segments["document"].tolist()
        cells = [cell for cell in cells if document_of[cell.segment] in documents]
    if order.only_rated:
        rated: set[Cell] = set()
        for human in judgements_of(study):
            rated.update(map(Cell, human.cells["translation"], human.cells["segment"]))
        cells = [cell for cell in cells if cell in rated]
    return cells


def workload_of(library: Library, order: JudgeOrder) -> Workload:
    study = library.study
    project = study.project
    service = named_service()
    languages = project.source_language, project.target_language
    setup = judge_setup(service, JudgeTask(order.task), order.prompt, project.rubric, languages)
    usable = {translation: study.names[translation] for translation in library.related}
    references: list[int | None] = [None] if order.without_reference else []
    references += _chosen(order.references, usable, "reference")
    if not references:
        raise Refused("Choose a reference, or judging without one.")
    cells = _ordered_cells(study, order)
    candidates = (texts_of(library, cell, reference) for cell in cells for reference in references)
    wanted = list(dict.fromkeys(filter(None, candidates)))
    if not wanted:
        raise Refused("These choices leave no text to judge.")
    key = hashlib.sha256("".join([service.endpoint, *map(setup.key, wanted)]).encode()).hexdigest()
    to_send = unanswered(setup, wanted, stored_replies(project))
    return Workload(
        service=service,
        setup=setup,
        references=references,
        translations={cell.translation for cell in cells},
        wanted=len(wanted),
        to_send=to_send,
        key=key,
        spent=tokens_spent(project),
    )
