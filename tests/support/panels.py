"""Rounds for tests."""

from annotation.consensus.actions import drafting, proposals, rounds
from annotation.consensus.actions.sheets import save_changes
from annotation.consensus.actions.signatures import sign
from annotation.consensus.actor import Actor
from annotation.consensus.models import Fate, PanelRole
from annotation.consensus.reading.working_text import working_text
from annotation.projects.save_protocol import SaveBatch
from tests.support import studies

COORDINATOR = Actor(coordinator="Sample coordinator")


class Panel:
    """A round on the first document. By default it starts from Alpha and Beta, and so in discussion."""

    def __init__(self, project, creators=3, drafts=("Alpha", "Beta"), documents=1, name="ORT"):
        self.project = project
        self.members = [studies.add_translator(project) for _ in range(creators + 1)]
        *self.creators, self.adviser = map(Actor, self.members)
        parts = {**dict.fromkeys(self.members, PanelRole.CREATOR), self.members[-1]: PanelRole.ADVISER}
        existing = dict.fromkeys(project.translations.filter(name__in=drafts))
        plan = rounds.RoundPlan(
            name, list(project.documents.all()[:documents]), parts, existing, are_independent=True
        )
        self.round = rounds.open_round(project, plan, COORDINATOR)
        self.key = self.round.texts.first().pk

    @property
    def text(self):
        return self.round.texts.get(pk=self.key)

    def wordings(self):
        return {position: wording for position, (_, wording) in working_text(self.text).items()}

    def open_proposals(self):
        return list(self.text.proposals.filter(fate=Fate.OPEN).values_list("pk", flat=True))

    def write_draft(self, actor, wording):
        changes = [(f"text/{at}", None, wording.format(at)) for at in self.text.positions]
        save_changes(
            drafting.DraftSheet, self.text, actor.member, SaveBatch.model_validate(studies.batch(changes))
        )

    def agree(self):
        for actor in self.creators:
            proposals.take_draft(self.text, actor, "Draft 1", self.text.positions)
        return self

    def propose(self, actor, wording, position=1):
        replaces = working_text(self.text).get(position, (None,))[0]
        proposals.propose(self.text, actor, position, wording, "It is better.", replaces)
        return self.text.proposals.filter(wording=wording).last().pk

    def adopt(self, wording, position=1):
        proposal = self.propose(self.creators[0], wording, position)
        for actor in self.creators[1:]:
            proposals.back(self.text, actor, [proposal])

    def sign(self, *actors):
        for actor in actors or self.creators:
            sign(self.text, actor, self.text.version)
        return self

    def url(self, name):
        return studies.url(name, self.project, self.round.pk, self.key)
