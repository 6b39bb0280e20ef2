"""What the reference report, More metrics and answers say, on uneven studies."""

import random
import re
from statistics import median

import pytest
from django.db.models import F
from sacrebleu.metrics import BLEU, TER

from annotation.projects.models import Judgement, TranslatedSegment
from scoring.rendering.tables import records_of
from scoring.reports.figures_in_words import written
from tests.support import studies
from tests.support.claims import check_who_leads
from tests.support.reference_studies import add_scores, planted_references
from tests.support.studies import table

OPENING = "By Kendall τ with the People judgements: "
ONE_RATER = re.compile(r" This is the finding of one rater, (\S+)\.$")


def sections_of(project, kind="references"):
    studies.analyse(project, kind)
    sections = project.reports.get(kind=kind, key="").sections
    return {section["key"].removesuffix("-1"): section for section in sections}


def rows_where(project, name, **wanted):
    return [row for row in table(project, name) if wanted.items() <= row.items()]


def shown_figures(section, column):
    return {row[0]: row[column]["text"] for row in section["displays"][0]["rows"]}


def without_the_rater(sentence, raters, is_tested):
    """A tested finding of one rater must end by saying so, and no other may."""
    assert ONE_RATER.findall(sentence) == (raters if is_tested else [])
    return ONE_RATER.sub("", sentence)


def verdict_on(first, second, *rows):
    """The words that rows with one and the same verdict allow."""
    [verdict] = {row["verdict"] for row in rows}
    if verdict in ("better", "worse"):
        assert all((row["low"] > 0) == (verdict == "better") and row["p_adjusted"] < 0.05 for row in rows)
        return f"{first} is {verdict} than {second}."
    if rows[0]["p"] is None:
        return f"There are too few documents to compare {first} with {second}. It takes 6."
    largest = written(max(max(-row["low"], row["high"]) for row in rows))
    return f"{first} cannot be told apart from {second}: a difference of up to {largest} is still possible."


def check_alone(project, section, raters):
    opening, _, words = section["sentence"].partition(": ")
    assert opening == "As the reference for BLEU, by Kendall τ with the People judgements"
    pairs = rows_where(project, "reference-pairs", metric="bleu", second_metric="bleu")
    figures = shown_figures(section, 1) if section["displays"][0]["header"][0]["text"] == "Reference" else {}
    check_who_leads(words, pairs, figures, raters)
    without_the_rater(words, raters, any(pair["p"] is not None for pair in pairs))
    for pair in pairs if figures else ():
        assert figures[pair["first"]] == written(pair["first_value"])
        assert figures[pair["second"]] == written(pair["second_value"])


def check_mixes(project, section, raters):
    rows = rows_where(project, "reference-mixes", metric="bleu")
    is_tested = bool(rows) and rows[0]["p"] is not None
    words = without_the_rater(section["sentence"], raters, is_tested)
    if not is_tested:
        assert words.startswith("There is too little data" if rows else "A mix needs two references")
        return
    [row] = rows
    mix = f"a mix chosen this way ({written(row['held_out'])})"
    single = f"the best single reference ({written(row['held_out_single'])})"
    assert row["gain"] == pytest.approx(row["held_out"] - row["held_out_single"])
    assert words == OPENING + (
        f"For BLEU, the mix chosen on all documents is {row['references'].replace('+', ' + ')} "
        f"({row['combine']}). On documents that played no part in the choice, {verdict_on(mix, single, row)}"
    )


def check_number(project, section, raters):
    points = rows_where(project, "reference-counts", metric="bleu")
    if not points:
        assert section["sentence"].endswith("less than half of the texts that the fullest reference covers.")
        return
    [gain] = rows_where(project, "reference-count-gains", metric="bleu")
    one, *_, most = points
    assert gain["difference"] == pytest.approx(most["value"] - one["value"])
    assert without_the_rater(section["sentence"], raters, gain["p"] is not None) == OPENING + verdict_on(
        f"BLEU against {most['count']} references ({written(most['value'])})",
        f"BLEU against an average one ({written(one['value'])})",
        gain,
    )


def check_systems(project, section, raters):
    by_people, by_bleu = re.fullmatch(
        r"By people: (.+) By BLEU against \w+(?:, on only \d+ of the \d+ judged documents)?: (.+)",
        section["sentence"],
    ).groups()
    assert by_people == sections_of(project, "ranking")["ranking"]["sentence"]
    check_who_leads(by_people, table(project, "ranking-pairs"), shown_figures(section, 1), raters)
    check_who_leads(by_bleu, rows_where(project, "system-pairs", by="bleu"), shown_figures(section, 2))


def check_sensitivity(project, section):
    scores = {}
    for row in rows_where(project, "metric-scores", level="segment"):
        scores.setdefault((row["document"], row["segment"], row["translation"]), []).append(row["chrf"])
    spreads = [max(own) - min(own) for own in scores.values() if len(own) > 1]
    assert re.findall(r"\d+\.\d", section["sentence"]) == [f"{median(spreads):.1f}", f"{max(spreads):.1f}"]


def check_more_metrics(project, section, raters):
    pairs = list(records_of(project.reports.get(kind="metrics"), "reference-pairs"))
    words = without_the_rater(section["sentence"], raters, any(pair["p"] is not None for pair in pairs))
    labels = {"TerrorCat": "terrorcat", "TerrorCat+": "terrorcat+"}
    by_reference = [pair for pair in pairs if pair["second_metric"] == pair["metric"]]
    moved = {pair["metric"] for pair in by_reference if pair["verdict"] in ("better", "worse")}
    for sentence in re.split(r"(?<=\.) ", words.removeprefix(OPENING)):
        if claim := re.fullmatch(r"Under (.+?), ((TerrorCat\+?) .+)", sentence):
            rows = [
                pair
                for pair in pairs
                if (pair["metric"], pair["second_metric"]) == (labels[claim[3]], "chrf")
                and pair["second"] in re.split(", | and ", claim[1])
            ]
            assert claim[2] == verdict_on(claim[3], "chrF", *rows)
        elif claim := re.fullmatch(r"The choice of reference makes a difference to (.+)\.", sentence):
            assert {labels[label] for label in claim[1].split(" and ")} == moved
        elif claim := re.fullmatch(r"For (.+), no reference is shown to be better than another\.", sentence):
            tested = {pair["metric"] for pair in by_reference if pair["p"] is not None}
            assert {labels[label] for label in claim[1].split(" and ")} == tested
            assert not moved
        else:
            assert re.match("There is too little data|It takes 6|None of these", sentence)
            assert {pair["p"] for pair in pairs} <= {None}


@pytest.mark.parametrize(("seed", "documents"), list(enumerate([3, 5, 8, 14, 20, 30, 40, 24])))
def test_every_sentence_follows_from_the_tables(db, seed, documents):
    generator = random.Random(seed)
    names = ["Ay", "Bee", "Cee", "Dee"][: generator.randint(2, 4)]
    project = planted_references(
        {name: generator.choice([0.05, 0.3, 0.7]) for name in names},
        documents=documents,
        seed=seed,
        covers={names[-1]: generator.randint(2, documents)} if seed % 2 else None,
        gaps=generator.choice([0, 0.3]),
        rater=seed % 3 == 0,
    )
    raters = list(project.members.values_list("pseudonym", flat=True))
    sections = sections_of(project)
    check_alone(project, sections["alone"], raters)
    check_mixes(project, sections["mixes"], raters)
    assert sections["edited"]["sentence"].startswith("No rater has post-edited")
    check_number(project, sections["number"], raters)
    check_systems(project, sections["systems"], raters)
    check_sensitivity(project, sections["segments"])
    check_more_metrics(project, sections_of(project, "metrics")["more"], raters)


def test_an_ort_of_most_documents_leads_on_what_both_cover_and_enters_the_mixes(db):
    project = planted_references({"Agency": 0.8, "ORT": 0}, documents=40, covers={"ORT": 30})
    section = sections_of(project)["alone"]
    assert section["sentence"].endswith(": ORT is better than Agency.")
    [[names, _, first, second, *_, texts]] = section["displays"][0]["rows"]
    assert names == "ORT and Agency"
    assert first["value"] > second["value"]
    assert texts["value"] == rows_where(project, "metric-correlations", references="ORT")[0]["n"]
    assert {row["references"] for row in table(project, "reference-mixes")} == {"Agency+ORT"}


def test_nothing_depends_on_the_order_of_the_import(db):
    shares = {f"Ref{letter}": 0.7 - place / 10 for place, letter in enumerate("ABCDEFG")}
    outcomes = []
    for order in (list(shares), random.Random(1).sample(list(shares), len(shares))):
        project = planted_references({name: shares[name] for name in order}, documents=12, covers={"RefG": 9})
        sentences = [section["sentence"] for section in sections_of(project).values()]
        names = (
            "metric-correlations",
            "reference-pairs",
            "reference-mixes",
            "reference-counts",
            "system-ranking",
        )
        outcomes.append([sentences, *(table(project, name) for name in names)])
    assert outcomes[0] == outcomes[1]
    assert rows_where(project, "metric-correlations", references="RefF+RefG")


def test_an_exact_tie_names_no_winner(db):
    sentence = sections_of(planted_references({"Bee": 0, "Ay": 0}))["alone"]["sentence"]
    assert re.search(r": Ay \((\S+)\) cannot be told apart from Bee \(\1\)", sentence)


def test_a_lone_reference_gets_its_figure_and_no_verdict(db):
    project = planted_references({"Ay": 0.1}, documents=8)
    sections = sections_of(project)
    [row] = rows_where(project, "metric-correlations", metric="bleu", statistic="kendall_b")
    assert sections["alone"]["sentence"] == (
        f"BLEU against Ay has Kendall τ {written(row['value'])} with the People judgements, "
        f"on {row['n']} texts. There is no other reference to compare it with."
    )
    assert sections["segments"]["sentence"] == "No judged text has two references."


def test_the_ranking_of_the_systems_shows_penalties_and_points_to_judged_references(db):
    project = studies.make_project(studies.sample_rows(8, 1))
    project.translations.exclude(name="Alpha").update(kind="machine")
    penalties = {"Alpha": 1, "Beta": 2, "Gamma": 5}
    scores = [(segment, name, -penalties[name]) for segment in range(8) for name in penalties]
    add_scores(project, scores, is_penalty=True)
    section = sections_of(project)["systems"]
    assert section["sentence"].startswith(
        "By people, among the systems: Beta (2.00) is better than Gamma (5.00)."
    )
    assert shown_figures(section, 1) == {"Beta": "2.00", "Gamma": "5.00"}
    assert section["lacks"] == ["The Ranking page also ranks the references that were judged: Alpha."]


def test_no_score_in_one_half_bears_on_the_mix_that_it_judges(db):
    shares = {f"Ref{letter}": 0.3 for letter in "ABCDEFG"}
    project = planted_references(shares, documents=14)
    odd_documents = [f"doc{number}" for number in range(1, 14, 2)]

    def chosen_on_even_documents():
        sections_of(project)
        return [row["chosen_on_halves"].split("; ")[0] for row in table(project, "reference-mixes")]

    before = chosen_on_even_documents()
    Judgement.objects.filter(segment__document__name__in=odd_documents).update(score=-F("score"))
    assert chosen_on_even_documents() == before


def test_four_segments_support_no_claim(db):
    project = studies.make_project(studies.sample_rows(1, 4))
    studies.rate(studies.first_work(project), lambda name, *_: 5 - studies.NAMES.index(name))
    sections = sections_of(project) | sections_of(project, "metrics")
    assert not re.search("better|worse|best", " ".join(section["sentence"] for section in sections.values()))
    assert {row["p"] for row in table(project, "reference-pairs")} == {None}
    assert sections["edited"]["sentence"].startswith("No rater has post-edited")


def test_scores_that_are_all_the_same_are_said_to_be(db):
    project = studies.make_project(studies.sample_rows(8, 2))
    add_scores(project, [(segment, name, 3) for segment in range(16) for name in studies.NAMES])
    assert sections_of(project)["alone"]["sentence"] == (
        "BLEU has no correlation with the People judgements. The human scores are all the same."
    )


def test_post_edits_that_spoil_a_reference_are_called_worse(db):
    project = planted_references({"Ay": 0})
    member = studies.add_translator(project, expertise="layman")
    studies.assign(project, [member], ["Ay"])
    for assignment in member.assignments.all():
        studies.enter(assignment, {f"edit/{position}/1": "river stone" for position in assignment.passage})
        studies.rate(assignment)
    sentence = sections_of(project)["edited"]["sentence"]
    assert sentence == (
        "Of 4 comparisons with the reference as delivered, the post-edited one is shown to be better in "
        "none and worse in 4."
    )
    assert [
        row["verdict"]
        for row in rows_where(project, "reference-pairs", second="Ay", first="Ay post-edited by laymen")
    ] == ["worse"] * 4


def test_people_may_put_the_reference_first(db):
    project = studies.make_project(studies.sample_rows(8, 2, ["Alpha", "Beta", "Gamma", "Delta"]))
    member = studies.add_translator(project)
    studies.assign(project, [member])
    for assignment in member.assignments.all():
        studies.rate(assignment, lambda name, *_: {"Alpha": 6, "Beta": 4, "Gamma": 3, "Delta": 1}[name])
    assert sections_of(project)["systems"]["sentence"].startswith(
        "By people: Alpha (6.00) is better than each of the others. The next is Beta (4.00). "
        f"This is the finding of one rater, {member.pseudonym}."
    )


def test_eleven_references_are_all_told_apart_in_more_metrics_and_a_loss_is_a_loss(db):
    generator = random.Random(1)
    names = [f"Ref{letter}" for letter in "ABCDEFGHIJK"]
    project = planted_references(dict.fromkeys(names, 0.05), documents=30, systems=3)
    judged = table(project, "judgements")
    noise = [generator.gauss(0, 0.2) for _ in judged]
    rows = [["metric", "references", "document", "segment", "translation", "score"]]
    for place, name in enumerate(names):
        for row, error in zip(judged, noise, strict=True):
            score = row["score"] * (5 - place) / 5 + error * (1 - abs(5 - place) / 6)
            rows.append(["Mine", name, row["document"], row["segment"], row["translation"], score])
    studies.import_file(project, rows, "mine.csv")
    sentence = sections_of(project, "metrics")["more"]["sentence"]
    pairs = rows_where(project, "reference-pairs", metric="Mine", second_metric="Mine")
    assert [pair["verdict"] for pair in pairs] == ["better"] * 55
    assert re.search(r"Mine is better than chrF\. .*Mine is worse than chrF\.", sentence)


def test_an_answer_calls_a_loss_a_loss_and_names_its_only_rater(db):
    project = planted_references({"Ay": 0, "Bee": 0.8}, covers={"Ay": 15}, rater=True)
    studies.answer(project, metric="chrf", references=["Bee"], other_references=["Ay"], judgement="People")
    report = project.reports.get(kind="answer")
    [pair] = records_of(report, "reference-pairs")
    assert report.sections[0]["sentence"] == (
        f"chrF against Bee has Kendall τ {written(pair['first_value'])} with the People judgements, on "
        f"{pair['n']} texts. On the same texts, chrF against Ay has {written(pair['second_value'])}. "
        "chrF against Bee is worse than chrF against Ay. "
        f"This is the finding of one rater, {project.members.get().pseudonym}."
    )


def test_an_empty_output_counts_in_the_corpus_score_though_no_one_judged_it(db):
    project = studies.make_project([])
    files = {
        "src.de": "Der Zug kommt heute sehr spät an.\n"
        "Wir warten seit einer Stunde am Bahnhof.\nEs ist kalt hier.\n",
        "ref.en": "The train arrives very late today.\n"
        "We have been waiting at the station for an hour.\nIt is cold in here.\n",
        "full.en": "The train arrives very late this day.\n"
        "We wait at the station since an hour.\nIt is cold here now.\n",
        "gappy.en": "The train arrives very late this day.\n\nIt is cold here.\n",
    }
    studies.import_files(project, files)
    people = "segment,system,score\n1,gappy,90\n3,gappy,90\n1,full,90\n2,full,60\n3,full,85\n"
    studies.import_file(project, people, "people.csv")
    assert shown_figures(sections_of(project)["systems"], 2) == {"gappy": "21.94", "full": "35.88"}
    corpus = rows_where(project, "metric-scores", level="corpus", reference="ref")
    assert {row["translation"]: round(row["bleu"], 2) for row in corpus} == {"gappy": 21.94, "full": 35.88}


def test_systems_get_corpus_scores_on_the_segments_that_all_of_them_have(db):
    project = planted_references({"Ay": 0.1}, documents=8, gaps=0.3)
    texts = TranslatedSegment.objects
    texts.filter(translation__name="SysB", segment__document__name="doc0").delete()
    texts.filter(translation__name="SysD").exclude(segment__document__name="doc1").delete()
    section = sections_of(project)["systems"]
    shared = [row for row in table(project, "segments") if row["document"] != "doc0"]
    for name, judge in (("bleu", BLEU()), ("ter", TER())):
        scores = {row["translation"]: row["value"] for row in rows_where(project, "system-ranking", by=name)}
        references = [[row["Ay"] for row in shared]]
        assert scores == {
            system: pytest.approx(judge.corpus_score([row[system] for row in shared], references).score)
            for system in ("SysA", "SysB", "SysC")
        }
        assert list(scores) == sorted(scores, key=scores.get, reverse=name == "bleu")
    assert section["lacks"] == ["Not scored, for sharing too few segments with the others: SysD."]


@pytest.mark.parametrize("seed", range(10))
def test_small_ragged_studies_get_a_report_that_claims_nothing(db, seed):
    generator = random.Random(seed)
    names = ["Ay", "Bee", "Cee", "Dee"][: generator.randint(1, 4)]
    documents = generator.randint(1, 5)
    project = studies.make_project(studies.sample_rows(documents, 2, names))
    project.translations.filter(name__in=names[generator.randint(1, 4) :]).update(kind="machine")
    cells = [(segment, name) for segment in range(2 * documents) for name in names]
    judged = generator.sample(cells, len(cells) * 2 // 3)
    add_scores(project, [(*cell, generator.randint(0, 3)) for cell in judged])
    texts = list(TranslatedSegment.objects.order_by("id").values_list("pk", flat=True))
    TranslatedSegment.objects.filter(pk__in=generator.sample(texts, len(texts) // 4)).delete()
    TranslatedSegment.objects.filter(pk=generator.choice(texts)).update(text="")
    for section in (sections_of(project) | sections_of(project, "metrics")).values():
        assert section["sentence"]
        assert not re.search("better|worse|best|told apart", section["sentence"])
