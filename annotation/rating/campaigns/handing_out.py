"""Handing out work by a design."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import Count

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_project
from annotation.projects.members.finding import translators
from annotation.projects.models import Member, Project, ProjectState, TranslatedSegment, Translation
from annotation.rating.campaigns.new_assignments import AssignmentPlanner, PlannedAssignment

MOST_COLUMNS = 6


@dataclass(frozen=True)
class Design:
    translations: Sequence[Translation]
    raters: Sequence[Member]
    # Segment positions by document id.
    passages: Mapping[int, range]
    # None gives every document to every rater.
    raters_per_document: int | None = None
    # A gap lets raters follow a translation across documents, and makes its document scores incomparable.
    allow_gaps: bool = False


@dataclass
class Handout:
    """What was handed out, and where the design could not be met."""

    documents_by_rater: Counter[int] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)

    @property
    def headline(self) -> str:
        if not self.documents_by_rater:
            return "Nothing new to hand out: the documents have their raters already."
        fewest = min(self.documents_by_rater.values())
        most = max(self.documents_by_rater.values())
        each = counted(most, "document") if fewest == most else f"{fewest} to {most} documents"
        return (
            f"Handed out {counted(self.documents_by_rater.total(), 'assignment')} "
            f"to {counted(len(self.documents_by_rater), 'translator')}, {each} each."
        )


def whole_documents(project: Project) -> dict[int, range]:
    """Those that can be handed out: the ones set aside for exercises cannot."""
    lengths = project.documents.filter(exercise=None).annotate(length=Count("segments")).order_by("position")
    return {document: range(1, length + 1) for document, length in lengths.values_list("pk", "length")}


def _check(project: Project, design: Design) -> None:
    if project.state == ProjectState.CLOSED:
        raise Refused("The project is closed. Reopen it under Assignments first.")
    if not 1 <= len(set(design.translations)) == len(design.translations) <= MOST_COLUMNS:
        raise Refused(f"Choose 1 to {MOST_COLUMNS} different translations to compare.")
    if not design.raters:
        raise Refused("There is no translator to give the work to. Invite one first.")
    if not design.passages:
        raise Refused("Choose at least one document.")
    wanted = design.raters_per_document
    available = len(translators(project))
    if wanted is not None and not 1 <= wanted <= available:
        raise Refused(f"Raters per document must be between 1 and {available}, the number of translators.")
    whole = whole_documents(project)
    for document, passage in design.passages.items():
        if document not in whole:
            raise Refused("One of these documents has been removed, or set aside for practice or a check.")
        if not passage or not {passage[0], passage[-1]} <= set(whole[document]):
            name = project.documents.get(pk=document).name
            raise Refused(f"The passage of {name} must lie within its segments 1 to {len(whole[document])}.")


def _gaps(design: Design) -> dict[int, dict[int, list[int]]]:
    """For each document, the translations that can be shown, with the positions that they lack."""
    present = defaultdict(set)
    texts = TranslatedSegment.objects.filter(translation__in=design.translations)
    for document, key, position in texts.values_list("segment__document", "translation", "segment__position"):
        present[document, key].add(position)
    shown: dict[int, dict[int, list[int]]] = {}
    for document, passage in design.passages.items():
        shown[document] = {}
        for translation in design.translations:
            gaps = [position for position in passage if position not in present[document, translation.pk]]
            if not gaps or (design.allow_gaps and len(gaps) < len(passage)):
                shown[document][translation.pk] = gaps
    return shown


def _find_raters(
    planner: AssignmentPlanner, design: Design, document: int, gaps: dict[int, list[int]]
) -> bool:
    """Finds the document its new raters. Returns False if there were too few."""
    candidates = [
        rater.pk for rater in design.raters if planner.eligibility.allowed(rater.pk, document, gaps)
    ]
    wanted = len(candidates)
    if design.raters_per_document is not None:
        covered = planner.covered[document].items()
        served = sum(
            1
            for rater, held in covered
            if held & gaps.keys() and not planner.eligibility.allowed(rater, document, gaps)
        )
        wanted = max(0, design.raters_per_document - served)
    for rater in planner.loads.lightest(candidates, wanted, planner.generator):
        left = planner.eligibility.allowed(rater, document, gaps)
        planner.give(
            rater, PlannedAssignment(document, design.passages[document], {key: gaps[key] for key in left})
        )
    return wanted <= len(candidates)


def _remarks(design: Design, shown: dict[int, dict[int, list[int]]], planner: AssignmentPlanner) -> list[str]:
    remarks = []
    for translation in design.translations:
        if absent := sum(translation.pk not in columns for columns in shown.values()):
            lack = "has no text in the passage" if design.allow_gaps else "lacks segments of the passage"
            remarks.append(
                f"{translation.name} is left out of {counted(absent, 'document')}, where it {lack}."
            )
        if authors := [
            rater.name for rater in design.raters if planner.eligibility.wrote(rater.pk, translation.pk)
        ]:
            remarks.append(f"{listed(authors)} wrote {translation.name} and will not see it.")
    return remarks


@transaction.atomic
def hand_out(
    project: Project, design: Design, generator: random.Random | None = None, actor: str = COMMAND
) -> Handout:
    """Adds the assignments that the design still lacks, so running it again changes nothing."""
    lock_project(project)
    _check(project, design)
    shown = _gaps(design)
    if not any(shown.values()):
        raise Refused(
            "None of these translations is whole in any passage. Choose shorter passages, or allow gaps."
        )
    planner = AssignmentPlanner(project, generator)
    handout = Handout(remarks=_remarks(design, shown, planner))
    # Longest first, so that the short documents even out what the long ones leave.
    documents = sorted(filter(shown.get, shown), key=lambda each: -len(design.passages[each]))
    if short := sum(not _find_raters(planner, design, document, shown[document]) for document in documents):
        handout.remarks.append(f"Too few raters could be found for {counted(short, 'document')}.")
    created = planner.store()
    handout.documents_by_rater.update(each.member_id for each in created if not each.exercise)
    if exercises := sum(1 for each in created if each.exercise):
        handout.remarks.append(f"Practice and attention checks add {counted(exercises, 'assignment')}.")
    if created:
        log_event(project, actor, f"{handout.headline} The translations are {listed(design.translations)}.")
    return handout
