"""No sequence of actions gets a round stuck, publishes what was not signed, or makes a record untrue."""

import contextlib
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from itertools import permutations
from operator import itemgetter
from typing import NamedTuple

from django.db import transaction

from annotation.common.errors import Refused
from annotation.common.joins import as_one
from annotation.common.phrasing import counted, listed
from annotation.consensus.actions import documents, drafting, proposals, publishing, threads
from annotation.consensus.actions.panels import change_panel
from annotation.consensus.actions.signatures import sign, unsign
from annotation.consensus.actions.undoing import undo
from annotation.consensus.actor import Actor
from annotation.consensus.models import (
    Adoption,
    Ending,
    Fate,
    HistoryEntry,
    PanelRole,
    Proposal,
    Stage,
    Stance,
)
from annotation.consensus.reading.progress import progress_of
from annotation.consensus.reading.record import record_of
from annotation.consensus.reading.steps import decisions_of
from annotation.consensus.reading.viewers import Viewer
from annotation.consensus.reading.working_text import OPEN_STAGES, fingerprint, signers, working_text
from annotation.projects.access import Access
from annotation.projects.models import Kind, Role, TranslatedSegment
from tests.support import studies
from tests.support.panels import COORDINATOR, Panel, join_in

WALKS = 15
STEPS = 25
SEGMENTS = 3
EVERYONE = [0, 1, 2, 3]
STARTS = ["joined", "agreed", "discussion", "gaps", "unwritten"]
# The arguments that a rule may be given. What is listed twice comes twice as often.
GROUPS = [EVERYONE, EVERYONE, EVERYONE, [0], [1], [2, 3], [1, 0], [2, 1, 0]]
PICKS = [0, 0, 0, 1, 2, 5]
EITHER = [True, False]
FOLLOWINGS = [(), (), ("",), ("",), ("Grey.",), ("", ""), ("Grey.", "")]
SEATINGS = [{person: part} for person in EVERYONE for part in PanelRole] + [
    {leaver: PanelRole.NONE, newcomer: PanelRole.CREATOR} for leaver, newcomer in permutations(EVERYONE, 2)
]
rules = []
reached = Counter()
# Those from which the way to a published text has been walked.
known_situations = set()


def rule(stages, weight=1, **choices):
    """A step of the walk. It is mostly taken in these stages, where it is not simply refused."""

    def register(method):
        rules.append(Rule(method, stages, weight, choices))
        return method

    return register


class Rule(NamedTuple):
    method: Callable
    stages: Collection[str]
    weight: float
    choices: dict


@dataclass
class Account:
    """What the test has seen happen to one text."""

    # By person, the version and the wordings that they had before them when they last signed.
    signed: dict = field(default_factory=dict)
    # By version, its wordings.
    versions: dict = field(default_factory=dict)
    # Each publication's record, as it read at the time.
    records: list = field(default_factory=list)
    # The decisions and comments that went through, by their name in the history.
    done: Counter = field(default_factory=Counter)
    undone: Counter = field(default_factory=Counter)
    # Those who have handed in a draft, and not taken it back.
    handed_in: set = field(default_factory=set)


class Walk:
    """Keeps its own account of who is a creator and what they had before them when they signed."""

    def __init__(self, start):
        project = studies.make_project(studies.sample_rows(2, SEGMENTS))
        self.documents = list(project.documents.all())
        beta = project.translations.get(name="Beta")
        join_in(beta, self.documents[0], 3)
        beta.texts.filter(segment__document=self.documents[1]).delete()
        if start == "gaps":
            beta.texts.filter(segment__position=1).delete()
        drafts = () if start == "unwritten" else ("Alpha", "Beta")
        self.panel = Panel(project, drafts=drafts, are_authors=start == "gaps")
        self.actors = [Actor(member) for member in self.panel.members]
        self.creators = {0, 1, 2}
        self.accounts = defaultdict(Account)
        self.past = [[], [], [], []]
        self.checked = None
        # The last action that went through: who took it, and how things stood before.
        self.last_action = None
        if start in ("agreed", "joined"):
            self.panel.agree()
        if start == "joined":
            self.panel.adopt("Both.", 1, [""])

    def step(self, generator):
        text = self.panel.text
        stage = text.ending or text.stage
        weights = [rule.weight if stage in rule.stages else rule.weight / 20 for rule in rules]
        [rule] = generator.choices(rules, weights)
        rule.method(self, **{name: generator.choice(options) for name, options in rule.choices.items()})
        self.holds_after_every_change()

    @property
    def account(self):
        return self.accounts[self.panel.key]

    def decided(self):
        """All that an undoing must put back."""
        text = self.panel.text
        stances = Stance.objects.filter(proposal__text=text, proposal__fate=Fate.OPEN)
        return (
            text.stage,
            self.panel.wordings(),
            set(stances.values_list("proposal", "member", "backs", "reason")),
            signers(text),
            list(text.threads.values_list("is_resolved")),
        )

    def attempt(self, action, actor, *arguments):
        before = self.decided()
        with contextlib.suppress(Refused):
            action(self.panel.text, actor, *arguments)
            self.last_action = (action, actor, before)
            return True

    def coordinate(self, action, *arguments):
        self.last_action = None
        with contextlib.suppress(Refused):
            action(self.panel.round, COORDINATOR, *arguments)
            reached[action.__name__] += 1
            return True

    def pick(self, rows, index):
        keys = list(rows.order_by("-id").values_list("pk", flat=True))
        return keys[index % len(keys)] if keys else 0

    def record(self, publication):
        reader = Access(self.panel.project, {Role.RESEARCHER})
        return record_of(Viewer(reader, self.panel.round), self.panel.text, publication)

    def hand_in_owed(self, who, joined=()):
        [progress] = progress_of(self.panel.round.texts.filter(pk=self.panel.key))
        handed_in = set()
        for person in set(who):
            actor = self.actors[person]
            if progress.tasks(actor.member.pk) == ["Your draft"]:
                self.panel.write_draft(actor, f"By {person}, {{}}.", joined)
                drafting.hand_in(self.panel.text, actor)
                handed_in.add(person)
        return handed_in

    @rule([Stage.DRAFTING], 3, who=GROUPS, joined=[(), (2,), (2, 3)])
    def hand_in(self, who, joined):
        self.last_action = None
        self.account.handed_in |= self.hand_in_owed(who, joined)

    @rule([Stage.DRAFTING], who=EVERYONE)
    def take_draft_back(self, who):
        if self.attempt(drafting.take_back, self.actors[who]):
            self.account.handed_in.discard(who)

    @rule(
        OPEN_STAGES,
        4,
        who=EVERYONE,
        wording=["Red.", "Green.", "Blue."],
        position=[1, 1, 2, 3],
        following=FOLLOWINGS,
        backers=GROUPS,
        regrets=[True, False, False],
    )
    def propose(self, who, wording, position, following, backers, regrets):
        def propose(_, actor):
            self.panel.propose(actor, wording, position, following)

        if self.attempt(propose, self.actors[who]):
            self.back(backers, 0)
            if regrets:
                self.undo_the_last_action()

    @rule(
        [Stage.DISCUSSION],
        5,
        who=GROUPS,
        number=[1, 2],
        chosen=[[1, 2, 3], [1], [2], [3]],
        regrets=[True, False, False],
    )
    def take_draft(self, who, number, chosen, regrets):
        for person in who:
            self.attempt(proposals.take_draft, self.actors[person], f"Draft {number}", chosen)
        if regrets:
            self.undo_the_last_action()

    @rule(OPEN_STAGES, 2, who=GROUPS, index=PICKS)
    def back(self, who, index):
        proposal = self.pick(Proposal.objects.all(), index)
        for person in who:
            self.attempt(proposals.back, self.actors[person], [proposal])

    @rule(OPEN_STAGES, who=EVERYONE, index=PICKS)
    def object(self, who, index):
        proposal = self.pick(Proposal.objects.all(), index)
        if self.attempt(proposals.object_to, self.actors[who], proposal, f"No, {index}."):
            self.account.done["objected"] += 1

    @rule(OPEN_STAGES, 2, who=EVERYONE, index=PICKS)
    def retract(self, who, index):
        proposal = self.pick(Proposal.objects.filter(fate=Fate.OPEN), index)
        self.attempt(proposals.retract, self.actors[who], proposal)

    @rule([Stage.EDITING], 3, who=GROUPS, age=[0, 0, 0, 1])
    def sign(self, who, age):
        for person in who:
            version = self.panel.text.version - age
            seen = self.panel.wordings()
            if self.attempt(sign, self.actors[person], version):
                assert (age, person in self.creators) == (0, True)
                self.account.signed[person] = (version, seen)

    @rule([Stage.EDITING, Stage.CONVERGED], who=EVERYONE)
    def unsign(self, who):
        if self.attempt(unsign, self.actors[who]):
            assert self.actors[who].member.pk not in signers(self.panel.text)

    def undo_step(self, actor, step):
        had_signed = actor.member.pk in signers(self.panel.text)
        undo(self.panel.text, actor, step.number)
        self.last_action = None
        self.account.undone.update(entry.action for entry in step.entries)
        reached["undone adoption" if "adopted" in step.actions else "undone"] += 1
        text = self.panel.text
        if not had_signed and actor.member.pk in signers(text):
            # A signature comes back only on the very wordings that were signed.
            person = self.actors.index(actor)
            assert self.account.signed[person][1] == self.panel.wordings()
            self.account.signed[person] = (text.version, self.panel.wordings())

    @rule(OPEN_STAGES, 2)
    def undo_the_last_action(self):
        if self.last_action and self.last_action[0] not in (threads.comment, drafting.take_back):
            _, actor, before = self.last_action
            self.undo_step(actor, decisions_of(self.panel.text, actor.member.pk)[0])
            assert self.decided() == before

    @rule(OPEN_STAGES, 3, who=EVERYONE, index=PICKS)
    def undo_an_earlier_action(self, who, index):
        if steps := decisions_of(self.panel.text, self.actors[who].member.pk):
            step = steps[index % len(steps)]
            try:
                self.undo_step(self.actors[who], step)
            except Refused:
                assert step.is_built_on

    @rule(OPEN_STAGES, who=EVERYONE, index=PICKS, resolves=[True, True, False])
    def talk(self, who, index, resolves):
        if resolves:
            self.attempt(threads.resolve, self.actors[who], self.pick(self.panel.text.threads, index))
        elif self.attempt(threads.comment, self.actors[who], "Hm."):
            self.account.done["commented"] += 1

    @rule([*Stage, *Ending], parts=SEATINGS)
    def change_panel(self, parts):
        changes = {self.actors[person].member: part for person, part in parts.items()}
        if self.coordinate(change_panel, changes, "A reason."):
            leaving = {person for person, part in parts.items() if part != PanelRole.CREATOR}
            self.creators = (self.creators | parts.keys()) - leaving
            for account in self.accounts.values():
                for person in leaving:
                    account.signed.pop(person, None)

    @rule([*Stage, *Ending], index=[0, 1])
    def add_document(self, index):
        document = self.documents[index]
        if self.coordinate(documents.add_documents, [document]):
            self.panel.key = self.panel.round.texts.get(document=document).pk

    @rule([Stage.DRAFTING, *OPEN_STAGES], 0.5, abandons=EITHER)
    def end(self, abandons):
        if abandons:
            self.coordinate(documents.abandon, "A reason.")
        else:
            self.coordinate(documents.drop_documents, [self.panel.text.document], "A reason.")

    @rule(OPEN_STAGES, 2, optimal=[True, True, False], all_sign_first=EITHER)
    def publish(self, optimal, all_sign_first):
        if all_sign_first:
            self.sign(EVERYONE, 0)
        self.last_action = None
        text = self.panel.text
        try:
            translation = publishing.publish(text, COORDINATOR, text.version, optimal)
        except Refused:
            reached["refused"] += 1
            return
        reached[translation.kind] += 1
        assert (translation.kind == Kind.ORT) == optimal
        rows = translation.texts.filter(segment__document=text.document)
        published = dict(rows.values_list("segment__position", "text"))
        assert published == self.panel.wordings()
        assert not rows.filter(text="", is_joined=False).exists()
        reached["published join"] += "" in published.values()
        record = self.record(None)
        self.account.records.append(record)
        assert all(condition["is_met"] for condition in record["conditions"]) == optimal
        if optimal:
            assert len(published) == SEGMENTS
            assert all(
                self.account.signed.get(person) == (text.version, published) for person in self.creators
            )
            assert not self.panel.open_proposals()
            assert not text.threads.filter(is_resolved=False).exists()
            names = listed(self.actors[person].member.pseudonym for person in sorted(self.creators))
            assert record["conditions"][2]["evidence"].endswith(f"is signed by {names}.")

    @rule([Stage.PUBLISHED], 3)
    def reopen(self):
        reached["reopened"] += bool(self.attempt(publishing.reopen, COORDINATOR))
        self.last_action = None

    def holds_after_every_change(self):
        now = (self.panel.key, HistoryEntry.objects.last().pk)
        if now != self.checked:
            self.checked = now
            self.history_only_grows()
            self.converged_means_signed_by_all()
            self.no_version_holds_half_a_sentence()
            self.the_record_agrees_with_what_happened()
            self.the_present_panel_can_publish()

    def history_only_grows(self):
        tables = [
            HistoryEntry.objects.values(),
            Adoption.objects.values(),
            Proposal.objects.values("position", "author", "wording", "following", "reason"),
            TranslatedSegment.objects.values(),
        ]
        now = [list(rows.order_by("id")) for rows in tables]
        assert [rows[: len(before)] for rows, before in zip(now, self.past, strict=True)] == self.past
        self.past = now

    def converged_means_signed_by_all(self):
        text = self.panel.text
        assert len(self.creators) >= 2
        if text.stage == Stage.CONVERGED and not text.ending:
            seen = (text.version, self.panel.wordings())
            assert all(self.account.signed.get(person) == seen for person in self.creators)

    def no_version_holds_half_a_sentence(self):
        text = self.panel.text
        working = working_text(text)
        for position, adopted in working.items():
            run = Proposal.objects.get(pk=adopted.proposal_id).run
            if position + 1 in run.positions and not run.wordings[position + 1 - run.position]:
                assert working[position + 1] == (adopted.proposal_id, "")
            if not adopted.wording:
                assert working[position - 1].proposal_id == adopted.proposal_id
        assert (text.version > 0) == (len(working) == SEGMENTS)
        if text.version:
            assert self.account.versions.setdefault(text.version, working) == working
        for version, wordings_then in self.account.versions.items():
            assert working_text(text, version) == wordings_then

    def the_drafts_are_told_as_they_were_written(self, evidence):
        writers = {self.actors[person].member.pseudonym for person in self.account.handed_in}
        is_sealed = self.panel.text.stage == Stage.DRAFTING
        assert set(re.findall(r"under seal by ([\w-]+)", evidence)) == (set() if is_sealed else writers)

    def the_discussion_is_told_as_it_went(self, evidence):
        """What was undone does not count."""
        account = self.account
        counts = [
            counted(self.panel.text.proposals.count() - account.undone["proposed"], "proposal"),
            counted(account.done["objected"] - account.undone["objected"], "objection"),
            counted(account.done["commented"], "comment"),
        ]
        assert evidence.startswith(f"{len(self.panel.wordings())} of 3 segments adopted")
        assert evidence.endswith(f"after {listed(counts)}.")

    def each_proposal_is_told_under_its_own_number(self, lines):
        made = list(self.panel.text.proposals.order_by("pk"))
        for line in filter(itemgetter("wording"), lines):
            number = int(re.search(r"[Pp]roposal (\d+)", line["sentence"])[1])
            proposal = made[number - 1]
            assert line["wording"] == as_one(proposal.run.wordings)
            if line["action"] == "proposed":
                assert line["sentence"].startswith(f"{proposal.author.pseudonym} made")

    def the_record_agrees_with_what_happened(self):
        """The record is replayed from the history, and is held here to the tables that the actions go by."""
        text = self.panel.text
        for number, as_published in enumerate(self.account.records, 1):
            later = {"publications": None, "is_reopened": None}
            assert self.record(number) | later == as_published | later
        record = self.record(0)
        assert [record[name] for name in ("stage", "ending", "version", "optimal", "fingerprint")] == [
            text.stage,
            text.ending,
            text.version,
            text.is_optimal,
            fingerprint(text),
        ]
        drafts, discussion, editing = record["conditions"]
        assert drafts["is_met"] == (text.stage != Stage.DRAFTING)
        self.the_drafts_are_told_as_they_were_written(drafts["evidence"])
        self.the_discussion_is_told_as_it_went(discussion["evidence"])
        lines = record["history"] + [line for segment in record["segments"] for line in segment["history"]]
        self.each_proposal_is_told_under_its_own_number(lines)
        told = Counter(line["action"] for line in lines)
        assert told["proposed"] == text.proposals.count()
        assert all(told[action] == count for action, count in self.account.done.items())
        assert told["adopted"] - told["adoption-undone"] == text.proposals.filter(fate=Fate.ADOPTED).count()
        if text.stage == Stage.PUBLISHED or text.ending:
            return
        creators = [self.actors[person].member for person in sorted(self.creators)]
        seated = [seat["name"] for seat in record["panel"] if seat["part"] == PanelRole.CREATOR]
        assert seated == [member.pseudonym for member in creators]
        assert editing["is_met"] == (text.stage == Stage.CONVERGED)
        if text.version:
            names = listed(member.pseudonym for member in creators if member.pk in signers(text))
            signed = f"is signed by {names}" if names else "has no signature"
            assert editing["evidence"] == f"Version {text.version}, in pass {text.pass_number}, {signed}."

    def situation(self):
        """What the way on may depend on."""
        [progress] = progress_of(self.panel.round.texts.filter(pk=self.panel.key))
        text = progress.text
        people_by_id = {actor.member.pk: person for person, actor in enumerate(self.actors)}
        drafts = text.drafts.filter(handed_in_at=None) if text.stage == Stage.DRAFTING else []
        return (
            text.stage,
            text.ending,
            tuple(
                (people_by_id.get(draft.author_id) in self.creators, bool(draft.origin_id))
                for draft in drafts
            ),
            tuple(sorted((position, bool(wording)) for position, wording in self.panel.wordings().items())),
            bool(progress.proposals),
            bool(progress.last_speakers),
            bool(progress.signers),
        )

    def the_present_panel_can_publish(self):
        """It is tried once for each situation, and rolled back."""
        situation = self.situation()
        if situation in known_situations or self.panel.text.stage == Stage.PUBLISHED:
            return
        with transaction.atomic():
            self.finish()
            transaction.set_rollback(True)
        known_situations.add(situation)

    def finish(self):
        panel = self.panel
        creators = [self.actors[person] for person in sorted(self.creators)]
        if panel.text.ending:
            documents.add_documents(panel.round, COORDINATOR, [panel.text.document])
        self.hand_in_owed(self.creators)
        if panel.text.stage != Stage.CONVERGED:
            proposal = panel.propose(creators[0], "All in one.", 1, ["", ""])
            for actor in creators[1:]:
                proposals.back(panel.text, actor, [proposal])
            for thread in panel.text.threads.filter(is_resolved=False):
                threads.resolve(panel.text, creators[0], thread.pk)
            panel.sign(*creators)
        assert publishing.publish(panel.text, COORDINATOR, panel.text.version).kind == Kind.ORT


def test_no_sequence_of_actions_breaks_the_method(db):
    for seed in range(WALKS):
        generator = random.Random(seed)
        with transaction.atomic():
            walk = Walk(STARTS[seed % len(STARTS)])
            for _ in range(STEPS):
                walk.step(generator)
            transaction.set_rollback(True)
    outcomes = (
        Kind.ORT,
        Kind.UNCONVERGED,
        "refused",
        "reopened",
        "published join",
        "undone",
        "undone adoption",
    )
    changes = ("change_panel", "add_documents", "drop_documents", "abandon")
    assert all(reached[outcome] for outcome in (*outcomes, *changes)), reached
