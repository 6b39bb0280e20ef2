"""Deciding who gets what a campaign lacks. Nothing is stored, so a preview and a hand-out share it."""

import random
from collections import Counter, defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from annotation.rating.campaigns.balancing import Loads
from annotation.rating.campaigns.coverage import Coverage, PassageCoverage
from annotation.rating.campaigns.eligibility import NOTHING
from annotation.rating.campaigns.new_assignments import PlannedAssignment, PlannedColumn
from annotation.rating.models import Anchors, AssignmentStatus
from scoring.design.meetings import Meetings, even_size

ANCHOR_COUNTS = {None: 1, Anchors.ONE: 1, Anchors.TWO: 2, Anchors.ALL: None, Anchors.NONE: 0}
# Nearly all columns are one of a few.
_column = lru_cache(1024)(PlannedColumn)


class PlannedPassage(NamedTuple):
    before: PassageCoverage
    # By translation, the new ratings that will count.
    added: Mapping[int, int]
    # Raters are left, but they know the other translations, and the coordinator has not chosen the anchors.
    awaits_anchors: bool

    @property
    def short(self) -> int:
        places = self.before.places.items()
        return sum(max(0, place.short - self.added.get(translation, 0)) for translation, place in places)


@dataclass
class Plan:
    # By rater.
    assignments: dict[int, list[PlannedAssignment]] = field(default_factory=lambda: defaultdict(list))
    # The passages that fall short now, in the project's order.
    passages: list[PlannedPassage] = field(default_factory=list)
    # Whether the choice of anchors makes a difference.
    turns_on_anchors: bool = False


class _Offer(NamedTuple):
    """What one rater could do in a passage."""

    # The translations that lack a rating, and that they may be given.
    lacking: frozenset[int]
    # The others that could stand beside those: new to the rater, and seen by them.
    new_anchors: frozenset[int]
    seen_anchors: frozenset[int]

    @property
    def merit(self) -> tuple[bool, int]:
        return not self.seen_anchors, len(self.lacking)


def _leads_up_to(assignment: PlannedAssignment, passage: PassageCoverage) -> bool:
    start = passage.passage.start
    return (
        assignment.passage.stop == start != passage.within.start and assignment.document == passage.document
    )


def _joined(first: PlannedAssignment, second: PlannedAssignment) -> PlannedAssignment | None:
    """None unless both show the same translations, for the same reasons."""
    if [column._replace(gaps=()) for column in first.columns] != [
        column._replace(gaps=()) for column in second.columns
    ]:
        return None
    columns = tuple(
        own._replace(gaps=own.gaps + later.gaps)
        for own, later in zip(first.columns, second.columns, strict=True)
    )
    return PlannedAssignment(first.document, range(first.passage.start, second.passage.stop), columns)


class _Planner:
    def __init__(self, coverage: Coverage, anchors: Anchors | None, generator: random.Random) -> None:
        self.coverage = coverage
        self.eligibility = coverage.eligibility
        self.anchors = anchors
        self.generator = generator
        self.screen_size = coverage.design.screen_size
        self.plan = Plan()
        self.times_as_anchor = Counter[int]()
        self.anchors_of_parts: dict[tuple[int, range, _Offer], list[int]] = {}
        # Thousands of passages ask the same few things of each rater.
        self._offer = cache(self._work_out_offer)
        self.loads = Loads(coverage.raters, generator)
        for given in coverage.survey.given.values():
            for work in given:
                if work.campaign and work.status != AssignmentStatus.WITHDRAWN:
                    self.loads.add(work.rater, len(work.passage))

    @cached_property
    def meetings(self) -> Meetings:
        return Meetings(work.translations for work in self.coverage.all_filling())

    def _work_out_offer(
        self, rater: int, seen: frozenset[int], shown: frozenset[int], lacking: frozenset[int]
    ) -> _Offer:
        allowed = self.eligibility.allowed(rater, seen, shown)
        return _Offer(
            lacking=allowed.intersection(lacking),
            new_anchors=allowed.difference(lacking),
            seen_anchors=(shown & seen) - self.eligibility.known[rater],
        )

    def _must_ask(self, offer: _Offer) -> bool:
        """A second rating by the same person is paid and does not count, so the coordinator is asked."""
        has_room = len(offer.lacking) < self.screen_size
        return self.anchors is None and has_room and bool(offer.seen_anchors) and not offer.new_anchors

    def _choose_anchors(self, passage: PassageCoverage, offer: _Offer) -> list[int]:
        rivals = offer.new_anchors | offer.seen_anchors
        room = self.screen_size - len(offer.lacking)
        if not rivals or not room:
            return []
        is_late = not any(passage.places[translation].filled for translation in offer.lacking) and any(
            passage.places[translation].filled for translation in rivals
        )
        if not (is_late or offer.seen_anchors or len(offer.lacking) == 1):
            return []
        self.plan.turns_on_anchors = True
        shuffled = self.generator.sample(sorted(rivals), len(rivals))
        # The anchors take turns, so that a late translation meets each of the others.
        shuffled.sort(key=lambda rival: (rival in offer.seen_anchors, self.times_as_anchor[rival]))
        chosen = shuffled[: ANCHOR_COUNTS[self.anchors]][:room]
        if passage.passage != passage.within:
            # The parts of one passage keep the same anchors, or they could not be joined.
            chosen = self.anchors_of_parts.setdefault((passage.document, passage.within, offer), chosen)
        self.times_as_anchor.update(chosen)
        return chosen

    def _assignment(self, passage: PassageCoverage, offer: _Offer) -> PlannedAssignment:
        anchors = self._choose_anchors(passage, offer)
        columns = tuple(
            _column(
                translation,
                passage.gaps[translation],
                is_anchor=translation in anchors,
                is_repeat=translation in offer.seen_anchors,
            )
            for translation in sorted({*offer.lacking, *anchors})
        )
        return PlannedAssignment(passage.document, passage.passage, columns)

    def _going_on(self, passage: PassageCoverage) -> set[int]:
        if passage.passage == passage.within:
            return set()
        return {
            rater for rater, planned in self.plan.assignments.items() if _leads_up_to(planned[-1], passage)
        }

    def _give(self, rater: int, assignment: PlannedAssignment, passage: PassageCoverage) -> None:
        """Neighbouring parts of a passage are joined if they can be, since each may have a fee."""
        planned = self.plan.assignments[rater]
        if planned and _leads_up_to(planned[-1], passage) and (whole := _joined(planned[-1], assignment)):
            planned[-1] = whole
        else:
            planned.append(assignment)

    def give_to_everyone(self, passage: PassageCoverage) -> PlannedPassage:
        seen = self.coverage.seen(passage.document, passage.passage)
        shown = frozenset(passage.places)
        # Raters who have seen and know the same are dealt with at once.
        alike = defaultdict(list)
        known = self.eligibility.known
        for rater in self.coverage.raters:
            alike[seen.get(rater, NOTHING), known[rater]].append(rater)
        added = Counter[int]()
        awaits_anchors = False
        for (seen_by_them, _), raters in alike.items():
            offer = self._offer(raters[0], seen_by_them, shown, shown)
            if offer.lacking and self._must_ask(offer):
                awaits_anchors = True
            elif offer.lacking:
                assignment = self._assignment(passage, offer)
                for rater in raters:
                    self._give(rater, assignment, passage)
                added.update(dict.fromkeys(assignment.new_translations, len(raters)))
        return PlannedPassage(passage, added, awaits_anchors)

    def _offers(
        self,
        raters: Sequence[int],
        seen: Mapping[int, frozenset[int]],
        shown: frozenset[int],
        lacking: frozenset[int],
    ) -> dict[int, _Offer]:
        """By rater, up to the first who is new to the passage and can take all that it lacks."""
        offers = {}
        for rater in raters:
            offer = self._offer(rater, seen.get(rater, NOTHING), shown, lacking)
            if offer.lacking:
                offers[rater] = offer
            if offer.lacking == lacking and not offer.seen_anchors:
                break
        return offers

    def give_to_some(self, passage: PassageCoverage) -> PlannedPassage:
        """Someone new to the passage comes first, then who can take most of it, then who has least to do."""
        seen = self.coverage.seen(passage.document, passage.passage)
        shown = frozenset(passage.places)
        # Whoever has the part before goes on, so that the two can be one assignment.
        going_on = self._going_on(passage)
        raters = self.loads.lightest_first()
        if going_on:
            raters.sort(key=lambda rater: rater not in going_on)
        short = {translation: places.short for translation, places in passage.places.items()}
        added = dict.fromkeys(shown, 0)
        assignment_for: dict[_Offer, PlannedAssignment] = {}
        while lacking := frozenset(key for key in shown if short[key] > added[key]):
            offers = self._offers(raters, seen, shown, lacking)
            possible = [rater for rater, offer in offers.items() if not self._must_ask(offer)]
            if not possible:
                return PlannedPassage(passage, added, awaits_anchors=bool(offers))
            chosen = max(possible, key=lambda rater: offers[rater].merit)
            offer = offers[chosen]
            # With anchors to choose, each rater gets their own.
            if offer not in assignment_for or offer.lacking != shown:
                assignment_for[offer] = self._assignment(passage, offer)
            self._give(chosen, assignment_for[offer], passage)
            self.loads.add(chosen, len(passage.passage))
            raters.remove(chosen)
            for translation in assignment_for[offer].new_translations:
                added[translation] += 1
        return PlannedPassage(passage, added, awaits_anchors=False)

    def _screen(self, lacked: Mapping[int, int]) -> frozenset[int]:
        """Those that lack most come first, or the last places could all be of one translation."""
        most = max(lacked.values())
        shuffled = self.generator.sample(sorted(lacked), len(lacked))
        neediest = [key for key in shuffled if lacked[key] == most]
        screen = self.meetings.fill([], neediest, even_size(len(neediest), self.screen_size))
        if len(screen) == 1:
            others = [key for key in shuffled if key not in screen]
            screen = self.meetings.fill(screen, others, self.screen_size)
        self.meetings.note(screen)
        return frozenset(screen)

    def _next_in_turn(
        self, turns: deque[int], seen: Mapping[int, frozenset[int]], lacking: frozenset[int]
    ) -> int:
        """Someone is passed over if they would get a translation alone, or leave one over for another."""
        enough = len(lacking) if len(lacking) <= self.screen_size else min(2, self.screen_size)
        for rater in turns:
            if len(self.eligibility.allowed(rater, seen.get(rater, NOTHING), lacking)) >= enough:
                return rater
        return turns[0]

    def give_in_screens(self, passage: PassageCoverage) -> PlannedPassage:
        """The screens of a passage go to different raters, whose severity can then be compared."""
        seen = self.coverage.seen(passage.document, passage.passage)
        short = {translation: places.short for translation, places in passage.places.items()}
        added = dict.fromkeys(short, 0)
        raters = self.loads.lightest_first()
        raters.sort(key=lambda rater: rater in seen)
        turns = deque(raters)
        while turns and (lacking := frozenset(key for key in short if short[key] > added[key])):
            rater = self._next_in_turn(turns, seen, lacking)
            turns.remove(rater)
            allowed = self.eligibility.allowed(rater, seen.get(rater, NOTHING), lacking)
            if not allowed:
                continue
            is_for_everyone = self.coverage.design.raters_wanted is None
            screen = self._screen({key: 1 if is_for_everyone else short[key] - added[key] for key in allowed})
            columns = tuple(_column(key, passage.gaps[key]) for key in sorted(screen))
            self.plan.assignments[rater].append(PlannedAssignment(passage.document, passage.passage, columns))
            self.loads.add(rater, len(passage.passage))
            seen[rater] = seen.get(rater, NOTHING) | screen
            turns.append(rater)
            for translation in screen:
                added[translation] += 1
        return PlannedPassage(passage, added, awaits_anchors=False)

    def give(self, passage: PassageCoverage) -> PlannedPassage:
        lacking = sum(places.short > 0 for places in passage.places.values())
        if lacking > self.screen_size:
            return self.give_in_screens(passage)
        if self.coverage.design.raters_wanted:
            return self.give_to_some(passage)
        return self.give_to_everyone(passage)


def plan_work(
    coverage: Coverage, short: Sequence[PassageCoverage], anchors: Anchors | None, generator: random.Random
) -> Plan:
    """Fills the given passages of the coverage."""
    planner = _Planner(coverage, anchors, generator)
    # Longest first, so that the short passages even out what the long ones leave.
    longest_first = sorted(range(len(short)), key=lambda index: -len(short[index].within))
    planned = {index: planner.give(short[index]) for index in longest_first}
    plan = planner.plan
    plan.passages = [planned[index] for index in range(len(short))]
    plan.turns_on_anchors |= any(passage.awaits_anchors for passage in plan.passages)
    return plan
