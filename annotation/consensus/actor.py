"""Who takes an action in a round."""

from dataclasses import dataclass

from annotation.projects.models import Member


@dataclass(frozen=True)
class Actor:
    """A member of the panel, or a coordinator by name."""

    member: Member | None = None
    coordinator: str = ""
    # The request's own key, by which a repeat is known.
    key: str = ""
