"""No sequence of actions publishes an optimal text unless every creator signed that very text."""

import contextlib
from collections import Counter

from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from annotation.common.errors import Refused
from annotation.consensus.actions import proposals, publishing, threads
from annotation.consensus.actions.panels import change_panel
from annotation.consensus.actions.signatures import sign, unsign
from annotation.consensus.actor import Actor
from annotation.consensus.models import Adoption, Fate, HistoryEntry, PanelRole, Proposal, Stage
from annotation.projects.models import Kind, TranslatedSegment
from tests.support import studies
from tests.support.panels import COORDINATOR, Panel

people = st.integers(0, 3)
positions = st.integers(1, 2)
picks = st.integers(0, 5)
wordings = st.sampled_from(["Red.", "Green.", "Blue."])
reached = Counter()


class Round(RuleBasedStateMachine):
    """Keeps its own account of who is a creator and what they had before them when they signed."""

    @initialize(head_start=st.booleans())
    def open(self, head_start):
        self.savepoint = transaction.savepoint()
        self.panel = Panel(studies.make_project(studies.sample_rows(1, 2)))
        self.actors = [Actor(member) for member in self.panel.members]
        self.creators = {0, 1, 2}
        self.signed = {}
        self.past = [[], [], [], []]
        if head_start:
            self.panel.agree()

    def teardown(self):
        if hasattr(self, "savepoint"):
            transaction.savepoint_rollback(self.savepoint)

    def attempt(self, action, *arguments):
        with contextlib.suppress(Refused):
            action(self.panel.text, *arguments)
            return True

    def pick(self, rows, index):
        keys = list(rows.order_by("-id").values_list("pk", flat=True))
        return keys[index % len(keys)] if keys else 0

    @rule(who=people, wording=wordings, position=positions)
    def propose(self, who, wording, position):
        with contextlib.suppress(Refused):
            self.panel.propose(self.actors[who], wording, position)

    @rule(who=st.lists(people, min_size=1) | st.just([0, 1, 2, 3]), index=picks)
    def back(self, who, index):
        proposal = self.pick(Proposal.objects.all(), index)
        for each in who:
            self.attempt(proposals.back, self.actors[each], [proposal])

    @rule(who=people, index=picks)
    def object(self, who, index):
        self.attempt(proposals.object_to, self.actors[who], self.pick(Proposal.objects.all(), index), "No.")

    @rule(who=people, index=picks)
    def retract(self, who, index):
        self.attempt(
            proposals.retract, self.actors[who], self.pick(Proposal.objects.filter(fate=Fate.OPEN), index)
        )

    @rule(who=st.lists(people, min_size=1) | st.just([0, 1, 2, 3]), age=st.sampled_from([0, 0, 0, 1]))
    def sign(self, who, age):
        for each in who:
            version = self.panel.text.version - age
            seen = self.panel.wordings()
            if self.attempt(sign, self.actors[each], version):
                assert (age, each in self.creators) == (0, True)
                self.signed[each] = (version, seen)

    @rule(who=people)
    def unsign(self, who):
        if self.attempt(unsign, self.actors[who]):
            del self.signed[who]

    @rule(who=people, index=picks, resolves=st.booleans())
    def talk(self, who, index, resolves):
        if resolves:
            self.attempt(threads.resolve, self.actors[who], self.pick(self.panel.text.threads, index))
        else:
            self.attempt(threads.comment, self.actors[who], "Hm.")

    @rule(who=people, part=st.sampled_from(PanelRole))
    def change_panel(self, who, part):
        with contextlib.suppress(Refused):
            change_panel(self.panel.round, COORDINATOR, {self.actors[who].member: part}, "A reason.")
            self.creators = self.creators | {who} if part == PanelRole.CREATOR else self.creators - {who}
            if part != PanelRole.CREATOR:
                self.signed.pop(who, None)

    @rule(optimal=st.sampled_from([True, True, False]), all_sign_first=st.booleans())
    def publish(self, optimal, all_sign_first):
        if all_sign_first:
            self.sign([0, 1, 2, 3], 0)
        text = self.panel.text
        try:
            translation = publishing.publish(text, COORDINATOR, text.version, optimal)
        except Refused:
            reached["refused"] += 1
            return
        reached[translation.kind] += 1
        assert (translation.kind == Kind.ORT) == optimal
        if optimal:
            published = dict(translation.texts.values_list("segment__position", "text"))
            assert len(published) == 2
            assert all(self.signed.get(each) == (text.version, published) for each in self.creators)
            assert not self.panel.open_proposals()
            assert not text.threads.filter(is_resolved=False).exists()

    @rule()
    def reopen(self):
        reached["reopened"] += bool(self.attempt(publishing.reopen, COORDINATOR))

    @invariant()
    def history_only_grows(self):
        tables = [
            HistoryEntry.objects.values(),
            Adoption.objects.values(),
            Proposal.objects.values("position", "author", "wording", "reason"),
            TranslatedSegment.objects.values(),
        ]
        now = [list(rows.order_by("id")) for rows in tables]
        assert [rows[: len(before)] for rows, before in zip(now, self.past, strict=True)] == self.past
        self.past = now

    @invariant()
    def converged_means_signed_by_all(self):
        text = self.panel.text
        assert len(self.creators) >= 2
        if text.stage == Stage.CONVERGED:
            assert all(
                self.signed.get(each) == (text.version, self.panel.wordings()) for each in self.creators
            )


def test_no_sequence_of_actions_breaks_the_method(db):
    run_state_machine_as_test(Round, settings=settings(max_examples=40, stateful_step_count=25))
    assert all(reached[outcome] for outcome in (Kind.ORT, Kind.UNCONVERGED, "refused", "reopened")), reached
