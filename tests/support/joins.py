"""A small study in which Beta translates segments 2 and 3 of doc1 as one."""

from annotation.common.joins import JOINED
from annotation.projects.models import Kind
from tests.support import studies

WHOLE = "Both of them, made into one sentence."
RUN_SOURCE = "Satz 2 in Text 1. Satz 3 in Text 1."


def joined_rows(documents=2):
    rows = studies.sample_rows(documents, segments=4)
    rows[2][3] = WHOLE
    rows[3][3] = JOINED
    return rows


def joined_project(documents=2, rows=None):
    """Alpha and Beta are people's, and Gamma is a system."""
    project = studies.make_project(rows or joined_rows(documents))
    project.translations.filter(name="Gamma").update(kind=Kind.MACHINE)
    return project


def halves(name):
    """Segments 2 and 3 of a translation that keeps them apart."""
    rows = joined_rows()
    return [row[rows[0].index(name)] for row in rows[2:4]]


def run_text(name):
    return WHOLE if name == "Beta" else " ".join(halves(name))


def work_on_run(project, member=None, **design):
    member = member or studies.add_translator(project)
    studies.assign(project, [member], **design)
    return member.assignments.get(document__name="doc1")
