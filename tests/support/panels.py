"""Rounds for tests."""

import itertools

from annotation.consensus.actions import drafting, proposals, rounds
from annotation.consensus.actions.sheets import save_changes
from annotation.consensus.actions.signatures import sign
from annotation.consensus.actions.undoing import undo
from annotation.consensus.actor import Actor
from annotation.consensus.models import Fate, PanelRole
from annotation.consensus.reading.steps import decisions_of
from annotation.consensus.reading.working_text import wordings_of, working_text
from annotation.projects.save_protocol import SaveBatch
from tests.support import studies

COORDINATOR = Actor(coordinator="Sample coordinator")
_writers = itertools.count(100)


def join_in(translation, document, position):
    """Makes the segment one with the one before, in an existing translation."""
    texts = translation.texts.filter(segment__document=document, segment__position=position)
    texts.update(text="", is_joined=True)


class Panel:
    """A round on the first document. By default it starts from Alpha and Beta, and so in discussion."""

    def __init__(
        self, project, creators=3, drafts=("Alpha", "Beta"), documents=1, name="ORT", are_authors=False
    ):
        """With `are_authors`, the first creators wrote the translations that it starts from."""
        self.project = project
        self.members = [studies.add_translator(project) for _ in range(creators + 1)]
        *self.creators, self.adviser = map(Actor, self.members)
        parts = {**dict.fromkeys(self.members, PanelRole.CREATOR), self.members[-1]: PanelRole.ADVISER}
        existing = dict.fromkeys(project.translations.filter(name__in=drafts))
        if are_authors:
            existing = dict(zip(existing, self.members, strict=False))
        plan = rounds.RoundPlan(
            name, list(project.documents.all()[:documents]), parts, existing, are_independent=True
        )
        self.round = rounds.open_round(project, plan, COORDINATOR)
        self.key = self.round.texts.first().pk

    @classmethod
    def of(cls, round):
        """For a round that exists already."""
        panel = cls.__new__(cls)
        panel.project = round.project
        panel.round = round
        panel.creators = [Actor(seat.member) for seat in round.seats.filter(part=PanelRole.CREATOR)]
        panel.key = round.texts.first().pk
        return panel

    @property
    def text(self):
        return self.round.texts.get(pk=self.key)

    def wordings(self):
        return wordings_of(working_text(self.text))

    def open_proposals(self):
        return list(self.text.proposals.filter(fate=Fate.OPEN).values_list("pk", flat=True))

    def write_draft(self, actor, wording, joined=()):
        """Fills the segments that the draft lacks, and joins those at `joined` to the one before."""
        filled = drafting.DraftSheet(self.text, actor.member).values()
        changes = []
        for position in self.text.positions:
            if position in joined:
                changes.append((f"join/{position}", None, "joined"))
            elif not {f"text/{position}", f"join/{position}"} & filled.keys():
                changes.append((f"text/{position}", None, wording.format(position)))
        if changes:
            batch = SaveBatch.model_validate(studies.batch(changes, f"writer-{next(_writers)}"))
            save_changes(drafting.DraftSheet, self.text, actor.member, batch)

    def agree(self):
        for actor in self.creators:
            proposals.take_draft(self.text, actor, "Draft 1", self.text.positions)
        return self

    def propose(self, actor, wording, position=1, following=()):
        working = working_text(self.text)
        covered = working.keys() & range(position, position + len(following) + 1)
        replaces = [working[covered_position].proposal_id for covered_position in covered]
        proposals.propose(self.text, actor, position, wording, "It is better.", replaces, following)
        return self.text.proposals.filter(wording=wording).last().pk

    def undo(self, actor, steps_back=0):
        undo(self.text, actor, decisions_of(self.text, actor.member.pk)[steps_back].number)

    def state(self, actor):
        return studies.link_client(actor.member).get(self.url("api-round-text")).json()

    def adopt(self, wording, position=1, following=()):
        proposal = self.propose(self.creators[0], wording, position, following)
        for actor in self.creators[1:]:
            proposals.back(self.text, actor, [proposal])

    def sign(self, *actors):
        for actor in actors or self.creators:
            sign(self.text, actor, self.text.version)
        return self

    def url(self, name):
        return studies.url(name, self.project, self.round.pk, self.key)
