"""Creating, changing and closing projects. ortolan/backups/deleted_projects.py deletes them."""

from dataclasses import dataclass
from itertools import count

from django.db import transaction
from django.utils.text import slugify

from annotation.common.cleaning import check_text, clean_name
from annotation.common.errors import Refused
from annotation.common.languages import clean_language
from annotation.common.phrasing import listed, quoted
from annotation.projects import signals
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.models import Member, Project, ProjectState, Role, User
from annotation.projects.rubric import Rubric


@dataclass(frozen=True)
class ProjectDetails:
    """What is None stays as it is, which in a new project is the default."""

    name: str
    source_language: str
    target_language: str
    guidelines: str | None = None
    rubric: Rubric | None = None
    currency: str | None = None


# These are part of the work: raters have gone by them.
FIXED_WHILE_CLOSED = {"source_language", "target_language", "guidelines", "rubric"}


def slug_for(name: str) -> str:
    return slugify(clean_name(name), allow_unicode=True)[:80] or "project"


def free_slug(slug: str) -> str:
    """With a number added if a project has it."""
    taken = set(Project.objects.filter(slug__startswith=slug).values_list("slug", flat=True))
    candidates = (slug if number == 1 else f"{slug}-{number}" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)


def find_project(name: str) -> Project | None:
    """The project that a command line means, by its name or by the short name in its address."""
    projects = Project.objects.order_by("id")
    return projects.filter(slug=slug_for(name)).first() or projects.filter(name=clean_name(name)).first()


def project_called(name: str) -> Project:
    if project := find_project(name):
        return project
    known = listed(Project.objects.order_by("slug").values_list("slug", flat=True))
    advice = f"The projects are {known}." if known else "Create one with `ortolan import`."
    raise Refused(f"There is no project {quoted(name)}. {advice}")


def lock_project(project: Project) -> None:
    """Makes changes to a project's texts, people and assignments take turns. Needs a transaction.

    SQLite ignores this and needs nothing: there the transaction itself holds the only write lock.
    """
    Project.objects.select_for_update(no_key=True).filter(pk=project.pk).values_list("pk").get()


def lock_unless_closed(project: Project) -> None:
    """As `lock_project`, for a change that a closed project must refuse."""
    lock_project(project)
    if Project.objects.filter(pk=project.pk, state=ProjectState.CLOSED).exists():
        raise Refused("The project is closed. Reopen it first.")


def _set_details(project: Project, details: ProjectDetails) -> None:
    project.name = clean_name(details.name)
    project.source_language = clean_language(details.source_language)
    project.target_language = clean_language(details.target_language)
    if details.guidelines is not None:
        project.guidelines = check_text(details.guidelines)
    if details.currency is not None:
        project.currency = details.currency
    if details.rubric is not None:
        project.stored_rubric = details.rubric.to_json()
        project.rubric = details.rubric


@transaction.atomic
def create_project(details: ProjectDetails, *, creator: User | None = None, slug: str = "") -> Project:
    project = Project(slug=free_slug(slug or slug_for(details.name)))
    _set_details(project, details)
    project.save()
    log_event(project, creator.name if creator else COMMAND, "Created the project.")
    if creator:
        Member.objects.create(
            project=project, user=creator, name=creator.name, pseudonym="rater-00", roles=[Role.COORDINATOR]
        )
    return project


@transaction.atomic
def change_project(project: Project, details: ProjectDetails, actor: str = COMMAND) -> None:
    lock_project(project)
    stored = Project.objects.get(pk=project.pk)
    before = {name: getattr(stored, name) for name in vars(details)}
    _set_details(stored, details)
    changed = [name for name, old in before.items() if getattr(stored, name) != old]
    if FIXED_WHILE_CLOSED.intersection(changed):
        lock_unless_closed(project)
    if not before["rubric"].measures_like(stored.rubric):
        signals.rubric_changing.send(Project, project=project)
    stored.save()
    project.refresh_from_db()
    project.rubric = stored.rubric
    if changed:
        in_words = listed(name.replace("_", " ") for name in changed)
        log_event(project, actor, f"Changed the project's {in_words}.")
    signals.data_changed.send(Project, project=project)


@transaction.atomic
def set_state(project: Project, state: ProjectState, actor: str) -> None:
    if Project.objects.filter(pk=project.pk).exclude(state=state).update(state=state):
        verb = "Reopened" if state == ProjectState.OPEN else state.label
        log_event(project, actor, f"{verb} the project.")
    project.state = state
