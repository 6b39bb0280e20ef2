"""Small studies, made through the product's own functions."""

import csv
import io
import itertools
import json
import random

from django.test import Client
from django.urls import reverse

from annotation.exchange.exports.registry import EXPORTS, write_export
from annotation.exchange.exports.request import export_request
from annotation.exchange.formats.choices import Choices
from annotation.exchange.formats.files import File
from annotation.exchange.formats.recognising import FileReader
from annotation.exchange.importing.bundles import as_target, import_bundles
from annotation.exchange.tables.registry import TABLES, Selection, written
from annotation.jobs.running import run_and_wait
from annotation.projects.accounts import sign_up
from annotation.projects.lifecycle import ProjectDetails, create_project
from annotation.projects.members import inviting
from annotation.projects.members.links import issue_link
from annotation.projects.models import Kind, Role
from annotation.projects.save_protocol import SaveBatch
from annotation.rating.campaigns.design import Design, Task
from annotation.rating.campaigns.handing_out import hand_out
from annotation.rating.campaigns.saved_designs import campaign_for
from annotation.rating.exercises.giving_out import give_exercise
from annotation.rating.exercises.setting_up import create_exercise
from annotation.rating.grid import submitting
from annotation.rating.scope import Scope
from scoring.models import MAIN_KINDS
from scoring.rendering.tables import rows_of
from scoring.reports.questions import Question
from scoring.reports.requesting import ask
from tests.support.browsing import PASSWORD

NAMES = ("Alpha", "Beta", "Gamma")
WORDS = "river stone winter lamp garden letter window bridge market cloud horse bread".split()  # noqa: SIM905
_numbers = itertools.count(1)


def as_csv(rows):
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    return buffer.getvalue().encode()


def sample_rows(documents=2, segments=3, names=NAMES):
    """Each translation departs further from the first, and no text gives its translation's name away."""
    generator = random.Random(1)
    rows = [["document", "source", *names]]
    for document, position in itertools.product(range(1, documents + 1), range(1, segments + 1)):
        words = generator.sample(WORDS, 9)
        texts = [
            " ".join([*words[: 9 - cut], *(f"x{cut}y{at}" for at in range(cut))]) + "."
            for cut in range(len(names))
        ]
        rows.append([f"doc{document}", f"Satz {position} in Text {document}.", *texts])
    return rows


def import_files(project, files, dry_run=False, **choices):
    """Contents by name: bytes, text, or rows for a CSV."""
    given = [File.of(name, as_bytes(content)) for name, content in files.items()]
    bundles = FileReader(Choices(**choices), as_target(project)).read(given)
    return import_bundles(project, bundles, Choices(**choices), dry_run=dry_run)


def as_bytes(content):
    return (
        content
        if isinstance(content, bytes)
        else content.encode()
        if isinstance(content, str)
        else as_csv(content)
    )


def import_file(project, content, name="texts.csv", dry_run=False, **choices):
    return import_files(project, {name: content}, dry_run, **choices)[0]


def export(project, name, translations=(), rater="", judgement="", **options):
    write_export(
        EXPORTS[name],
        export_request(project, translations, rater, judgement, **options),
        file := io.BytesIO(),
    )
    return file.getvalue()


def export_table(project, name, extension="csv", **scope):
    return b"".join(written(TABLES[name].read(Selection(project, Scope(**scope))), extension))


def make_project(rows=None, name="Study", languages=("de", "en"), **details):
    project = create_project(ProjectDetails(name, *languages, **details))
    if rows != []:
        import_file(project, rows or sample_rows())
        project.translations.filter(kind=Kind.NOT_STATED).update(kind=Kind.HUMAN)
    return project


def add_translator(project, name=None, **details):
    return inviting.add_member(project, inviting.Person(name or f"Sample rater {next(_numbers)}", **details))


def ids(objects):
    return frozenset(each.pk for each in objects)


def design(project, raters=None, translations=None, **options):
    chosen = (
        project.translations.filter(name__in=translations) if translations else project.translations.all()
    )
    options.setdefault("task", Task(protocol=options.pop("protocol", "grid")))
    return Design(ids(chosen), ids(raters) if raters else None, **options)


def assign(project, raters=None, translations=None, seed=1, **options):
    wanted = design(project, raters, translations, **options)
    return hand_out(campaign_for(project, wanted), wanted, generator=random.Random(seed))


def add_exercise(document, purpose, passage, translations, **options):
    """One that is given out."""
    exercise = create_exercise(document, purpose, passage, translations, **options)
    give_exercise(exercise)
    return exercise


def first_work(project, member=None, **design):
    member = member or add_translator(project)
    assign(project, [member], **design)
    return submitting.next_assignment(member)


def values_of(assignment):
    assignment.refresh_from_db()
    return submitting.own_sheet(assignment.member, assignment.key).values()


def batch(changes, writer="writer-1", first=1):
    """Changes are (field, old, new)."""
    numbered = enumerate(changes, first)
    return {
        "writer": writer,
        "changes": [{"number": n, "field": f, "old": o, "new": v} for n, (f, o, v) in numbered],
    }


def enter(assignment, values):
    known = values_of(assignment)
    changes = batch(
        [(name, known.get(name), value) for name, value in values.items()], f"writer-{next(_numbers)}"
    )
    return submitting.save_changes(assignment.member, assignment.key, SaveBatch.model_validate(changes))[
        "answers"
    ]


def rate(assignment, score=lambda name, position, number: 5, submit=True):
    """Fills every category by translation name, position (0 for the whole) and column number.

    Where the protocol has spans and none are entered, it says that there are no errors.
    """
    sheet = submitting.own_sheet(assignment.member, assignment.key)
    values = {key: "[]" for key, value in sheet.fields.items() if key.startswith("spans/") and value is None}
    for column in assignment.columns.all():
        for position in [0, *(each for each in assignment.passage if each not in column.gaps)]:
            value = score(column.translation.name, position, column.number)
            cell = f"score/{position}/{column.number}" if position else f"total/{column.number}"
            values.update(
                (f"{cell}/{key}", value) for key in sheet.categories if f"{cell}/{key}" in sheet.fields
            )
    if values:
        enter(assignment, values)
    if submit:
        submitting.submit(assignment.member, assignment.key)
    assignment.refresh_from_db()


def span(text, words, severity="minor", **details):
    start = text.index(words)
    return {"start": start, "end": start + len(words), "text": words, "severity": severity, **details}


def mark(assignment, position, name, *spans):
    """Enters the spans of one translation's text, and returns the server's answer."""
    number = assignment.columns.get(translation__name=name).number
    return enter(assignment, {f"spans/{position}/{number}": json.dumps(spans)})[0]


def table(project, name, include_unfinished=False, include_left_out=False):
    header, *rows = TABLES[name].read(
        Selection(project, Scope(unfinished=include_unfinished), include_left_out)
    )
    return [dict(zip(header, row, strict=True)) for row in rows]


def analyse(project, *kinds):
    for kind in kinds or MAIN_KINDS:
        run_and_wait(project, kind, lambda step: None)


def link_client(member):
    client = Client()
    client.post(reverse("join", args=[issue_link(member, replace=False)]))
    return client


def account_for(project, *roles):
    name = f"Sample account {next(_numbers)}"
    member = inviting.add_member(project, inviting.Person(name, roles or [Role.COORDINATOR]))
    return sign_up.create_account(name=name, username=name, password=PASSWORD, member=member)


def account_client(project, *roles):
    client = Client()
    client.force_login(account_for(project, *roles), sign_up.BACKEND)
    return client


def url(name, project, *arguments):
    return reverse(name, args=[project.slug, *arguments])


def text_of(response):
    return (b"".join(response.streaming_content) if response.streaming else response.content).decode(
        errors="replace"
    )


def answer(project, **question):
    report = ask(project, Question(**question))
    analyse(project, "requests")
    report.refresh_from_db()
    header, *rows = rows_of([report], "metric-correlations")
    return [dict(zip(header, row, strict=True)) for row in rows]
