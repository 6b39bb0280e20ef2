"""The ranking, its sentences and its pages, on uneven studies."""

import io
import random
import re
from html import unescape

import numpy as np
import pytest

from annotation.projects.members.leaving_out import set_left_out
from annotation.projects.models import Judgement, Segment
from tests.support import studies
from tests.support.claims import check_who_leads
from tests.support.planted import Planted
from tests.support.studies import table, text_of, url


def judged(scores, documents, systems, segments=1, **about_the_set):
    """Each score is (document from 0, position from 1, system, rater or None, value)."""
    project = studies.make_project(studies.sample_rows(documents, segments, systems))
    judgement_set = project.judgement_sets.create(name="People", **about_the_set)
    stored = Segment.objects.filter(document__project=project).order_by("document__position", "position")
    ids = list(stored.values_list("pk", flat=True))
    translations = {translation.name: translation for translation in project.translations.all()}
    raters = {name: studies.add_translator(project) for name in sorted({row[3] for row in scores} - {None})}
    Judgement.objects.bulk_create(
        Judgement(
            judgement_set=judgement_set,
            translation=translations[system],
            segment_id=ids[document * segments + position - 1],
            rater=raters.get(rater),
            score=value,
        )
        for document, position, system, rater, value in scores
    )
    return project


def sections_of(project, kind="ranking"):
    studies.analyse(project, kind)
    return {section["key"]: section for section in project.reports.get(kind=kind, key="").sections}


def headline(project):
    return sections_of(project)["ranking-1"]["sentence"]


def summary_of(project):
    [summary] = project.reports.get(kind="ranking").settings["summary"]
    return summary


def noise(seed=1):
    generator = random.Random(seed)
    return lambda: generator.gauss(0, 1)


def test_a_system_that_had_only_easy_documents_does_not_win_by_them(db):
    draw = noise()
    scores = [(document, 1, "Ay", None, (90 if document < 10 else 30) + draw()) for document in range(20)]
    scores += [(document, 1, "Bee", None, 85 + draw()) for document in range(10)]
    project = judged(scores, 20, ["Bee", "Ay"])
    assert re.fullmatch(r"Ay \(\S+\) is better than Bee \(\S+\)\.", headline(project))
    first, second = table(project, "ranking")
    assert (first["translation"], first["rank_from"], first["rank_to"], second["cluster"]) == ("Ay", 1, 1, 2)
    assert first["mean"] < second["mean"]
    assert first["estimate"] - second["estimate"] == pytest.approx(5, abs=1)


def test_groups_that_share_no_document_or_rater_are_unlinked(db):
    draw = noise()
    levels = {"Ay": 90, "Bee": 80, "Cee": 50, "Dee": 40}
    scores = [
        (document + 10 * (level < 60), 1, name, int(level < 60), level + draw())
        for name, level in levels.items()
        for document in range(10)
    ]
    project = judged(scores, 20, list(levels))
    assert headline(project).startswith(
        "The design does not link these groups with each other: Ay and Bee; Cee and Dee. Among Ay and Bee: Ay"
    )
    verdicts = [row["verdict"] for row in table(project, "ranking-pairs")]
    assert verdicts == ["better", *["unlinked"] * 4, "better"]
    assert [(row["rank_from"], row["rank_to"]) for row in table(project, "ranking")] == [(1, 3), (2, 4)] * 2
    assert summary_of(project)["how_sure"].endswith(
        "An estimate says nothing against one of another group. "
        "The finding on Ay and Bee is that of one rater, rater-01. "
        "The finding on Cee and Dee is that of one rater, rater-02."
    )


def test_one_that_was_barely_rated_does_not_hide_the_verdicts_among_the_rest(db):
    draw = noise()
    levels = {"Ay": 80, "Bee": 60}
    scores = [(document, 1, name, None, levels[name] + draw()) for name in levels for document in range(10)]
    project = judged([*scores, (0, 1, "Late", None, 99)], 10, [*levels, "Late"])
    assert re.fullmatch(
        r"There are too few documents to compare Late with Ay and Bee\. It takes 6\. "
        r"Leaving Late aside: Ay \(\S+\) is better than Bee \(\S+\)\.",
        headline(project),
    )


def test_a_verdict_through_a_third_translation_is_called_indirect(db):
    draw = noise()
    spans = {"Ay": (90, range(10)), "Bee": (70, range(10, 20)), "Link": (50, range(20))}
    scores = [
        (document, 1, name, None, level + draw())
        for name, (level, documents) in spans.items()
        for document in documents
    ]
    project = judged(scores, 20, list(spans))
    sections_of(project)
    summary = summary_of(project)
    assert "Ay and Bee share no segment. They are compared through other" in summary["how_sure"]
    assert summary["next_steps"] == ["To compare them directly, have Ay and Bee rated on the same documents."]


def test_a_link_that_hangs_on_one_document_is_named_as_the_cause(db):
    draw = noise()
    scores = [(document, 1, "Ay", 1, 90 + draw()) for document in range(10)]
    scores += [(document, 1, "Bee", 2 if document else 1, 50 + draw()) for document in range(10)]
    project = judged(scores, 10, ["Ay", "Bee"])
    assert headline(project).endswith("a link between two that does not hang on one document.")
    assert summary_of(project)["next_steps"] == [
        "Have the same raters rate Ay and Bee on more of the same documents."
    ]


def test_a_stray_score_by_a_second_rater_does_not_make_it_the_finding_of_two(db):
    draw = noise()
    levels = {"Ay": 80, "Bee": 60}
    scores = [(document, 1, name, 1, levels[name] + draw()) for name in levels for document in range(20)]
    project = judged([*scores, (20, 1, "Ay", 2, 80)], 21, list(levels))
    assert headline(project).endswith("This is the finding of one rater, rater-01.")


def test_an_exact_tie_names_no_winner(db):
    project = judged(
        [(document, 1, name, 1, document % 5) for name in ("Ay", "Bee") for document in range(10)],
        10,
        ["Bee", "Ay"],
    )
    assert headline(project) == (
        "Ay (2.00) cannot be told apart from Bee (2.00): no difference shows in these documents. "
        "This is the finding of one rater, rater-01."
    )


def test_too_few_documents_claim_nothing_and_say_what_it_takes(db):
    scores = [
        (document, position, name, None, level)
        for name, level in (("Ay", 9), ("Bee", 1))
        for document in range(4)
        for position in range(1, 21)
    ]
    project = judged(scores, 4, ["Ay", "Bee"], segments=20)
    assert headline(project) == "There are too few documents to compare Ay and Bee. It takes 6."
    [pair] = table(project, "ranking-pairs")
    assert (pair["verdict"], pair["difference"], pair["low"], pair["p"]) == (
        "undecided",
        pytest.approx(8),
        None,
        None,
    )
    page = text_of(studies.account_client(project).get(url("results", project)))
    assert "Have Ay and Bee rated on at least 6 documents." in page


def test_a_penalty_stays_a_penalty_and_the_lowest_is_best(db):
    draw = noise()
    scores = [
        (document, 1, name, None, -penalty + draw() / 10)
        for name, penalty in (("Ay", 5), ("Bee", 1))
        for document in range(8)
    ]
    project = judged(scores, 8, ["Ay", "Bee"], is_penalty=True)
    assert re.fullmatch(r"Bee \([01]\.\d\d\) is better than Ay \([45]\.\d\d\)\.", headline(project))
    best, _ = table(project, "ranking")
    assert best["low"] < best["estimate"] == pytest.approx(best["mean"])
    assert best["mean"] == pytest.approx(1, abs=0.2)
    [pair] = table(project, "ranking-pairs")
    assert (pair["first"], pair["verdict"]) == ("Bee", "better")
    assert pair["low"] < pair["difference"] < pair["high"] < 0


def test_domains_can_be_weighted_equally(db):
    draw = noise()
    scores = [(document, 1, "Ay", None, 50 + draw()) for document in range(40)]
    scores += [(document, 1, "Bee", None, (80 if document < 8 else 30) + draw()) for document in range(40)]
    project = judged(scores, 40, ["Ay", "Bee"])
    project.documents.update(domain="news")
    project.documents.filter(name__in=[f"doc{number}" for number in range(1, 9)]).update(domain="speech")
    sections = sections_of(project)
    assert (
        sections["domains-1"]["sentence"]
        == "Better than all the others that were rated in a domain: Ay in news and Bee in speech."
    )
    assert summary_of(project)["next_steps"] == [
        "Choose by domain: Ay is better than Bee in news, and worse in speech."
    ]
    assert [row["translation"] for row in table(project, "ranking")] == ["Ay", "Bee"]
    weighted = {row["translation"]: row["estimate"] for row in table(project, "ranking-equal-domains")}
    assert weighted == pytest.approx({"Bee": 55, "Ay": 50}, abs=0.5)


def test_an_imported_rater_who_is_left_out_does_not_count(db):
    scores = [
        (document, 1, name, document // 8, document // 8) for name in ("Ay", "Bee") for document in range(16)
    ]
    project = judged(scores, 16, ["Ay", "Bee"])
    set_left_out(project.members.last(), True, "A sample reason.", "Sample")
    sections_of(project)
    assert [(row["n"], row["mean"]) for row in table(project, "ranking")] == [(8, 0), (8, 0)]


@pytest.mark.parametrize("seed", range(24))
def test_every_sentence_agrees_with_the_tables(db, seed):
    choose = random.Random(seed).choice
    planted = Planted(
        systems=choose([2, 3, 8]),
        documents=choose([3, 7, 12, 30]),
        step=choose([0, 0.4, 2]),
        gaps=choose([0, 0.3, 0.7]),
        raters=choose([1, 4, 40]),
        side_by_side=choose([True, False]),
        noise=choose(["skewed", "ties"]),
    )
    rows = planted.draw(seed)
    names = [f"System-{letter}" for letter in "ABCDEFGH"[: planted.systems]]
    positions = (
        1
        + rows.segments
        - np.array([rows.segments[rows.documents == document].min() for document in rows.documents])
    )
    scores = list(
        zip(
            rows.documents,
            positions,
            [names[number] for number in rows.translations],
            rows.raters,
            rows.scores,
            strict=True,
        )
    )
    project = judged(scores, planted.documents, names, segments=int(positions.max()))
    sections = sections_of(project)

    pairs = table(project, "ranking-pairs")
    shown = {row[0]: row[4]["text"] for row in sections["ranking-1"]["displays"][0]["rows"]}
    raters = list(project.members.values_list("pseudonym", flat=True))
    check_who_leads(sections["ranking-1"]["sentence"], pairs, shown, raters)
    decided = sum(row["verdict"] in ("better", "worse") for row in pairs)
    assert re.match(
        rf"This rests on {len(scores):,} scores in {len(set(rows.documents))} documents?, "
        rf"by {len(raters)} raters?\. "
        rf"Of {len(pairs)} pairs? of translations, {decided or 'none'} (is|are) decided\.",
        sections["pairs-1"]["sentence"],
    )
    by_wmt = sum(row["p"] is not None and row["p"] < 0.05 for row in table(project, "ranking-wmt"))
    assert re.search(
        rf"for {by_wmt} of {len(pairs)} pairs?, and the ranking above decides {decided}\.",
        sections["wmt-1"]["sentence"],
    )
    offsets = [row["offset"] for row in table(project, "rater-severity") if row["low"] is not None]
    assert (
        len(offsets) <= 1
        or f"up to {max(offsets) - min(offsets):.2f} apart" in sections["severity-1"]["sentence"]
    )
    has_a_winner = table(project, "ranking")[0]["rank_to"] == 1
    is_settled = "No more ratings are needed" in summary_of(project)["next_steps"][0]
    assert is_settled == (has_a_winner and len(raters) > 1)


def test_own_ratings_are_ranked_by_each_category_and_the_first_page_answers_the_question(db):
    project = studies.make_project(studies.sample_rows(documents=8))
    generator = random.Random(1)
    for _ in range(2):
        for assignment in studies.first_work(project).member.assignments.all():
            studies.rate(
                assignment,
                lambda name, *_: {"Alpha": 5, "Beta": 2, "Gamma": 2}[name] + generator.randint(0, 1),
            )
    studies.analyse(project, "ranking")
    assert {row["judgement"] for row in table(project, "ranking")} == set(project.rubric.keys)
    client = studies.account_client(project, "researcher")
    for name in ("results", "ranking", "client-summary"):
        assert "is better than each of the others" in text_of(client.get(url(name, project)))
    summary = unescape(text_of(client.get(url("client-summary", project))))
    assert "No more ratings are needed to see that Alpha is best" in summary
    assert {link[:5] for link in re.findall(r'(?:src|href)="([^"]*)"', summary)} == {"data:"}
    assert "Grammar: score" in text_of(client.get(url("ranking", project), {"judgement": "Grammar"}))


def test_the_summary_for_a_client_prints_on_two_pages_with_thirty_systems(db, browser):
    draw = noise()
    names = [f"A sample system with a long name, number {number}" for number in range(30)]
    project = judged([(document, 1, name, None, draw()) for name in names for document in range(8)], 8, names)
    studies.analyse(project, "ranking")
    page = browser.device()
    page.set_content(text_of(studies.account_client(project).get(url("client-summary", project))))
    pdf = io.BytesIO(page.pdf(format="A4", margin=dict.fromkeys(["top", "bottom", "left", "right"], "1cm")))
    assert len(re.findall(rb"/Type /Page\b", pdf.getvalue())) == 2
