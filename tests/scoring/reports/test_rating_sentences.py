"""Every sentence of the rating report, against its tables, on seeded uneven studies."""

import math
import random
import re
import statistics

import pytest

from annotation.projects.rubric import Rubric
from tests.support import studies
from tests.support.claims import check_who_leads
from tests.support.studies import table

TOO_FEW = "There are too few documents to say. It takes 6."
TOO_ALIKE = "The scores are too few or too alike to correlate."
EXPERTISE = {"Professionals": "professional", "Students": "student"}


def uneven_study(seed):
    generator = random.Random(seed)
    choose = generator.choice
    rubric = Rubric.from_lines("Meaning\nStyle\nOverall", 0, 6)
    project = studies.make_project(studies.sample_rows(choose([1, 4, 9, 14]), choose([1, 3])), rubric=rubric)
    step = choose([0, 1.5])
    spread = choose([0, 1, 1])
    edits = choose([0, 0.5])
    for _ in range(choose([1, 2, 4])):
        rater = studies.add_translator(project, expertise=choose(list(EXPERTISE.values())))
        leniency = generator.gauss(0, 0.7)
        studies.assign(project, [rater], generator.sample(studies.NAMES, choose([2, 3, 3])))
        for assignment in rater.assignments.order_by("document"):
            if assignment.document.position > 1 and generator.random() < 0.2:
                continue
            values = {"minutes": choose([None, 4, 30])}
            if generator.random() < edits:
                values["edit/1/1"] = "Another text."
            for column in assignment.columns.all():
                level = 4.5 - step * studies.NAMES.index(column.translation.name) + leniency
                cells = [
                    f"total/{column.number}",
                    *(f"score/{at}/{column.number}" for at in assignment.passage),
                ]
                for field in (f"{cell}/{key}" for cell in cells for key in rubric.keys):
                    values[field] = min(6, max(0, round(generator.gauss(level, spread), choose([0, 1]))))
            studies.enter(assignment, values)
            studies.submitting.submit(rater, assignment.key)
    studies.analyse(project, "ratings")
    return project


def rows(project, name, **wanted):
    return [row for row in table(project, name) if wanted.items() <= row.items()]


def shown(value):
    return f"{value:z.2f}".replace("-", "−")


def check_quality(project, section):
    scale, _, words = section["sentence"].partition(": ")
    assert scale == "Overall per segment, from 0 to 6"
    figures = {row[0]: row[3]["text"] for row in section["displays"][0]["rows"]}
    quality = rows(project, "quality", level="segment", category="overall")
    assert figures == {row["translation"]: shown(row["estimate"]) for row in quality}
    raters = list(project.members.values_list("pseudonym", flat=True))
    check_who_leads(
        words, rows(project, "quality-pairs", level="segment", category="overall"), figures, raters
    )


def check_distributions(project, section):
    for level in ("segment", "document"):
        scores = [row[key] for row in table(project, f"{level}-ratings") for key in project.rubric.keys]
        whole = sum(score == int(score) for score in scores) / len(scores)
        mean, share = re.search(
            rf"{level.title()} scores average (\S+), and (\d+)% of", section["sentence"]
        ).groups()
        assert (float(mean), int(share) / 100) == pytest.approx((statistics.fmean(scores), whole), abs=0.0051)


def check_range(sentence, correlations):
    """`correlations` are rows by their label."""
    known = {label: shown(row["value"]) for label, row in correlations.items() if row["low"] is not None}
    if not known:
        is_undefined = all(row["value"] is None for row in correlations.values())
        assert sentence == (TOO_ALIKE if is_undefined else TOO_FEW)
        return
    values = sorted(correlations[label]["value"] for label in known)
    figures = re.findall(r"−?\d\.\d\d", sentence)
    assert (figures[0], figures[-1]) == (shown(values[0]), shown(values[-1]))
    assert all(known[label] == figure for figure, label in re.findall(r"(\S+) \((\w+)\)", sentence))


def check_categories(project, section):
    found = rows(project, "category-correlations", level="segment", category="overall")
    check_range(
        section["sentence"], {row["other"].title(): row for row in found if row["other"] != "overall"}
    )


def check_documents(project, section):
    labels = {"min": "minimum", "max": "maximum", "mean": "mean", "median": "median"}
    found = rows(project, "segments-to-documents", category="overall")
    check_range(section["sentence"], {labels[row["aggregate"]]: row for row in found})


def check_discernment(project, section):
    gaps = {row["group"]: row for row in rows(project, "gaps", level="segment", by="expertise")}
    words = section["sentence"].replace("level with", "0.00 points above")
    said = re.findall(r"(\w+) put (\w+) (\S+) points (above|below) (\w+)\.", words)
    assert len(said) == sum(row["low"] is not None for row in gaps.values())
    assert (
        said
        or section["sentence"] == TOO_FEW
        or section["sentence"].startswith("No group of raters has compared")
    )
    for who, first, points, side, last in said:
        row = gaps[EXPERTISE[who]] if len(gaps) > 1 else next(iter(gaps.values()))
        assert (first, last, points, side == "above") == (
            row["best"],
            row["worst"],
            shown(abs(row["gap"])),
            row["gap"] >= 0,
        )


def check_agreement(project, section):
    [alpha] = rows(project, "agreement", level="segment", category="overall", statistic="alpha_interval")
    if alpha["low"] is None:
        assert section["sentence"] == (alpha["note"] if alpha["value"] is None else TOO_FEW)
        return
    assert (
        f"α = {shown(alpha['value'])} ({shown(alpha['low'])} to {shown(alpha['high'])})"
        in section["sentence"]
    )
    [icc] = rows(project, "agreement", level="segment", category="overall", statistic="icc_single")
    needed = re.search(r"It takes about (\d+) rater", section["sentence"])
    assert bool(needed) == ((icc["low"] or 0) > 0)
    if needed:
        fewer, enough = (
            count * icc["value"] / (1 + (count - 1) * icc["value"])
            for count in (int(needed[1]) - 1, int(needed[1]))
        )
        assert int(needed[1]) == 1 or fewer < 0.8
        assert enough >= 0.8 - 1e-9


def check_editing(project, section):
    ratings = table(project, "segment-ratings")
    edited = sum(row["post_edit"] != row["text"] for row in ratings)
    if not edited:
        assert section["sentence"] == "No text has been post-edited."
        return
    assert section["sentence"].startswith(
        f"Raters edited {edited} of {len(ratings)} texts ({edited / len(ratings):.0%})."
    )
    [link] = rows(project, "edit-distance-correlations", metric="chrf", category="overall")
    assert (link["low"] is not None) == ("r = " in section["sentence"])
    assert link["low"] is None or f"r = {shown(link['value'])} " in section["sentence"]


def check_time(project, section):
    work = table(project, "time")
    minutes = [row["minutes"] for row in work if row["minutes"]]
    if not minutes:
        assert section["sentence"] == "No time has been stated or measured."
        return
    total, unit, median = re.match(
        r"The work took (\S+) (\w+), and a document (\S+) min", section["sentence"]
    ).groups()
    assert math.isclose(float(total), sum(minutes) / {"hours": 60, "minutes": 1}[unit], abs_tol=0.051)
    assert float(median) == statistics.median(minutes)
    assert (f"leaves out {len(work) - len(minutes)} doc" in section["sentence"]) == (len(minutes) < len(work))


CHECKS = {
    "quality": check_quality,
    "distributions": check_distributions,
    "categories": check_categories,
    "documents": check_documents,
    "discernment": check_discernment,
    "agreement": check_agreement,
    "editing": check_editing,
    "time": check_time,
}


@pytest.mark.parametrize("seed", range(16))
def test_every_sentence_agrees_with_the_tables(db, seed):
    project = uneven_study(seed)
    sections = {section["key"]: section for section in project.reports.get(kind="ratings").sections}
    assert sections.keys() == CHECKS.keys()
    for key, section in sections.items():
        CHECKS[key](project, section)
