"""Tables as a real LaTeX sets them."""

import re
import subprocess

from lxml import etree

from scoring.rendering.figures import render
from scoring.rendering.latex import latex_table
from scoring.rendering.sections import Section, dot, number
from scoring.stats.uncertainty import Estimate
from tests.support import studies
from tests.support.tools import require


def complaints(folder, tables):
    [program] = require("LaTeX", "pdflatex")
    body = "\\clearpage\n".join(tables)
    preamble = r"\documentclass[a4paper]{article}\usepackage{booktabs}\begin{document}"
    source = f"{preamble}\n{body}\\end{{document}}"
    (folder / "tables.tex").write_text(source, encoding="utf-8")
    command = [program, "-interaction=nonstopmode", "-no-shell-escape", "tables.tex"]
    log = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace").stdout
    assert "Output written" in log
    return re.findall(r"(?m)^(?:!|Overfull|LaTeX Warning: Float too large).*", log)


def test_every_table_of_the_public_study_fits_an_a4_article(db, data, tmp_path):
    project = studies.make_project([], languages=("en", "cs"))
    studies.import_files(
        project, {name: (data / "ort" / name).read_bytes() for name in ("ort_human.json", "ort_wmt.json")}
    )
    studies.analyse(project, "ranking", "ratings", "references")
    sections = [section for report in project.reports.all() for section in report.sections]
    tables = [
        latex_table(section["title"], display, section["note"])
        for section in sections
        for display in section["displays"]
    ]
    assert len(tables) > 50
    assert complaints(tmp_path, tables) == []


def test_a_huge_table_with_odd_names_comes_in_parts_that_fit_and_explain_themselves(tmp_path):
    names = ["W" * 200, "é" * 158, "a\x0bb\x1bc", *(f"Sample_system-{place} & co." for place in range(100))]
    estimate = Estimate(-1234.5, -2345.6, -123.4, 9, "A reason.")
    section = Section("key", "Title")
    section.display(
        "Caption", ["Translation", *names[:12]], [[name, *[number(estimate)] * 12] for name in names]
    )
    table = latex_table("Title", section.displays[0], "How to read it.")
    assert complaints(tmp_path, [table]) == []
    assert re.search(
        r"part 1 of \d+\)\. How to read it\. A reason\. Small figures are 95\\% intervals\.", table
    )


def test_control_characters_in_a_name_leave_a_figure_valid():
    section = Section("key", "Title")
    section.figure(
        "dots", "Dots", [{"title": "\x02", "dots": [dot("a\x0bb", Estimate(1, 0, 2, 9))]}], axis="Score"
    )
    assert etree.fromstring(render(section.figures[0], "svg")).tag.endswith("svg")
