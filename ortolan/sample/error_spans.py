"""The sample's ESA campaign. Its simulated raters mark where a text departs from the careful translation."""

import random

from annotation.projects.members import inviting
from annotation.projects.models import Member, Project
from annotation.rating.campaigns.design import Design, Task
from annotation.rating.campaigns.handing_out import hand_out
from annotation.rating.campaigns.saved_designs import set_finished
from annotation.rating.grid.field_keys import MINUTES_KEY, score_key, spans_key
from annotation.rating.grid.sheet import RatingSheet, whole_sheets
from annotation.rating.grid.shown_texts import shown_texts
from annotation.rating.models import AssignmentStatus, Campaign, ProtocolName
from annotation.rating.protocols.protocol import SCORE
from annotation.rating.protocols.spans import Span, spans_as_value, spans_from_edit

ESA_CAMPAIGN = "Sample ESA"
MODEL = "Careful"
# The chance that a departure from the model is marked, by translation.
MARKED = {"Agency": 0.15, "Hasty": 0.55, "Word by word": 0.85}
SEGMENTS = 2
COSTS = {"minor": 7, "major": 22}


def esa_design(project: Project, raters: frozenset[int]) -> Design:
    translations = project.translations.filter(name__in=MARKED).values_list("pk", flat=True)
    return Design(frozenset(translations), raters, length=SEGMENTS, task=Task(ProtocolName.ESA))


def _simulated_spans(text: str, model: str, chance: float, generator: random.Random) -> list[Span]:
    # Seeded by the text, so that raters mostly agree on which departures are errors.
    shared = random.Random(text)
    spans = []
    for span in spans_from_edit(text, model):
        if shared.random() + generator.gauss(0, 0.1) < chance:
            severity = "major" if shared.random() < chance / 2 else "minor"
            spans.append(span.model_copy(update={"severity": severity, "origin": "rater"}))
    return spans


def _fill_in(sheet: RatingSheet, models: dict[tuple[int, int], str], generator: random.Random) -> None:
    assignment = sheet.assignment
    for position, texts in zip(assignment.passage, shown_texts(sheet), strict=True):
        for column, text in zip(sheet.columns.values(), texts, strict=True):
            model = models[assignment.document_id, position]
            spans = _simulated_spans(text or "", model, MARKED[column.translation.name], generator)
            score = 100 - sum(COSTS[span.severity] for span in spans) - generator.randint(0, 6)
            sheet.write(spans_key(position, column.number), spans_as_value(spans))
            sheet.write(score_key(position, column.number, SCORE.key), max(0, score))
    sheet.write(MINUTES_KEY, generator.randint(3, 7))
    sheet.store()


def add_esa_campaign(project: Project) -> None:
    generator = random.Random(1)
    raters = [
        inviting.add_member(project, inviting.Person(f"simulated-esa-{number}")).pk for number in (1, 2)
    ]
    campaign = Campaign(project=project, name=ESA_CAMPAIGN)
    hand_out(campaign, esa_design(project, frozenset(raters)), generator=generator)
    texts = project.translations.get(name=MODEL).texts.values_list(
        "segment__document", "segment__position", "text"
    )
    models = {(document, position): text for document, position, text in texts}
    for sheet in whole_sheets(campaign.assignments.order_by("member", "document"), project):
        _fill_in(sheet, models, generator)
    campaign.assignments.update(status=AssignmentStatus.SUBMITTED)
    set_finished(campaign, is_finished=True)
    # Like the other simulated raters, they can be given no work.
    Member.objects.filter(pk__in=raters).update(roles=[])
