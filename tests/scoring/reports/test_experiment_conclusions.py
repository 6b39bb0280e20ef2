"""The sentences on tuning sets and reachability against their tables, on uneven studies."""

import random
import re
from collections import Counter

import pytest

from annotation.projects.models import TranslatedSegment
from scoring.rendering.tables import records_of
from scoring.reports import requesting
from scoring.reports.experiments.requests import Reachability, TuningSet
from tests.support import studies
from tests.support.claims import as_better_or_worse, check_who_leads

TABLE = "".join(
    f"q{word} ||| {word} ||| 1 1 0.6 1\nq{word} ||| {word}s ||| 1 1 0.4 1\n" for word in studies.WORDS
)


def uneven_rows(seed, documents, segments=1):
    """Some references are equally free, and some have gaps."""
    generator = random.Random(seed)
    freedoms = {name: generator.choice([0, 0, 2, 4]) for name in ["Ay", "Bee", "Cee"][: 1 + seed % 3]}
    noise = generator.choice([0, 1])
    rows = [["document", "source", *freedoms]]
    for line in range(documents * segments):
        words = generator.sample(studies.WORDS, 7)
        texts = []
        for freedom in freedoms.values():
            cut = freedom + generator.randint(0, noise)
            is_gap = line > 0 and generator.random() < 0.05
            texts.append("" if is_gap else " ".join([*["free"] * cut, *words[cut:-1], f"{words[-1]}s"]))
        rows.append([f"doc{line // segments}", " ".join(f"q{word}" for word in words), *texts])
    return rows


def computed(project, request):
    report = requesting.ask(project, request)
    studies.analyse(project, report.job_kind)
    report.refresh_from_db()
    assert report.error == ""
    return report, {section["key"]: section for section in report.sections}


def searched(project, table=TABLE, **choices):
    uploaded = project.phrase_tables.create(name="table", size=len(table), content=table.encode())
    names = list(project.translations.values_list("name", flat=True))
    return computed(project, Reachability(table=uploaded.pk, references=names, **choices))


def check_reach(words, report):
    bounds = {row["reference"]: row["upper_bound"] for row in records_of(report, "reachability")}
    figures = {name: f"{bound:.3f}" for name, bound in bounds.items()}
    if said := re.fullmatch(r"On .+, the search reaches a mean BLEU\+1 of (\S+) against (\w+)\.", words):
        assert figures == {said[2]: said[1]}
        return
    if said := re.match(
        r"On these \d+ segments, (\w+) stays furthest .+? of (\S+) in mean BLEU\+1\. ", words
    ):
        assert figures[said[1]] == said[2]
        assert all(bound > bounds[said[1]] for name, bound in bounds.items() if name != said[1])
        words = words[said.end() :]
    words = words.removeprefix("By the upper bound in mean BLEU+1: ")
    flipped = [
        row | {"first": row["second"], "second": row["first"]}
        for row in records_of(report, "reachability-pairs")
    ]
    check_who_leads(as_better_or_worse(words, "further out of reach", "more reachable"), flipped, figures)


@pytest.mark.parametrize("seed", range(12))
def test_every_sentence_on_reachability_follows_from_the_tables(db, seed):
    report, sections = searched(studies.make_project(uneven_rows(seed, 12 if seed % 2 else 3)))
    check_reach(sections["reach"]["sentence"], report)

    steps = Counter(row["operation"] for row in records_of(report, "oracle-steps") if row["step"])
    said = re.search(
        r"operations? (?:is|are) (.+?), (?:each )?with (\d+) of (\d+)", sections["operations"]["sentence"]
    )
    assert (int(said[2]), int(said[3])) == (max(steps.values()), steps.total())
    assert set(re.split(", | and ", said[1])) == {
        name for name, count in steps.items() if count == int(said[2])
    }

    lowest = {}
    for row in records_of(report, "oracle-segments"):
        lowest[row["document"]] = min(row["upper_bound"], lowest.get(row["document"], 1))
    unreached = [f"{bound:.3f}" for bound in sorted(lowest.values()) if bound < 0.9999]
    assert [example["lines"][1]["figure"] for example in sections["furthest"]["examples"]] == unreached[:8]
    assert ("reaches every reference" in sections["furthest"]["sentence"]) == (not unreached)


@pytest.mark.parametrize(
    ("is_marked", "said"), [(True, "too few documents"), (False, "is further out of reach than")]
)
def test_one_long_document_decides_nothing_but_an_unmarked_file_counts_in_runs(db, is_marked, said):
    rows = [["source", "Close", "Free"]]
    rows += [["qriver qstone", "river stone", "river" + " free" * (1 + line % 3)] for line in range(60)]
    if is_marked:
        rows = [["one" if place else "document", *row] for place, row in enumerate(rows)]
    _, sections = searched(studies.make_project(rows))
    assert said in sections["reach"]["sentence"]


def test_unfiltered_paraphrases_must_be_asked_for(db):
    project = studies.make_project([["source", "Ay"], ["auto", "house"]])
    pairs = [("auto", "car", 0.9), ("auto", "the", 0.1), ("haus", "house", 0.9), ("haus", "the", 0.1)]
    table = "".join(f"{source} ||| {target} ||| 0.5 1 {share} 1\n" for source, target, share in pairs)
    _, filtered = searched(project, table)
    _, unfiltered = searched(project, table, overlap=0)
    assert "BLEU+1 of 1.000" in unfiltered["reach"]["sentence"]
    assert "inflates the bound" in unfiltered["reach"]["lacks"][1]
    assert "BLEU+1 of 1.000" not in filtered["reach"]["sentence"]
    assert filtered["operations"]["sentence"] == "No step improves on the seeds."


@pytest.mark.parametrize("seed", [1, 2, 4, 5, 7, 8, 10, 11])
def test_every_sentence_on_a_tuning_set_follows_from_the_tables(db, seed):
    rows = uneven_rows(seed, 4, 3)
    report, sections = computed(
        studies.make_project(rows), TuningSet(inputs=rows[0][2:], strategy="x-vs-all-but-x")
    )
    choices = list(records_of(report, "input-choices"))
    assert len(choices) == sum(all(row) for row in rows[1:])
    assert (
        sections["chosen"]["sentence"]
        == f"It has {len(choices)} lines: {len(choices)} from {choices[0]['input']}."
    )
    doubted = sum(bool(row["doubt"]) for row in choices)
    assert sections["doubts"]["sentence"].startswith(f"{doubted or 'No'} chosen text")

    sets = list(records_of(report, "input-sets"))
    eases = {
        "by_bleu": {row["input"]: round(row["bleu"], 8) for row in sets},
        "by_length": {row["input"]: -round(abs(row["length_ratio"] - 1), 8) for row in sets},
    }
    for sentence, (column, ease) in zip(sections["sets"]["sentence"].split(". "), eases.items(), strict=True):
        assert f"on these {len(choices)} lines" in sentence
        if len(set(ease.values())) == 1:
            assert "no set is harder than another" in sentence
            assert not any(row[column] for row in sets)
            continue
        for words, end, extreme in zip(
            sentence.split("hardest"), ("hardest", "easiest"), (min, max), strict=True
        ):
            at_end = [name for name, value in ease.items() if value == extreme(ease.values())]
            assert re.findall("Ay|Bee|Cee", words) == at_end
            assert [row["input"] for row in sets if row[column] == end] == at_end


def test_a_tuned_systems_empty_output_is_scored_and_a_missing_one_is_not(db):
    names = ["A", "B", "A on A", "A on B", "B on A", "B on B"]
    sources = [f"eins zwei drei vier {word}" for word in ("a", "b", "c")]
    project = studies.make_project(
        [["source", *names], *([source, f"{source} x", f"{source} y", *[source] * 4] for source in sources)]
    )
    outputs = TranslatedSegment.objects.filter(translation__name="B on A")
    outputs.filter(segment__position=1).update(text="")
    outputs.filter(segment__position=2).delete()
    _, sections = computed(project, TuningSet(inputs=["A", "B"], strategy="best-on-tuning"))
    assert sections["sets"]["sentence"].startswith("By BLEU, B is the hardest on these 2 lines")
    assert sections["chosen"]["lacks"] == [
        "1 segment is left out for lack of one of the chosen translations."
    ]


def test_one_input_is_neither_hardest_nor_junk(db):
    project = studies.make_project()
    _, sections = computed(project, TuningSet(inputs=["Beta"], anchor="Alpha", strategy="backtranslate"))
    assert sections["sets"]["sentence"] == "There is nothing to compare Beta with."
    assert sections["doubts"]["sentence"] == "With one input, there are no others to tell junk by."
