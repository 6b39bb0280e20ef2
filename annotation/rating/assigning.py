"""Handing out work, and taking it back."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import Count, Max

from annotation.projects.errors import Refused
from annotation.projects.models import Member, Project, Role, TranslatedSegment, Translation
from annotation.projects.projects import lock
from annotation.projects.wording import counted, listed
from annotation.rating.balancing import ColumnOrders, Loads
from annotation.rating.models import Assignment, Column, Status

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

    documents_by_rater: Counter[str] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)

    @property
    def headline(self) -> str:
        if not self.documents_by_rater:
            return "Nothing new to hand out: the documents have their raters already."
        fewest, most = min(self.documents_by_rater.values()), max(self.documents_by_rater.values())
        each = counted(most, "document") if fewest == most else f"{fewest} to {most} documents"
        return (
            f"Handed out {counted(self.documents_by_rater.total(), 'assignment')} "
            f"to {counted(len(self.documents_by_rater), 'translator')}, {each} each."
        )


def translators(project: Project) -> list[Member]:
    return [member for member in project.members.all() if Role.TRANSLATOR in member.roles]


def whole_documents(project: Project) -> dict[int, range]:
    lengths = project.documents.annotate(length=Count("segments")).order_by("position")
    return {document: range(1, length + 1) for document, length in lengths.values_list("pk", "length")}


def _check(project: Project, design: Design) -> None:
    if not 1 <= len(set(design.translations)) == len(design.translations) <= MOST_COLUMNS:
        raise Refused(f"Choose 1 to {MOST_COLUMNS} different translations to compare.")
    if not design.raters:
        raise Refused("There is no translator to give the work to. Invite one first.")
    if not design.passages:
        raise Refused("Choose at least one document.")
    wanted, available = design.raters_per_document, len(translators(project))
    if wanted is not None and not 1 <= wanted <= available:
        raise Refused(f"Raters per document must be between 1 and {available}, the number of translators.")
    whole = whole_documents(project)
    for document, passage in design.passages.items():
        if not passage or not {passage[0], passage[-1]} <= set(whole.get(document, ())):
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


class _Dealer:
    """Deals documents on top of the work that has been handed out before."""

    def __init__(self, project: Project, design: Design, generator: random.Random) -> None:
        self.design, self.generator = design, generator
        self.loads, self.orders = Loads(), ColumnOrders(generator)
        self.written: dict[int, set[int]] = defaultdict(set)
        for translation in design.translations:
            for author in translation.authors.all():
                self.written[author.pk].add(translation.pk)
        self.held: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
        for earlier in Assignment.objects.filter(member__in=translators(project)).prefetch_related("columns"):
            order = [column.translation_id for column in earlier.columns.all()]
            self.loads.add(earlier.member_id, len(earlier.passage))
            self.orders.record(earlier.member_id, earlier.document_id, order)
            self.held[earlier.document_id][earlier.member_id].update(order)
        self.short_of_raters = 0

    def deal(self, document: int, translations: set[int]) -> dict[int, set[int]]:
        """The document's new raters, with the translations for each. No one rates a text twice."""
        held = self.held[document]

        def left_for(rater: int) -> set[int]:
            return translations - self.written[rater] - held.get(rater, set())

        candidates = [rater.pk for rater in self.design.raters if left_for(rater.pk)]
        wanted = len(candidates)
        if self.design.raters_per_document is not None:
            served = sum(1 for rater in held if held[rater] & translations and not left_for(rater))
            wanted = max(0, self.design.raters_per_document - served)
            self.short_of_raters += wanted > len(candidates)
        chosen = self.loads.lightest(candidates, wanted, self.generator)
        for rater in chosen:
            self.loads.add(rater, len(self.design.passages[document]))
        return {rater: left_for(rater) for rater in chosen}


def _remarks(design: Design, shown: dict[int, dict[int, list[int]]], dealer: _Dealer) -> list[str]:
    remarks = []
    for translation in design.translations:
        if absent := sum(translation.pk not in columns for columns in shown.values()):
            lack = "has no text in the passage" if design.allow_gaps else "lacks segments of the passage"
            remarks.append(
                f"{translation.name} is left out of {counted(absent, 'document')}, where it {lack}."
            )
        if authors := [rater.name for rater in design.raters if translation.pk in dealer.written[rater.pk]]:
            remarks.append(f"{listed(authors)} wrote {translation.name} and will not see it.")
    if dealer.short_of_raters:
        remarks.append(f"Too few raters could be found for {counted(dealer.short_of_raters, 'document')}.")
    return remarks


@transaction.atomic
def hand_out(project: Project, design: Design, generator: random.Random | None = None) -> Handout:
    """Adds the assignments that the design still lacks, so running it again changes nothing."""
    lock(project)
    _check(project, design)
    # Unpredictable by default: a known seed would let raters work out their columns.
    generator = generator or random.SystemRandom()
    shown = _gaps(design)
    if not any(shown.values()):
        raise Refused(
            "None of these translations is whole in any passage. Choose shorter passages, or allow gaps."
        )
    dealer = _Dealer(project, design, generator)
    work: dict[int, list[tuple[int, set[int]]]] = defaultdict(list)
    # Longest first, so that the short documents even out what the long ones leave.
    for document in sorted(filter(shown.get, shown), key=lambda each: -len(design.passages[each])):
        for rater_id, translations in dealer.deal(document, set(shown[document])).items():
            work[rater_id].append((document, translations))

    handout = Handout(remarks=_remarks(design, shown, dealer))
    assignments, columns = [], []
    for rater in design.raters:
        generator.shuffle(work[rater.pk])
        last_position = rater.assignments.aggregate(last=Max("position"))["last"] or 0
        for position, (document, translations) in enumerate(work[rater.pk], last_position + 1):
            passage = design.passages[document]
            assignment = Assignment(
                member=rater,
                document_id=document,
                first_segment=passage[0],
                last_segment=passage[-1],
                position=position,
            )
            assignments.append(assignment)
            order = dealer.orders.choose(rater.pk, document, sorted(translations))
            columns += [
                Column(assignment=assignment, number=number, translation_id=each, gaps=shown[document][each])
                for number, each in enumerate(order, 1)
            ]
            handout.documents_by_rater[rater.name] += 1
    Assignment.objects.bulk_create(assignments, batch_size=2000)
    Column.objects.bulk_create(columns, batch_size=2000)
    return handout


@transaction.atomic
def take_back(member: Member) -> int:
    """Removes the member's assignments in which nothing has been entered, and counts them."""
    lock(member.project)
    untouched = list(
        member.assignments.select_for_update().filter(status=Status.ASSIGNED).values_list("pk", flat=True)
    )
    member.assignments.filter(pk__in=untouched).delete()
    return len(untouched)
