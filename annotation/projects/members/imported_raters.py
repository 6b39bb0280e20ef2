"""The members behind the names that files give their raters."""

import hashlib
import re
from collections.abc import Collection, Mapping

from annotation.common.cleaning import clean_name
from annotation.common.sameness import name_key
from annotation.projects.members.inviting import free_pseudonyms
from annotation.projects.models import Member, Project

# The sample's raters are simulated. Restoring an archive adds a number where two would share a pseudonym.
PSEUDONYM = re.compile(r"(rater-[0-9]{2,}|simulated-[0-9]+)(-[0-9]+)*")


def import_digest(name: str) -> str:
    return hashlib.sha256(name_key(name).encode()).hexdigest()


def known_raters(project: Project, names: Collection[str]) -> dict[str, Member]:
    """The members whom a file calls by these names, even if they have been renamed or anonymised since."""
    members = list(project.members.all())
    by_digest = {import_digest(member.name): member for member in members}
    by_digest |= {member.imported_as: member for member in members}
    by_digest |= {import_digest(member.pseudonym): member for member in members}
    digests = {name: import_digest(name) for name in names}
    return {name: by_digest[digest] for name, digest in digests.items() if digest in by_digest}


def remember_names(raters: Mapping[str, Member]) -> None:
    """For invited members whom a file calls by name, so that it finds them after they are anonymised too."""
    for name, member in raters.items():
        if not member.imported_as and name_key(name) != name_key(member.pseudonym):
            member.imported_as = import_digest(name)
            member.save(update_fields=["imported_as"])


def add_raters(project: Project, raters: list[Member]) -> None:
    """Stores new members who have no role. The caller holds the project's lock.

    A name that is a pseudonym, as in our own tables, stays the pseudonym.
    """
    for rater in raters:
        rater.project = project
        rater.name = clean_name(rater.name, "rater")
    pseudonymous = [rater for rater in raters if PSEUDONYM.fullmatch(rater.name)]
    for rater in pseudonymous:
        rater.pseudonym = rater.name
    named = [rater for rater in raters if not rater.pseudonym]
    reserved = {rater.pseudonym for rater in pseudonymous}
    for rater, pseudonym in zip(named, free_pseudonyms(project, len(named), reserved), strict=True):
        rater.pseudonym = pseudonym
        rater.imported_as = import_digest(rater.name)
    Member.objects.bulk_create(raters, 500)
