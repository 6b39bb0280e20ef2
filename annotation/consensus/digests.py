"""A daily e-mail of what waits, for those who ask for it. It holds no link that signs anyone in."""

from collections import defaultdict
from datetime import timedelta

from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from annotation.common import mail, site_address
from annotation.common.errors import Refused
from annotation.consensus.models import Digest
from annotation.consensus.reading.inbox import inbox
from annotation.jobs.queue import enqueue
from annotation.jobs.running import JobRun
from annotation.projects.models import Member, Project, ProjectState, Role

JOB = "digests"
EVERY = timedelta(days=1)
RETRY_AFTER = timedelta(hours=1)


def set_wish(member: Member, is_wanted: bool) -> None:
    if is_wanted:
        Digest.objects.get_or_create(member=member, defaults={"due_at": timezone.now()})
    else:
        Digest.objects.filter(member=member).delete()


def queue_due() -> None:
    if settings.SENDS_EMAIL:
        due = Project.objects.filter(state=ProjectState.OPEN, members__digest__due_at__lte=timezone.now())
        for project in due.distinct():
            enqueue(project, JOB)


def _letter(member: Member) -> str:
    """Empty if nothing waits for the member."""
    by_round = defaultdict(list)
    for progress, tasks in inbox(member):
        if tasks:
            by_round[progress.text.round.name].append(f"- {progress.text.document.name}: {'; '.join(tasks)}")
    if not by_round:
        return ""
    rounds = ["\n".join([f"In the round {name}:", *lines]) for name, lines in by_round.items()]
    address = site_address.site_address() + reverse("my-work", args=[member.project.slug])
    closing = f"Your inbox, where you can also stop these e-mails:\n{address}"
    return "\n\n".join(["This is waiting for you.", *rounds, closing])


def send_due(run: JobRun) -> None:
    project = run.job.project
    now = timezone.now()
    due = list(project.members.filter(digest__due_at__lte=now))
    # Moved on first: a letter that is missed does less harm than one that comes every minute.
    Digest.objects.filter(member__in=due).update(due_at=now + EVERY)
    letters = {}
    for member in due:
        if Role.TRANSLATOR in member.roles and (letter := _letter(member)):
            letters[member] = letter
    delivery = mail.send_letters(f"Waiting for you in {project.name}", letters)
    if delivery.failed:
        Digest.objects.filter(member__in=list(delivery.failed)).update(due_at=now + RETRY_AFTER)
        raise Refused(delivery.summary)
    with run.finishing():
        pass
