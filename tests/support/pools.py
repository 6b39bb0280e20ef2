"""Projects with many translations, and pools of them."""

import random
from datetime import timedelta
from decimal import Decimal

from django.db.models import F

from annotation.common.errors import Refused
from annotation.projects.models import Save
from annotation.rating.campaigns.design import Budget, PoolTerms
from annotation.rating.campaigns.pool.drawing import draw
from annotation.rating.campaigns.pool.opening import open_pool
from annotation.rating.models import Assignment, Campaign
from tests.support import studies


def many_translations(count=7, lengths=(2, 1, 3, 2)):
    """The translations are S0, S1 and so on. `lengths` has each document's segments."""
    rows = [["document", "source", *(f"S{number}" for number in range(count))]]
    for document, length in enumerate(lengths, 1):
        for position in range(1, length + 1):
            texts = [f"Sentence {position} of text {document}, way {number}." for number in range(count)]
            rows.append([f"doc{document}", f"Satz {position} in Text {document}.", *texts])
    return studies.make_project(rows)


def budget(amount, unit="judgements"):
    return Budget(Decimal(amount), unit)


def pool_design(project, protocol="da", per_screen=3, **options):
    terms = PoolTerms(**{name: options.pop(name) for name in vars(PoolTerms()) if name in options})
    return studies.design(project, protocol=protocol, per_screen=per_screen, pool=terms, **options)


def make_pool(project, name="Pool", **options):
    return open_pool(Campaign(project=project, name=name), pool_design(project, **options)).campaign


def drain(campaign, raters, score=lambda name, position, number: 5, seed=1):
    """The raters take turns until no one can draw. Gives their assignments in order."""
    generator = random.Random(seed)
    raters = list(raters)
    drawn = []
    while raters:
        rater = raters.pop(0)
        try:
            drawn.append(draw(rater, campaign, generator))
        except Refused:
            continue
        studies.rate(drawn[-1], score)
        raters.append(rater)
    return drawn


def let_hours_pass(hours):
    earlier = timedelta(hours=hours)
    Assignment.objects.update(claimed_at=F("claimed_at") - earlier)
    Save.objects.update(saved_at=F("saved_at") - earlier)


def shown(assignment):
    return sorted(assignment.columns.values_list("translation__name", flat=True))


def judgements(assignments):
    return sum(len(work.passage) * work.columns.count() for work in assignments)
