"""Whatever has happened to a study, one hand-out completes it, and no work or pay is lost on the way."""

import contextlib
import random
from collections import Counter, defaultdict
from dataclasses import replace

import pytest
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from annotation.common.errors import Refused
from annotation.corrections.changes import TextCorrection
from annotation.corrections.correcting import correct_texts
from annotation.projects.members.anonymising import anonymise
from annotation.projects.members.leaving_out import set_left_out
from annotation.projects.members.links import issue_link, revoke_links
from annotation.projects.models import TranslatedSegment
from annotation.projects.rubric import Rubric
from annotation.projects.texts.authors import add_authors
from annotation.rating.campaigns.design import design_of
from annotation.rating.campaigns.handing_out import hand_out, undo_handout
from annotation.rating.campaigns.previewing import Preview
from annotation.rating.campaigns.reassigning import reassign
from annotation.rating.campaigns.reopening import reopen, undo_reopening
from annotation.rating.campaigns.saved_designs import save_campaign
from annotation.rating.campaigns.taking_back import take_back
from annotation.rating.models import OPEN_STATUSES, Anchors, Assignment, Campaign, Column
from tests.support import studies

NAMES = ["Alpha", "Beta", "Gamma", "Delta"]
SEGMENTS = 3
picks = st.integers(0, 11)
# How many assignments each hand-out after the first has added.
refills = []


def pick(choices, number):
    choices = list(choices)
    return choices[number % len(choices)] if choices else None


class Study(RuleBasedStateMachine):
    """Keeps its own account of who can work and of the time spent, and counts text by text."""

    @initialize(
        wanted=st.sampled_from([1, 2, 2, None]), anchors=st.sampled_from([None, *Anchors]), done=picks
    )
    def start(self, wanted, anchors, done):
        self.savepoint = transaction.savepoint()
        self.documents, self.width = 2, 2
        rubric = Rubric.from_lines("Overall", 0, 6)
        self.project = studies.make_project(studies.sample_rows(2, SEGMENTS, NAMES[:2]), rubric=rubric)
        self.people = []
        self.revoked, self.left_out, self.erased = set(), set(), set()
        self.seconds = self.corrections = 0
        self.done = set()
        for _ in range(2 + done // 3):
            self.invite()
        design = studies.design(self.project, raters_per_passage=wanted, anchors=anchors, length=2)
        self.campaign = hand_out(Campaign(project=self.project, name="Study"), design).campaign
        for number in range(done % 4):
            self.work(number, "submit")

    def teardown(self):
        if hasattr(self, "savepoint"):
            try:
                self.hand_out()
            finally:
                transaction.savepoint_rollback(self.savepoint)

    def can_work(self, member_id):
        return member_id not in self.revoked | self.left_out | self.erased

    def person(self, number):
        member = pick(self.people, number)
        member.refresh_from_db()
        return member

    def open_work(self, number):
        held = Assignment.objects.filter(status__in=OPEN_STATUSES).exclude(
            member__in=self.revoked | self.erased
        )
        return pick(held.order_by("pk"), number)

    @rule()
    def invite(self):
        self.people.append(studies.add_translator(self.project))
        issue_link(self.people[-1])

    @rule(number=picks)
    def revoke_or_restore(self, number):
        member = self.person(number)
        if member.pk not in self.erased:
            (issue_link if member.pk in self.revoked else revoke_links)(member)
            self.revoked ^= {member.pk}

    @rule(number=picks)
    def leave_out_or_count_in(self, number):
        member = self.person(number)
        self.left_out ^= {member.pk}
        set_left_out(member, member.pk in self.left_out, "A reason.", "Sample")

    @rule(number=picks)
    def anonymise(self, number):
        member = self.person(number)
        anonymise(member, "Sample")
        self.erased.add(member.pk)

    @rule(number=picks, translation=picks)
    def name_an_author(self, number, translation):
        add_authors(pick(self.project.translations.all(), translation), [self.person(number)])

    @rule(is_translation=st.booleans())
    def import_late(self, is_translation):
        self.width = min(len(NAMES), self.width + is_translation)
        self.documents = min(4, self.documents + (not is_translation))
        header, *rows = studies.sample_rows(self.documents, SEGMENTS, NAMES[: self.width])
        texts = TranslatedSegment.objects.values_list(
            "segment__document__name", "segment__position", "translation__name", "text"
        )
        known = {(document, position, name): text for document, position, name, text in texts}
        for index, row in enumerate(rows):
            for column, name in enumerate(header[2:], 2):
                row[column] = known.get((row[0], index % SEGMENTS + 1, name), row[column])
        studies.import_file(self.project, [header, *rows])
        self.change_design(translations=studies.ids(self.project.translations.all()))

    def change_design(self, **changes):
        with contextlib.suppress(Refused):
            save_campaign(self.campaign, replace(design_of(self.campaign), **changes))

    @rule(start=st.integers(1, 2), length=st.sampled_from([1, 2, None]))
    def change_passages(self, start, length):
        self.change_design(start=start, length=length)

    @rule(number=picks, rate_again=st.booleans())
    def correct(self, number, rate_again):
        text = pick(TranslatedSegment.objects.order_by("pk"), number)
        self.corrections += 1
        correction = TextCorrection(text.segment_id, text.translation_id, f"Wording {self.corrections}.")
        correct_texts(self.project, [correction], rate_again=rate_again)

    @rule(number=picks)
    def correct_what_a_leaver_rated(self, number):
        if column := pick(Column.objects.filter(assignment__status="submitted").order_by("pk"), number):
            assignment = column.assignment
            revoke_links(assignment.member)
            self.revoked.add(assignment.member_id)
            segment = assignment.document.segments.get(position=assignment.last_segment)
            self.corrections += 1
            correction = TextCorrection(segment.pk, column.translation_id, f"Wording {self.corrections}.")
            correct_texts(self.project, [correction], rate_again=True)

    @rule(number=picks, how_far=st.sampled_from(["read", "begin", "submit", "submit", "all"]))
    def work(self, number, how_far):
        while assignment := self.open_work(number):
            studies.enter(assignment, {"active": 60})
            self.seconds += 60
            if how_far != "read":
                studies.rate(assignment, submit=how_far != "begin")
            if assignment.submitted_at:
                self.done.add(assignment.pk)
            if how_far != "all":
                break

    @rule(number=picks)
    def import_a_translation_and_hand_out(self, number):
        self.work(number, "submit")
        self.import_late(is_translation=True)
        self.hand_out()

    @rule(number=picks, successor=picks)
    def reassign(self, number, successor):
        if assignment := self.open_work(number):
            for offset in range(len(self.people)):
                with contextlib.suppress(Refused):
                    reassign(
                        Assignment.objects.filter(pk=assignment.pk), self.person(successor + offset), "Sample"
                    )
                    break

    @rule(number=picks)
    def take_back(self, number):
        take_back(self.person(number))

    @rule(number=picks, action=st.sampled_from([reopen, undo_reopening]))
    def reopen_or_undo(self, number, action):
        if assignment := pick(Assignment.objects.exclude(status="assigned").order_by("pk"), number):
            with contextlib.suppress(Refused):
                action(assignment, "Sample")

    @rule()
    def undo_the_last_hand_out(self):
        if handout := self.campaign.handouts.last():
            with contextlib.suppress(Refused):
                undo_handout(handout)

    def authorships(self):
        return set(self.project.translations.exclude(authors=None).values_list("authors", "name"))

    def ratings_by_text(self):
        """Those in the download, and those that someone who can work is to give."""
        rows = studies.table(self.project, "segment-ratings")
        counted = Counter((row["document"], row["segment"], row["translation"]) for row in rows)
        under_way = Counter()
        own = self.authorships()
        for column in Column.objects.filter(assignment__status__in=OPEN_STATUSES, is_repeat=False):
            assignment, name = column.assignment, column.translation.name
            if self.can_work(assignment.member_id) and (assignment.member_id, name) not in own:
                under_way.update(
                    (assignment.document.name, position, name) for position in assignment.passage
                )
        return counted, under_way

    def given(self):
        """By text, each rater who has been given it, but not as a second look at an anchor."""
        given = defaultdict(list)
        for column in Column.objects.filter(is_repeat=False).select_related(
            "assignment__document", "translation"
        ):
            assignment = column.assignment
            for position in assignment.passage:
                given[assignment.document.name, position, column.translation.name].append(
                    assignment.member_id
                )
        return given

    def wanted_texts(self):
        design = design_of(self.campaign)
        positions = range(design.start, SEGMENTS + 1)[: design.length]
        names = self.project.translations.filter(pk__in=design.translations).values_list("name", flat=True)
        documents = self.project.documents.values_list("name", flat=True)
        return [
            (document, position, name) for document in documents for position in positions for name in names
        ]

    def check_new_work(self, preview, new_work):
        promised = Counter(
            (rater, each.document, each.passage, frozenset(column.translation for column in each.columns))
            for rater, planned in preview.work.items()
            for each in planned
        )
        stored = Counter(
            (
                each.member_id,
                each.document_id,
                each.passage,
                studies.ids(c.translation for c in each.columns.all()),
            )
            for each in new_work
        )
        assert stored == promised
        own = self.authorships()
        for assignment in new_work:
            names = {column.translation.name for column in assignment.columns.all()}
            assert self.can_work(assignment.member_id)
            assert not {(assignment.member_id, name) for name in names} & own
            could_see = {
                name for _, _, name in self.wanted_texts() if (assignment.member_id, name) not in own
            }
            assert len(names) > 1 or len(could_see) == 1 or preview.design.anchors == Anchors.NONE
            assert preview.design.anchors or not assignment.columns.filter(is_repeat=True)

    @rule()
    def hand_out(self):
        self.campaign.refresh_from_db()
        design = design_of(self.campaign)
        before = sum(self.ratings_by_text(), Counter())
        earlier = list(Assignment.objects.values_list("pk", flat=True))
        preview = Preview(self.campaign, design)
        hand_out(self.campaign, confirmed=preview.fingerprint, generator=random.Random(1))
        self.check_new_work(preview, list(Assignment.objects.exclude(pk__in=earlier)))
        anchors = Counter(
            (preview.documents.names[each.document], position, column.translation)
            for planned in preview.work.values()
            for each in planned
            for column in each.columns
            for position in each.passage
            if column.is_anchor and not column.is_repeat
        )
        ids = dict(self.project.translations.values_list("name", "pk"))
        counted, under_way = self.ratings_by_text()
        table = {
            (row["document"], position, row["translation"]): row
            for row in studies.table(self.project, "coverage")
            for position in range(row["first_segment"], row["last_segment"] + 1)
        }
        assert sorted(table) == sorted(self.wanted_texts())
        given, own = self.given(), self.authorships()
        for text, row in table.items():
            document, position, name = text
            assert (row["counted"], row["open"]) == (counted[text], under_way[text])
            assert design.raters_per_passage in (None, row["wanted"])
            filled = counted[text] + under_way[text] - anchors[document, position, ids[name]]
            # Withdrawn work may cover part of a passage, and bars its rater from all of it.
            part = range(row["first_segment"], row["last_segment"] + 1)
            free = [
                member
                for member in self.people
                if self.can_work(member.pk)
                and (member.pk, name) not in own
                and not any(member.pk in given[document, other, name] for other in part)
            ]
            if filled < row["wanted"]:
                assert preview.shortfalls
                assert not free or (design.anchors is None and "Choose the anchors" in preview.shortfalls[0])
            elif design.raters_per_passage:
                assert filled == max(row["wanted"], before[text])
            else:
                assert not free
        refills.append(preview.estimate.assignments)
        assert not hand_out(self.campaign).work

    @invariant()
    def no_one_has_a_text_twice(self):
        assert all(len(raters) == len(set(raters)) for raters in self.given().values())

    @invariant()
    def no_pay_is_lost(self):
        pay = studies.table(self.project, "pay")
        assert sum(row["minutes"] for row in pay) == pytest.approx(self.seconds / 60)
        assert sum(row["documents"] for row in pay) == len(self.done)


def test_one_hand_out_completes_any_study(db):
    run_state_machine_as_test(Study, settings=settings(max_examples=25, stateful_step_count=25))
    assert sum(map(bool, refills)) > 5
