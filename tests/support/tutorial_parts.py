"""What the tutorials' readers do in a browser. Each function runs inside the installation."""

import random

from annotation.consensus.actions import publishing, rounds
from annotation.consensus.models import PanelRole
from annotation.projects.lifecycle import project_called
from annotation.rating.models import Assignment
from tests.support import pools, studies
from tests.support.panels import COORDINATOR, Panel

SCORES = {"Careful": 5, "Agency": 4, "Hasty": 2, "Word by word": 0, "Alpha": 85, "Beta": 50, "Gamma": 15}
_noise = random.Random(1)


def _score(name, position, number):
    return SCORES[name] + _noise.choice([0, 0.5, 1])


def rate():
    for assignment in Assignment.objects.all():
        studies.rate(assignment, _score)


def make_the_reference():
    project = project_called("reference-study")
    creators = list(project.members.filter(name__contains="creator"))
    drafts = dict(zip(project.translations.filter(kind="human"), creators, strict=True))
    seats = dict.fromkeys(creators, PanelRole.CREATOR)
    plan = rounds.RoundPlan("ORT", list(project.documents.all()), seats, drafts)
    panel = Panel.of(rounds.open_round(project, plan, COORDINATOR))
    for text in panel.round.texts.all():
        panel.key = text.pk
        publishing.publish(panel.agree().sign().text, COORDINATOR, panel.text.version)


def empty_the_pool():
    project = project_called("esa-study")
    pools.drain(project.campaigns.get(), project.members.all(), _score)
