"""For each passage and translation of a campaign, the ratings that are wanted, counted and open.

Handing out, Progress and the `coverage` table all read this, and nothing else decides what a text lacks.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef

from annotation.common.joins import run_at, with_their_runs
from annotation.projects.members.standing import Standing
from annotation.projects.models import Project, Role, Segment, TranslatedSegment
from annotation.rating.campaigns.design import Design
from annotation.rating.campaigns.eligibility import NOTHING, Eligibility
from annotation.rating.campaigns.given_work import GivenWork, given_work
from annotation.rating.campaigns.passages import Documents, passages_of
from annotation.rating.models import (
    BY_RUBRIC,
    OPEN_STATUSES,
    Assignment,
    AssignmentStatus,
    Campaign,
    ProtocolName,
)

# By translation, the positions of a passage at which it has no text.
Gaps = Mapping[int, tuple[int, ...]]


class Places(NamedTuple):
    """The ratings of one translation of one passage."""

    wanted: int
    counted: int
    open: int

    @property
    def filled(self) -> int:
        return self.counted + self.open

    @property
    def short(self) -> int:
        return max(0, self.wanted - self.filled)


class PassageCoverage(NamedTuple):
    """A passage of the design or, where its segments have had different raters, a part of one."""

    document: int
    passage: range
    # The design's passage that it is, or is a part of.
    within: range
    # Both are by translation, and hold only those that can be shown here.
    gaps: Gaps
    places: Mapping[int, Places]
    # The raters that it lacks, summed over its translations.
    short: int

    @property
    def is_begun(self) -> bool:
        return any(places.filled for places in self.places.values())

    def texts(self, translation: int) -> int:
        return len(self.passage) - len(self.gaps[translation])


def fills_places(work: GivenWork | Assignment, standing: Standing) -> bool:
    """Whether an assignment counts, or can be expected to. Submitted work outlasts a link or a name."""
    if work.status == AssignmentStatus.SUBMITTED:
        return standing != Standing.LEFT_OUT
    return work.status in OPEN_STATUSES and not work.is_lapsed and standing == Standing.AVAILABLE


class Survey:
    """What a project has and has given out. It is read once, for any number of designs."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.documents = Documents(project)
        self.given = given_work(project)
        self.eligibility = Eligibility(project, self.given)
        self.translators = {
            pk for pk, member in self.eligibility.members.items() if Role.TRANSLATOR in member.roles
        }
        self.imported_campaigns = set(project.campaigns.filter(is_imported=True).values_list("pk", flat=True))

    def missing(self, translations: Collection[int]) -> dict[int, dict[int, set[int]]]:
        """By translation and document, the positions that have no text."""
        texts = TranslatedSegment.objects.filter(translation__in=translations)
        # Counting is far quicker than looking, and most translations are whole.
        counts = dict(texts.values_list("translation").annotate(Count("pk")))
        segments = Segment.objects.filter(document__project=self.project)
        missing: dict[int, dict[int, set[int]]] = {key: defaultdict(set) for key in sorted(translations)}
        for translation, positions in missing.items():
            if counts.get(translation, 0) < sum(self.documents.lengths.values()):
                has_text = Exists(texts.filter(translation=translation, segment=OuterRef("pk")))
                for document, position in segments.exclude(has_text).values_list("document", "position"):
                    positions[document].add(position)
        return missing


class _Holding(NamedTuple):
    """The places that one assignment fills in a passage."""

    translations: frozenset[int]
    is_submitted: bool


class Coverage:
    """Of a design. `campaign` is None, or unsaved, while the design is only being tried."""

    def __init__(self, survey: Survey, design: Design, campaign: Campaign | None = None) -> None:
        self.survey = survey
        self.design = design
        self.campaign_id = campaign.pk if campaign else None
        self.eligibility = survey.eligibility
        # Those who can be given its work.
        self.raters = [
            rater for rater in self.eligibility.available if design.raters is None or rater in design.raters
        ]
        self.design_passages = passages_of(design, survey.documents)
        self._missing = survey.missing(design.translations)
        self._has_gaps = {document for positions in self._missing.values() for document in positions}
        self._no_gaps: Gaps = dict.fromkeys(self._missing, ())
        # Thousands of passages stand in only a few different states.
        self._known: dict[object, tuple[Mapping[int, Places], int]] = {}
        self.passages = list(self._all_passages())

    @property
    def short_passages(self) -> list[PassageCoverage]:
        return [passage for passage in self.passages if passage.short]

    def seen(self, document: int, passage: range) -> dict[int, frozenset[int]]:
        return self.eligibility.seen(document, passage, self.design.task.protocol)

    def is_its_work(self, work: GivenWork) -> bool:
        """Its raters' work in other campaigns is its own too, since they cannot get those texts again."""
        if work.campaign is None:
            return False
        if work.campaign == self.campaign_id:
            return True
        # Only plain ratings are pooled. Any other campaign is a judgement of its own in the results.
        if self.design.task.protocol != ProtocolName.GRID or work.protocol not in BY_RUBRIC:
            return False
        if self.design.raters is not None:
            return work.rater in self.design.raters
        return work.campaign not in self.survey.imported_campaigns or work.rater in self.survey.translators

    def _fills_places(self, work: GivenWork) -> bool:
        return fills_places(work, self.eligibility.standings[work.rater]) and self.is_its_work(work)

    def filling(self, document: int) -> list[GivenWork]:
        """The work that counts in the document, or can be expected to."""
        return [work for work in self.survey.given.get(document, ()) if self._fills_places(work)]

    def all_filling(self) -> Iterator[GivenWork]:
        return (work for document in self.design_passages for work in self.filling(document))

    def _all_passages(self) -> Iterator[PassageCoverage]:
        for document, passages in self.design_passages.items():
            filling = self.filling(document)
            for passage in passages:
                gaps = self._gaps(document, passage)
                joined = self.survey.documents.joined(self.design, document)
                for part in _parts(passage, filling, gaps, joined):
                    yield self._cover(
                        document, passage, part, gaps if part == passage else _within(gaps, part), filling
                    )

    def _gaps(self, document: int, passage: range) -> Gaps:
        if document not in self._has_gaps:
            return self._no_gaps
        gaps = {}
        joined = self.survey.documents.joined(self.design, document)
        for translation, missing in self._missing.items():
            lacking = missing.get(document, NOTHING).intersection(passage)
            positions = tuple(sorted(with_their_runs(lacking, joined)))
            if not positions or (self.design.allow_gaps and len(positions) < len(passage)):
                gaps[translation] = positions
        return gaps

    def _cover(
        self, document: int, passage: range, part: range, gaps: Gaps, filling: Sequence[GivenWork]
    ) -> PassageCoverage:
        holdings = []
        for work in filling:
            if work.passage.start <= part.start and part.stop <= work.passage.stop:
                rated = _rated_in(part, work, gaps) - self.eligibility.written[work.rater]
                holdings.append(_Holding(rated, work.status == AssignmentStatus.SUBMITTED))
        # Only where everyone is wanted does it matter who could still come.
        seen = self.seen(document, part) if self.design.raters_wanted is None else {}
        state = (tuple(gaps), tuple(holdings), tuple(seen.items()))
        if state not in self._known:
            places = {translation: self._places(translation, holdings, seen) for translation in gaps}
            self._known[state] = places, sum(place.short for place in places.values())
        return PassageCoverage(document, part, passage, gaps, *self._known[state])

    def _places(
        self, translation: int, holdings: Sequence[_Holding], seen: Mapping[int, frozenset[int]]
    ) -> Places:
        held = [holding for holding in holdings if translation in holding.translations]
        counted = sum(holding.is_submitted for holding in held)
        wanted = self.design.raters_wanted
        if wanted is None:
            alone = frozenset([translation])
            to_come = [
                rater
                for rater in self.raters
                if self.eligibility.allowed(rater, seen.get(rater, NOTHING), alone)
            ]
            # Even with no one left to ask, a text wants a rating.
            wanted = max(1, len(held) + len(to_come))
        return Places(wanted=wanted, counted=counted, open=len(held) - counted)


def _unrated_positions(work: GivenWork, translation: int) -> set[int]:
    """Open work will rate its corrected texts again."""
    column = work.uneven[translation]
    if work.status == AssignmentStatus.SUBMITTED:
        return {*column.gaps, *column.outdated}
    return set(column.gaps)


def _rated_in(part: range, work: GivenWork, gaps: Gaps) -> frozenset[int]:
    """The translations of which the work rates every text in the part."""
    if not work.uneven:
        return work.translations
    unrated = set()
    for translation, column in work.uneven.items():
        skipped = _unrated_positions(work, translation).difference(gaps.get(translation, ()))
        if column.is_repeat or skipped.intersection(part):
            unrated.add(translation)
    return work.translations - unrated


def _parts(passage: range, filling: Sequence[GivenWork], gaps: Gaps, joined: set[int]) -> list[range]:
    """Cuts a passage wherever a text has other ratings than the one before it, or around its run."""
    cuts = {passage.start, passage.stop}
    for work in filling:
        if work.passage != passage and not work.translations.isdisjoint(gaps):
            cuts.update((work.passage.start, work.passage.stop))
        for translation in work.uneven.keys() & gaps.keys():
            skipped = _unrated_positions(work, translation).difference(gaps[translation])
            cuts.update(position for position in skipped if position - 1 not in skipped)
            cuts.update(position + 1 for position in skipped if position + 1 not in skipped)
    if len(cuts) == 2:
        return [passage]
    for cut in cuts & joined:
        run = run_at(cut, joined)
        cuts = (cuts - {cut}) | {run.start, run.stop}
    inside = sorted(cut for cut in cuts if passage.start <= cut <= passage.stop)
    return [range(start, stop) for start, stop in pairwise(inside)]


def _within(gaps: Gaps, part: range) -> Gaps:
    narrowed = {
        translation: tuple(position for position in positions if position in part)
        for translation, positions in gaps.items()
    }
    return {
        translation: positions for translation, positions in narrowed.items() if len(positions) < len(part)
    }
