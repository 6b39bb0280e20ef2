"""The report on marked errors: its figures against independent ones, and what it says."""

import csv
import gzip
import random
import re
from collections import defaultdict
from itertools import combinations

import krippendorff
import numpy as np
import pytest

from annotation.rating.campaigns.design import Task
from annotation.rating.models import Assignment
from tests.support import studies
from tests.support.studies import account_client, add_translator, mark, rate, span, table, text_of, url

HEADER = "system\tdoc\tseg_id\trater\tsource\ttarget\tcategory\tseverity\n"


def page(project, name="marked-errors", **query):
    return text_of(account_client(project).get(url(name, project), query))


def imported(rows):
    project = studies.make_project([])
    studies.import_file(
        project, HEADER + "".join("\t".join(map(str, row)) + "\n" for row in rows), "marks.tsv"
    )
    studies.analyse(project, "spans")
    return project


def test_rates_are_by_source_words_on_an_uneven_study(db):
    rows = []
    for number in range(1, 9):
        source = f"Eins zwei, drei vier {number}."
        rows.append(
            ("A", f"d{number}", number, "r1", source, f"One <v>too</v> {number}", "Fluency/Spelling", "Minor")
        )
        if number % 2:
            rows.append(
                (
                    "A",
                    f"d{number}",
                    number,
                    "r1",
                    source,
                    f"<v>One</v> too {number}",
                    "Accuracy/Addition",
                    "Major",
                )
            )
            rows.append(
                (
                    "B",
                    f"d{number}",
                    number,
                    "r2",
                    source,
                    f"One two three four {number}",
                    "No-error",
                    "No-error",
                )
            )
    project = imported(rows)
    rates = {
        (row["translation"], row["category"], row["severity"]): row for row in table(project, "span-rates")
    }
    assert (rates["A", None, None]["errors"], rates["A", None, None]["per_1000_words"]) == (12, 300)
    assert rates["A", None, None]["low"] < 300 < rates["A", None, None]["high"]
    assert (
        rates["A", "Fluency", None]["per_1000_words"]
        == rates["A", "Fluency/Spelling", "minor"]["per_1000_words"]
        == 200
    )
    assert (rates["B", None, None]["per_1000_words"], rates["B", None, None]["high"]) == (0, None)
    words = page(project)
    assert (
        "Raters marked 12 errors in 12 judgements: 4 major and 8 minor. That is 200.0 in 1,000 source words."
        in words
    )
    assert "Most often marked: Fluency, with 8 of the 12 errors." in words
    assert "not all judged on the same segments" in words
    assert "No text was marked by two raters" in words


def independent_agreement(path):
    """Straight from the file, with sets of characters and the krippendorff package."""
    marks = defaultdict(lambda: defaultdict(set))
    lengths = {}
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["severity"] == "HOTW-test":
                continue
            key = (row["system"], row["globalSegId"])
            plain = re.sub("</?v>", "", row["target"])
            indent = len(plain) - len(plain.lstrip(" "))
            lengths[key] = len(plain.strip(" "))
            marked = marks[key][row["rater"]]
            if "<v>" in row["target"] and row["category"] != "Source issue" and row["severity"] != "No-error":
                start = row["target"].index("<v>")
                end = row["target"].rfind("</v>") - 3 if "</v>" in row["target"] else len(plain)
                marked.update(range(max(0, start - indent), min(end - indent, lengths[key])))
    pairs = [pair for raters in marks.values() for pair in combinations(raters.values(), 2)]
    f1 = 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
    counts = []
    for key, raters in marks.items():
        marking = [sum(place in marked for marked in raters.values()) for place in range(lengths[key])]
        counts += [(len(raters) - number, number) for number in marking]
    return f1, krippendorff.alpha(value_counts=np.array(counts), level_of_measurement="nominal")


def test_agreement_on_the_public_file_equals_an_independent_computation(data, db):
    path = data / "mqm" / "three-raters-2023-ende.tsv.gz"
    project = studies.make_project([], languages=("en", "de"))
    studies.import_file(project, path.read_bytes(), path.name)
    studies.analyse(project, "spans")
    ours = {row["statistic"]: row for row in table(project, "span-agreement") if row["agreed_on"] == "place"}
    assert (ours["f1"]["value"], ours["alpha"]["value"]) == pytest.approx(
        independent_agreement(path), abs=1e-9
    )
    assert ours["f1"]["n"] == 1040


@pytest.mark.parametrize("is_swayed", [False, True])
def test_the_report_says_what_suggestions_did_and_no_more(db, is_swayed):
    rows = [
        ("A", f"d{n}", n, "tool", f"Ein Satz {n}.", f"A <v>bad</v> text {n}.", "Other", "Major")
        for n in range(1, 41)
    ]
    project = imported(rows)
    add_translator(project)
    suggestions = {"suggesting": "imported", "suggestion_set_id": project.judgement_sets.get().pk}
    studies.assign(project, task=Task("esa", percent_unsuggested=50, **suggestions))
    generator = random.Random(1)
    for is_shown in (False, True):
        for number, work in enumerate(Assignment.objects.filter(shows_suggestions=is_shown)):
            is_helped = is_swayed and is_shown
            if number % 2 or is_helped:
                mark(work, 1, "A", span("A bad text", "bad"))
            studies.enter(work, {"active": (30 if is_helped else 60) + number % 5 + generator.random() / 100})
            rate(work)
    studies.analyse(project, "spans")
    effects = {row["effect"]: row for row in table(project, "suggestion-effects")}
    words = page(project, judgement="Campaign 1")
    if is_swayed:
        assert (effects["suggested_marked"]["difference"], effects["seconds_per_100_words"]["direction"]) == (
            50,
            "lower",
        )
        assert "100 with suggestions and 50 without, so suggestions sway them." in words
        assert "so suggestions save time." in words
    else:
        assert {row["direction"] for row in effects.values()} == {"undecided"}
        assert "it is undecided whether suggestions sway them" in words


def test_the_viewer_shows_each_raters_overlapping_marks_as_text(db):
    text = "A <b>bold</b> claim."
    project = studies.make_project([["source", "Alpha"], ["Ein Satz.", text]])
    first, second = (studies.first_work(project, protocol="esa") for _ in range(2))
    mark(
        first,
        1,
        "Alpha",
        span(text, "<b>bold", note="<i>Odd</i>"),
        span(text, "bold</b> claim", "major"),
        {"severity": "minor"},
    )
    for work in (first, second):
        rate(work)
    words = page(project, "marks")
    assert '&lt;b&gt;</mark><mark class="marked-error serious">bold</mark><sup>1</sup>' in words
    assert "&lt;i&gt;Odd" in words
    assert "Minor</strong>, omission" in words


def test_a_campaigns_scores_feed_the_metric_correlations(db):
    project = studies.make_project(studies.sample_rows(documents=6))
    project.translations.exclude(name="Alpha").update(kind="machine")
    add_translator(project)
    studies.assign(project, protocol="da", translations=["Beta", "Gamma"])
    for work in Assignment.objects.all():
        rate(work, lambda name, position, _: {"Beta": 80, "Gamma": 40}[name] + position)
    studies.analyse(project, "references")
    kendall = [row for row in table(project, "metric-correlations") if row["statistic"] == "kendall_b"]
    assert {(row["judgement"], row["n"], row["value"] > 0.3) for row in kendall} == {("Campaign 1", 36, True)}
