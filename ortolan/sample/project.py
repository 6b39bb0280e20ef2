"""The sample project: texts written for it, and ratings that are simulated."""

import random
from importlib.resources import files
from itertools import count

from django.db import transaction

from annotation.common.errors import Refused
from annotation.exchange.formats.bundle import Bundle, FileDocument, FileRating, RatedColumn
from annotation.exchange.formats.files import File
from annotation.exchange.formats.recognising import FileReader
from annotation.exchange.importing.bundles import import_bundles
from annotation.projects.lifecycle import ProjectDetails, create_project, lock_project
from annotation.projects.members import inviting
from annotation.projects.members.finding import find_member
from annotation.projects.members.links import issue_link
from annotation.projects.models import Expertise, Kind, Member, Project, Role
from annotation.projects.rubric import DEFAULT_RUBRIC
from annotation.rating.campaigns.design import MOST_COLUMNS, Design
from annotation.rating.campaigns.handing_out import hand_out
from annotation.rating.campaigns.saved_designs import find_campaign
from annotation.rating.grid.submitting import next_assignment
from annotation.rating.models import Campaign, ProtocolName
from ortolan.sample.error_spans import ESA_CAMPAIGN, add_esa_campaign, esa_design
from ortolan.sample.round import GUEST_CREATOR, add_round

SLUG = "demo"
GUEST_CAMPAIGN = "Trying the grid"
GUEST = "Sample guest"
# Points below the top score that each translation loses in a typical segment.
FAULTS = {"Careful": 0.15, "Agency": 0.7, "Hasty": 2.3, "Word by word": 4.0}
# How much of that shows in each category, and how much of it each kind of rater notices.
CATEGORY_WEIGHTS = dict(zip(DEFAULT_RUBRIC.keys, (0.3, 0.8, 0.9, 0.9, 1.1, 0.7, 1.0), strict=True))
STRICTNESS = {Expertise.PROFESSIONAL: 1.15, Expertise.STUDENT: 1.0, Expertise.LAYMAN: 0.7}


def _simulated_column(
    document: FileDocument, name: str, strictness: float, generator: random.Random
) -> RatedColumn:
    rows = []
    edits = []
    for segment in document.segments:
        # Seeded by the text, so that raters agree on which segments are the bad ones.
        fault = FAULTS[name] * random.Random(segment.texts[name]).uniform(0.6, 1.3) * strictness
        losses = {key: fault * weight + generator.gauss(0, 0.4) for key, weight in CATEGORY_WEIGHTS.items()}
        scores = {key: float(min(6, max(0, round(6 - loss)))) for key, loss in losses.items()}
        rows.append(scores)
        is_edited = scores["overall"] < 5 and FAULTS[name] > 1
        edits.append(segment.texts["Agency"] if is_edited else None)
    totals = {key: round(sum(row[key] for row in rows) / len(rows), 1) for key in CATEGORY_WEIGHTS}
    return RatedColumn(name, totals, rows, edits)


def _add_simulated_ratings(bundle: Bundle) -> None:
    generator = random.Random(1)
    for number, expertise in enumerate([*STRICTNESS, *STRICTNESS], 1):
        for document in bundle.documents:
            order = generator.sample(list(FAULTS), len(FAULTS))
            columns = [_simulated_column(document, name, STRICTNESS[expertise], generator) for name in order]
            minutes = float(generator.randint(8, 20))
            bundle.ratings.append(
                FileRating("", f"simulated-{number}", expertise, document, minutes, columns, [])
            )


@transaction.atomic
def ensure_sample() -> Project:
    if project := Project.objects.filter(slug=SLUG).first():
        if not project.is_sample:
            raise Refused(f"A project of your own is called {SLUG}.")
        return project
    project = create_project(ProjectDetails("Sample project", "de", "en"), slug=SLUG)
    project.is_sample = True
    project.save(update_fields=["is_sample"])
    texts = File("texts.tsv", files("ortolan.sample").joinpath("texts.tsv").read_bytes)
    [(_, bundle)] = FileReader().read([texts])
    bundle.translations = dict.fromkeys(bundle.translations, Kind.HUMAN)
    bundle.translations["Word by word"] = Kind.MACHINE
    _add_simulated_ratings(bundle)
    import_bundles(project, [("texts.tsv", bundle)])
    add_esa_campaign(project)
    add_round(project)
    return project


def _guest_with_work(project: Project, protocol: str) -> Member | None:
    for guest in project.members.filter(name__startswith=GUEST):
        work = next_assignment(guest)
        if guest.roles == [Role.TRANSLATOR] and work and work.protocol == protocol:
            return guest
    return None


def _new_guest(project: Project, protocol: str) -> Member:
    names = (f"{GUEST} {number}" for number in count(1))
    free_name = next(name for name in names if not find_member(project, name))
    guest = inviting.add_member(project, inviting.Person(free_name))
    name = ESA_CAMPAIGN if protocol == ProtocolName.ESA else GUEST_CAMPAIGN
    campaign = find_campaign(project, name) or Campaign(project=project, name=name)
    earlier_raters = campaign.raters.values_list("pk", flat=True) if campaign.pk else ()
    raters = frozenset([*earlier_raters, guest.pk])
    translations = project.translations.filter(is_published=False).values_list("pk", flat=True)
    if protocol == ProtocolName.ESA:
        hand_out(campaign, esa_design(project, raters))
    else:
        hand_out(campaign, Design(frozenset(translations[:MOST_COLUMNS]), raters))
    return guest


@transaction.atomic
def try_out_token(project: Project, protocol: str = ProtocolName.GRID) -> str:
    """A link for a guest of the sample project who has work left to do, in the grid or in ESA."""
    lock_project(project)
    guest = _guest_with_work(project, protocol) or _new_guest(project, protocol)
    return issue_link(guest, replace=False)


def creator_token(project: Project, actor: str) -> str:
    creator = find_member(project, GUEST_CREATOR)
    if creator is None or creator.user_id:
        raise Refused(f"{GUEST_CREATOR} has been renamed or has set a password.")
    return issue_link(creator, actor, replace=False)
