"""What handing out would do. `hand_out` carries out just this."""

import hashlib
import random
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils.crypto import salted_hmac

from annotation.common.phrasing import counted, listed
from annotation.projects.members.standing import Standing
from annotation.rating.campaigns.budgets import Ledger, amount_in_words, commitment_of
from annotation.rating.campaigns.comparability import incomparable
from annotation.rating.campaigns.coverage import PassageCoverage
from annotation.rating.campaigns.design import Design
from annotation.rating.campaigns.estimates import Estimate, estimate
from annotation.rating.campaigns.given_work import GivenWork
from annotation.rating.campaigns.new_assignments import PlannedWork, exercises_due
from annotation.rating.campaigns.planning import Plan, plan_work
from annotation.rating.campaigns.tried_designs import TriedDesign
from annotation.rating.campaigns.walk_order import in_walk_order
from annotation.rating.models import Anchors, AssignmentStatus, BudgetUnit, Campaign


class AnchorChoice(NamedTuple):
    anchors: Anchors
    estimate: Estimate


class RatingsSpread(NamedTuple):
    """Among the translations of a passage."""

    fewest: int
    most: int

    def __str__(self) -> str:
        return str(self.most) if self.fewest == self.most else f"{self.fewest} to {self.most}"


@dataclass
class PassageChange:
    """Passages whose ratings, counted and open, go from one number to another."""

    before: RatingsSpread
    after: RatingsSpread
    is_short: bool
    names: list[str]

    @property
    def some_names(self) -> str:
        return listed(self.names, most=6)


class Preview(TriedDesign):
    def __init__(self, campaign: Campaign, design: Design) -> None:
        super().__init__(campaign, design)
        self.ledger = Ledger(campaign, self.pace)
        self.plan = self._plan(design.anchors)
        self.work = self._with_exercises(self.plan)
        self.estimate = self._estimate(self.work)

    def _plan(self, anchors: Anchors | None) -> Plan:
        """A budget buys whole passages, as far along the walk as it reaches."""
        if self.design.budget is None:
            return self._fill(self.coverage.short_passages, anchors)
        short = [passage for passage in in_walk_order(self.coverage) if passage.short]

        def is_too_dear(count: int) -> bool:
            work = self._with_exercises(self._fill(short[:count], anchors))
            return not self.ledger.has_room(self.design.budget, commitment_of(self._estimate(work)))

        affordable = bisect_left(range(1, len(short) + 1), True, key=is_too_dear)
        return self._fill(short[:affordable], anchors)

    def _fill(self, passages: list[PassageCoverage], anchors: Anchors | None) -> Plan:
        # The same until more is given out, so that a dry run foretells the real one. It orders no columns.
        given = sum(map(len, self.survey.given.values()))
        seed = salted_hmac("hand-out", f"{self.project.slug}/{given}").digest()
        return plan_work(self.coverage, passages, anchors, random.Random(seed))

    def _with_exercises(self, plan: Plan) -> PlannedWork:
        work = dict(plan.assignments)
        for rater, exercises in exercises_due(
            self.project, self.survey.eligibility, work, self.design.task.protocol
        ).items():
            work[rater] = [*work.get(rater, ()), *exercises]
        return work

    def _estimate(self, work: PlannedWork) -> Estimate:
        return estimate(work, list(self.members.values()), self.documents, self.pace)

    @cached_property
    def stranded(self) -> list[GivenWork]:
        """Unstarted work that its rater cannot do and others now get. If it stayed, both might be paid."""
        refilled = {passage.before.document for passage in self.plan.passages if any(passage.added.values())}
        return [
            work
            for document in sorted(refilled)
            for work in self.survey.given.get(document, ())
            if work.status == AssignmentStatus.ASSIGNED
            and work.campaign is not None
            and work.campaign == self.campaign.pk
            and self.survey.eligibility.standings[work.rater] != Standing.AVAILABLE
        ]

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr([work.pk for work in self.stranded]).encode())
        for rater, planned in sorted(self.work.items()):
            digest.update(f"{rater}:{''.join(assignment.description for assignment in planned)}".encode())
        return digest.hexdigest()

    @cached_property
    def anchor_choices(self) -> list[AnchorChoice]:
        """What each choice would cost, or nothing if it makes no difference."""
        if not self.plan.turns_on_anchors:
            return []
        choices = []
        for anchors in Anchors:
            work = self.work if anchors == self.design.anchors else self._with_exercises(self._plan(anchors))
            choices.append(AnchorChoice(anchors, self._estimate(work)))
        return choices

    @property
    def late_translations(self) -> str:
        """Those that lack more ratings than another translation of their passage."""
        late: set[int] = set()
        for planned in self.plan.passages:
            least = min(places.short for places in planned.before.places.values())
            late.update(key for key, places in planned.before.places.items() if places.short > least)
        return listed(self.project.translations.filter(pk__in=late)) or "the last translations"

    @property
    def shown_anchors(self) -> Anchors | None:
        """The choice that this plan amounts to. Until one is made, it may be none of them."""
        if self.design.anchors:
            return self.design.anchors
        return Anchors.ONE if (Anchors.ONE, self.estimate) in self.anchor_choices else None

    @cached_property
    def changes(self) -> list[PassageChange]:
        """Those that stay short come first."""
        names = defaultdict(list)
        for planned in self.plan.passages:
            before = [place.filled for place in planned.before.places.values()]
            after = [place.filled + planned.added.get(key, 0) for key, place in planned.before.places.items()]
            spreads = RatingsSpread(min(before), max(before)), RatingsSpread(min(after), max(after))
            name = self.documents.name_of(planned.before.document, planned.before.passage)
            names[*spreads, planned.short > 0].append(name)
        changes = [PassageChange(*change, passages) for change, passages in names.items()]
        return sorted(changes, key=lambda change: (not change.is_short, change.before, change.after))

    def headline(self, verb: str = "Handed out") -> str:
        real_counts = [len(planned) for planned in self.plan.assignments.values()]
        if not real_counts:
            if self.coverage.short_passages:
                return "Nothing can be handed out."
            return "Nothing new to hand out: the passages have their raters already."
        spread = RatingsSpread(min(real_counts), max(real_counts))
        each = f", {spread} each" if len(real_counts) > 1 else ""
        assignments = counted(sum(real_counts), "assignment")
        return f"{verb} {assignments} to {counted(len(real_counts), 'translator')}{each}."

    @cached_property
    def shortfalls(self) -> list[str]:
        """Why texts will still lack ratings."""
        still_short = [passage for passage in self.plan.passages if passage.short]
        waiting = [passage for passage in still_short if passage.awaits_anchors]
        reasons = []
        if waiting:
            reasons.append(
                f"In {counted(len(waiting), 'passage')}, only those who know the other translations "
                "are left. Choose the anchors: one, two, all or none."
            )
        if too_few := len(still_short) - len(waiting):
            reasons.append(
                f"Too few raters could be found for {counted(too_few, 'passage')}: "
                "the others have had these texts, wrote them, or cannot work. Add a translator."
            )
        budget = self.design.budget
        if budget and (unbought := len(self.coverage.short_passages) - len(self.plan.passages)):
            reasons.append(
                f"The budget of {amount_in_words(budget.amount, budget.unit, self.project)} "
                f"leaves out {counted(unbought, 'passage')}."
            )
            if budget.unit != BudgetUnit.JUDGEMENTS:
                reasons[-1] += " It sets twice the expected time aside, so there may be room for more later."
        return reasons + incomparable(self.coverage, self.plan.assignments)

    @cached_property
    def remarks(self) -> list[str]:
        return [
            *self.on_translations(),
            *self._on_anchors(),
            *self._on_people(),
            *self.on_documents(),
            *self._on_earlier_work(),
        ]

    def _on_anchors(self) -> list[str]:
        remarks = []
        if self.estimate.anchors:
            anchors = counted(self.estimate.anchors, "rating is", "ratings are")
            remarks.append(
                f"{anchors} of anchors: translations that have their ratings, shown for comparison."
            )
        if self.estimate.repeats:
            repeats = counted(self.estimate.repeats, "rating is", "ratings are")
            remarks.append(
                f"{repeats} by someone who has had that text before. "
                "That is paid, and their first rating counts."
            )
        return remarks

    def _on_people(self) -> list[str]:
        remarks = []
        standings = self.survey.eligibility.standings
        chosen = self.survey.translators if self.design.raters is None else self.design.raters
        unavailable = [rater for rater in sorted(chosen) if standings[rater] != Standing.AVAILABLE]
        if unavailable:
            people = [
                f"{self.members[rater].name} ({standings[rater].label.lower()})" for rater in unavailable
            ]
            remarks.append(f"No work goes to {listed(people)}.")
        if self.stranded:
            holders = dict.fromkeys(self.members[work.rater].name for work in self.stranded)
            stranded = counted(len(self.stranded), "unstarted assignment is", "unstarted assignments are")
            remarks.append(f"{stranded} taken back from {listed(holders)}.")
        outsiders = [
            self.members[rater] for rater in self.survey.eligibility.available if rater not in chosen
        ]
        if outsiders and self.shortfalls:
            remarks.append(f"The design leaves out {listed(outsiders)}, who could help.")
        if self.estimate.exercises:
            remarks.append(
                f"Practice and attention checks add {counted(self.estimate.exercises, 'assignment')}."
            )
        return remarks

    def _on_earlier_work(self) -> list[str]:
        unwanted = 0
        for document, given in self.survey.given.items():
            own = [work for work in given if work.campaign == self.campaign.pk and work.campaign is not None]
            unstarted = [work for work in own if work.status == AssignmentStatus.ASSIGNED]
            wanted = (
                set[int]().union(*self.coverage.design_passages.get(document, ())) if unstarted else set()
            )
            unwanted += sum(
                not (wanted.issuperset(work.passage) and work.translations <= self.design.translations)
                for work in unstarted
            )
        if not unwanted:
            return []
        assignments = counted(unwanted, "unstarted assignment has", "unstarted assignments have")
        return [
            f"{assignments} texts that the design no longer wants. They stay and are paid, "
            "unless you first undo their hand-out on the campaign's page."
        ]
