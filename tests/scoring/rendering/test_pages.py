import csv
import io
import json
import random
import re
import zipfile

import pytest

from annotation.projects.rubric import Rubric
from scoring.rendering.figures import render
from scoring.rendering.latex import latex_table
from scoring.reports import requesting
from tests.support import studies
from tests.support.studies import account_client, add_translator, text_of, url

ODD_NAMES = ["$\\frac{<b>", "日本語 & _x", "=Gamma"]


def rated(raters=3, names=studies.NAMES, score=None, submit=True, **details):
    project, generator = studies.make_project(studies.sample_rows(names=names), **details), random.Random(1)
    for number in range(raters):
        member = add_translator(project, expertise=["student", "layman"][number % 2])
        for assignment in studies.first_work(project, member).member.assignments.all():
            studies.enter(
                assignment, {"edit/1/1": "Edited <i>.", "comment/1": "Hm <i>.", "minutes": 10 + number}
            )
            studies.rate(assignment, score or (lambda *_: generator.randint(1, 5)), submit)
    studies.analyse(project)
    return project


@pytest.mark.parametrize(
    ("study", "expected"),
    [
        ({"raters": 0}, "No results yet"),
        ({"raters": 1}, "No text has been scored by two raters."),
        ({"score": lambda *_: 5.7}, "too few or too alike"),
        ({"names": ["Alpha"]}, "It takes two translations to tell apart."),
        ({"rubric": Rubric.from_lines("Adequacy", 1, 100)}, "The rubric has just one category."),
        (
            {"rubric": Rubric.from_lines("Plynulost\nVěrnost", 1, 5), "names": ODD_NAMES},
            "Věrnost per segment, from 1 to 5",
        ),
    ],
    ids=["no ratings", "one rater", "constant", "one translation", "one category", "custom rubric"],
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_awkward_studies_get_sensible_pages(db, study, expected):
    project = rated(**study)
    client = account_client(project, "researcher")
    pages = [text_of(client.get(url(name, project))) for name in ("ratings", "references", "post-edits")]
    assert expected in pages[0]
    assert not re.search(r"\b(nan|None|inf)\b(?! of them)|<b>|<i>", "".join(pages))
    for report in project.reports.all():
        assert all(section["sentence"] for section in report.sections)
        assert all(
            render(figure, "svg").startswith(b"<?xml")
            for figure in list(requesting.parts(report, "figures"))[:: 1 if "names" in study else 4]
        )


def test_a_filter_is_computed_by_a_worker_and_again_when_the_data_changes(db):
    project = rated(submit=False)
    client, query = (
        account_client(project, "researcher"),
        {"expertise": "student", "documents": "doc2", "unfinished": "on"},
    )

    def counts():
        assert client.get(url("ratings", project), query).context["status"]["state"] == "queued"
        studies.analyse(project, "requests")
        report = client.get(url("ratings", project), query).context["report"]
        rows = csv.reader(
            io.StringIO(text_of(client.get(url("report-table", project, report.pk, "counts", "csv"))))
        )
        return dict(rows)

    assert [counts()[key] for key in ("rated_documents",)] == ["2"]
    assert "No results yet" in text_of(client.get(url("ratings", project)))
    for assignment in studies.first_work(
        project, add_translator(project, expertise="student")
    ).member.assignments.all():
        studies.rate(assignment)
    assert counts()["rated_documents"] == "3"


def test_files_to_keep(db):
    project = rated(names=ODD_NAMES)
    client, report = account_client(project, "researcher"), requesting.find(project, "ratings")
    for image, start in (("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")):
        assert client.get(url("report-figure", project, report.pk, "quality-1", image)).content.startswith(
            start
        )
    assert r"\$\textbackslash{}frac\{\textless{}b\textgreater{} &" in text_of(
        client.get(url("report-latex", project, report.pk, "quality-1"))
    )
    html = text_of(client.get(url("report-html", project, report.pk)))
    assert {link[:5] for link in re.findall(r'(?:src|href)="([^#][^"]*)"', html)} == {"data:"}

    archive = zipfile.ZipFile(
        io.BytesIO(b"".join(client.get(url("report-zip", project, report.pk)).streaming_content))
    )
    explained = {
        (row[0], row[1]) for row in csv.reader(io.StringIO(archive.read("codebook.csv").decode())) if row[2]
    }
    tables = {
        name[7:-4]: archive.read(name).decode("utf-8-sig")
        for name in archive.namelist()
        if name.startswith("tables/")
    }
    assert {"segment-ratings", "agreement", "metric-correlations", "consensus-texts"} <= tables.keys()
    assert all(
        (name, column) in explained
        for name, content in tables.items()
        for column in next(csv.reader(io.StringIO(content)))
    )
    settings = json.loads(archive.read("settings.json"))["reports"]["ratings"]
    assert (settings["seed"], "numpy" in settings["versions"]) == (1, True)
    assert not any(b"Sample rater" in archive.read(name) for name in archive.namelist())


def test_a_translation_keeps_its_colour_in_every_figure(db):
    project = rated()
    dots = [
        dot
        for report in project.reports.all()
        for figure in requesting.parts(report, "figures")
        for panel in figure["panels"]
        for dot in panel.get("dots", [])
    ]
    assert {(each["label"], each["colour"]) for each in dots if each["label"] in studies.NAMES} == {
        ("Alpha", 0),
        ("Beta", 1),
        ("Gamma", 2),
    }


def test_figures_are_drawn_ahead_and_old_ones_dropped(db):
    project = rated(raters=1, names=["Alpha"])
    project.drawings.create(digest="old", svg=b"")
    studies.analyse(project, "figures")
    assert (
        project.drawings.count()
        == sum(len(list(requesting.parts(each, "figures"))) for each in project.reports.all())
        > 0
    )


def test_latex_has_as_many_cells_as_columns():
    display = {
        "caption": "50%",
        "header": [{"text": "A", "is_number": False}, {"text": "τ", "is_number": True}],
        "rows": [["[a] & b", {"text": "−1"}]],
    }
    assert r"{[}a{]} \& b & $-$1 \\" in latex_table("Title", display).splitlines()
