"""Every sentence of the error report against its tables, on uneven studies."""

import random
import re
from collections import Counter

import pytest

from annotation.projects.models import Kind, TranslatedSegment
from scoring.reports.errors import counting
from tests.support import studies
from tests.support.claims import Pairs, as_better_or_worse, check_who_leads
from tests.support.studies import table

LABELS = {"wrong word": "lexical"}


def study_of(documents, text_of, systems, segments=2):
    """`text_of(system, document, words)` spoils the reference. None is a gap, and "" an empty output."""
    generator = random.Random(1)
    rows = [["document", "source", "Ref", *systems]]
    texts = {}
    for document in range(documents):
        for position in range(segments):
            words = generator.sample(studies.WORDS, 10)
            source = f"Satz {document} {position}"
            texts |= {(system, source): text_of(system, document, words) for system in systems}
            rows.append(
                [f"doc{document}", source, " ".join(words), *(texts[own, source] or "?" for own in systems)]
            )
    project = studies.make_project(rows)
    project.translations.exclude(name="Ref").update(kind=Kind.MACHINE)
    for (system, source), text in texts.items():
        stored = TranslatedSegment.objects.filter(translation__name=system, segment__source=source)
        if text is None:
            stored.delete()
        elif not text:
            stored.update(text="")
    return project


def spoiled(words, errors):
    return " ".join([*(f"x{place}" for place in range(errors)), *words[errors:]])


def sections_of(project):
    studies.analyse(project, "errors")
    return {section["key"]: section for section in project.reports.get(kind="errors").sections}


def rows_against(project, name, against):
    return [row for row in table(project, name) if row["against"] == against]


def check_errors(project, section, against, raters=()):
    counts = Counter()
    for row in rows_against(project, "errors", against):
        counts.update({name: count for name, count in row.items() if name.startswith("hjerson_")})
    words = section["sentence"]
    if words.startswith(("Capitals and spacing aside, none", "No text has been post-edited.")):
        assert not counts.total()
        return
    if said := re.search(
        r" The commonest class in these texts is “(.+)”, with (\d+) of (\d+) errors?\.$", words
    ):
        (name, most), (_, next_most) = counts.most_common(2)
        assert name == f"hjerson_{LABELS.get(said[1], said[1])}"
        assert (int(said[2]), int(said[3])) == (most, counts.total())
        assert most > next_most
        words = words[: said.start()]

    figures = {row[0]: row[1]["text"] for row in section["displays"][0]["rows"]}
    pairs = rows_against(project, "error-pairs", against)
    if said := re.fullmatch(r"In these texts, (\w+) has (\S+) errors in 100 words against .+", words):
        assert figures == {said[1]: said[2]}
        return
    if said := re.search(r" The (?:furthest from Ref is|most was fixed in) (\w+)(?: \((\S+)\))?\.$", words):
        assert [row["verdict"] for row in Pairs(pairs).linked_with(said[1])] == ["worse"] * (len(figures) - 1)
        assert said[2] in (None, figures[said[1]])
        words = words[: said.start()]
    words = re.fullmatch(r"By errors in 100 words against [^:]+: (.+)", words)[1]
    words = as_better_or_worse(words, "closer", "further away")
    check_who_leads(as_better_or_worse(words, "corrected less", "corrected more"), pairs, figures, raters)
    for row in pairs:
        if row["verdict"] in ("better", "worse"):
            assert (row["difference"] < 0) == (row["verdict"] == "better")


def check_rubric(project, section, raters):
    correlations = {
        (row["against"], row["class"]): row
        for row in table(project, "error-correlations")
        if row["category"] == "overall" and row["class"].startswith("hjerson_")
    }
    for sentence in re.split(r"(?<=\.) (?=Against|This is)", section["sentence"]):
        if sentence.startswith("This is"):
            assert [f"This is the finding of one rater, {rater}." for rater in raters] == [sentence]
            continue
        against = "Ref" if sentence.startswith("Against Ref,") else "post-edit"
        own = [row for (standard, _), row in correlations.items() if standard == against]
        if said := re.search(r"a (lower|higher) Overall score goes with", sentence):
            for label, figure in re.findall(r"“(.+?)” \(r = (\S+)\)", sentence):
                row = correlations[against, f"hjerson_{LABELS.get(label, label)}"]
                assert f"{row['value']:.2f}" == figure.replace("-", "").replace("\N{MINUS SIGN}", "-")
                assert row["high"] < 0 if said[1] == "lower" else row["low"] > 0
        elif "too few or too alike" in sentence or sentence == "No text has been post-edited.":
            assert {row["value"] for row in own} == {None}
        elif "too few documents" in sentence:
            assert {row["low"] for row in own} == {None}
        else:
            assert "no class is shown to go with" in sentence
            assert any(row["low"] is not None for row in own)


@pytest.mark.parametrize("seed", range(16))
def test_every_sentence_against_a_reference_follows_from_the_tables(db, seed):
    generator = random.Random(seed)
    systems = ["Ay", "Bee", "Cee", "Dee"][: 1 + seed % 4]
    levels = {system: generator.choice([1, 1, 3, 6]) for system in systems}
    documents = generator.choice([3, 7, 14])
    gap_share = generator.choice([0, 0.4])
    gaps = {
        (own, document)
        for own in systems
        for document in range(1, documents)
        if generator.random() < gap_share
    }

    def text_of(system, document, words):
        if (system, document) in gaps:
            return None
        return "" if generator.random() < 0.03 else spoiled(words, levels[system] + generator.randint(0, 2))

    project = study_of(documents, text_of, systems)
    sections = sections_of(project)
    check_errors(project, sections["errors-reference"], "Ref")
    assert sections["errors-fixed"]["sentence"] == "This project’s raters have submitted no text to compare."
    assert "errors-categories" not in sections


@pytest.mark.parametrize(("documents", "rater_count", "edits"), [(3, 1, 1), (8, 1, 1), (8, 2, 1), (7, 1, 0)])
def test_every_sentence_on_post_edits_and_the_rubric_follows_from_the_tables(
    db, documents, rater_count, edits
):
    generator = random.Random(documents)
    levels = {"Ref": 0, "Ay": 1, "Bee": 5}
    project = study_of(
        documents,
        lambda system, _, words: spoiled(words, levels[system] + generator.randint(0, 1)),
        ["Ay", "Bee"],
        1,
    )
    raters = [studies.add_translator(project) for _ in range(rater_count)]
    for rater in raters:
        studies.assign(project, [rater])
        for assignment in rater.assignments.all():
            if edits:
                column = assignment.columns.get(translation__name="Bee")
                studies.enter(assignment, {f"edit/1/{column.number}": "All new words."})
            studies.rate(assignment, lambda name, *_: 6 - edits * (levels[name] + generator.randint(0, 1)))
    sections = sections_of(project)
    pseudonyms = [rater.pseudonym for rater in raters]
    check_errors(project, sections["errors-fixed"], "post-edit", pseudonyms)
    check_rubric(project, sections["errors-categories"], pseudonyms)
    is_decided = documents >= 6 and edits > 0
    assert ("The most was fixed in Bee" in sections["errors-fixed"]["sentence"]) == is_decided
    assert ("a lower Overall score goes with" in sections["errors-categories"]["sentence"]) == is_decided
    assert ("one rater" in sections["errors-fixed"]["sentence"]) == (is_decided and rater_count == 1)


def test_a_system_that_had_only_easy_documents_does_not_have_the_fewest_errors(db):
    def text_of(system, document, words):
        if document < 8:
            return spoiled(words, 1 if system == "Ay" else 2 + document % 2)
        return spoiled(words, 9) if system == "Ay" else None

    section = sections_of(study_of(16, text_of, ["Bee", "Ay"]))["errors-reference"]
    assert "against Ref: Ay is closer than Bee." in section["sentence"]
    assert "do not all have the same segments" in section["lacks"][0]


def test_a_rater_who_changes_everything_does_not_count_against_the_system_they_had(db):
    project = study_of(7, lambda system, _, words: spoiled(words, len(system)), ["Ay", "Bee"], 1)
    for system in ("Ay", "Bee"):
        rater = studies.add_translator(project)
        studies.assign(project, [rater], [system])
        for assignment in rater.assignments.all():
            if system == "Ay":
                studies.enter(assignment, {"edit/1/1": "All new words."})
            studies.rate(assignment)
    assert "with each other: Ay; Bee." in sections_of(project)["errors-fixed"]["sentence"]


def test_a_tie_has_no_winner_and_a_copy_of_the_reference_is_named(db):
    project = study_of(
        8, lambda system, _, words: spoiled(words, 0 if system == "Copy" else 2), ["Ay", "Bee", "Copy"]
    )
    section = sections_of(project)["errors-reference"]
    assert "Ay (20.0) cannot be told apart from Bee (20.0)" in section["sentence"]
    assert section["lacks"] == ["Left out for being the same as a reference: Copy."]


def test_empty_outputs_lack_every_word(db):
    project = study_of(8, lambda system, _, words: spoiled(words, 2) if system == "Ay" else "", ["Ay", "Bee"])
    assert "Ay (20.0) is closer than Bee (100.0)." in sections_of(project)["errors-reference"]["sentence"]


def test_the_best_rated_is_the_reference_even_if_no_one_stated_its_kind(project):
    project.translations.filter(name="Gamma").update(kind=Kind.NOT_STATED)
    studies.rate(studies.first_work(project), lambda name, *_: 6 if name == "Gamma" else 3)
    assert "against Gamma" in sections_of(project)["errors-reference"]["sentence"]


def test_texts_that_are_too_long_are_counted(db, monkeypatch):
    monkeypatch.setattr(counting, "MOST_WORDS", 5)
    section = sections_of(study_of(2, lambda _, __, words: spoiled(words, 2), ["Ay"]))["errors-reference"]
    assert section["sentence"] == "None of these texts could be analysed."
    assert section["lacks"][0].startswith("4 texts are left out")


def test_systems_that_share_no_segment_are_not_said_to_have_too_few_documents(db):
    def text_of(system, document, words):
        if system == "Base":
            return spoiled(words, 5 + document % 2)
        is_covered = (document < 8) == (system == "A")
        return spoiled(words, 1 if system == "A" else 3) if is_covered else None

    sections = sections_of(study_of(16, text_of, ["A", "B", "Base"]))
    sentences = " ".join(section["sentence"] for section in sections.values())
    assert (
        "A cannot be compared with B, since they share no segment. Leaving B aside: A is closer" in sentences
    )
    assert "too few documents" not in sentences


def test_ratings_without_post_edits_say_that_there_are_none(db):
    project = studies.make_project(studies.sample_rows(1, 4))
    studies.rate(studies.first_work(project))
    sentences = [section["sentence"] for section in sections_of(project).values()]
    assert "No text has been post-edited." in sentences
    assert "own post-edits" not in " ".join(sentences)
