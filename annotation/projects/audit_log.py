"""The audit log: what coordinators and commands have done."""

from annotation.projects.models import Event, Project

# The actor where no one is signed in.
COMMAND = "A command"


def log_event(project: Project | None, actor: str, text: str) -> None:
    """Call it in the transaction of the change. With no project, it is for the owner's status page."""
    Event.objects.create(project=project, actor=actor, text=text)
