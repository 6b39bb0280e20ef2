import random

import pytest
from sacrebleu.metrics import BLEU, TER
from scipy import stats

from annotation.common.errors import Refused
from scoring.reports import stored_scores
from tests.support import studies
from tests.support.studies import account_client, answer, import_file, table, text_of, url

NAMES = ["Alpha", "Beta", "M1", "M2", "M3"]


def noisy_rows(documents=12):
    generator, rows = random.Random(1), [["document", "source", *NAMES]]
    for number in range(documents * 2):
        words = generator.choices(studies.WORDS, k=12)
        texts = [
            " ".join(
                word if generator.random() > 0.1 * level else generator.choice(studies.WORDS)
                for word in words
            )
            for level in range(1, 6)
        ]
        rows.append([f"doc{number // 2}", f"Satz {number}.", *texts])
    return rows


def scores_of(project):
    generator = random.Random(2)
    return [
        [row["document"], row["segment"], name, round(-at + generator.gauss(0, 1), 2)]
        for row in table(project, "segments")
        for at, name in enumerate(NAMES)
    ]


@pytest.fixture
def project(db):
    project = studies.make_project(noisy_rows())
    project.translations.filter(name__startswith="M").update(kind="machine")
    import_file(project, [["document", "segment", "system", "score"], *scores_of(project)], "DA.csv")
    return project


@pytest.mark.parametrize("combine", ["native", "mean", "best"])
@pytest.mark.parametrize(
    ("name", "judge", "sign"), [("bleu", BLEU(effective_order=True), 1), ("ter", TER(), -1)]
)
def test_an_answer_equals_sacrebleu_and_scipy_on_the_systems_alone(project, name, judge, sign, combine):
    texts, pairs = {(row["document"], row["segment"]): row for row in table(project, "segments")}, []
    for *place, system, human in scores_of(project):
        row = texts[tuple(place)]
        singles = [sign * judge.sentence_score(row[system], [row[each]]).score for each in NAMES[:2]]
        native = sign * judge.sentence_score(row[system], [row["Alpha"], row["Beta"]]).score
        pairs += [
            ({"native": native, "mean": sum(singles) / 2, "best": max(singles)}[combine], human)
        ] * system.startswith("M")
    [found] = answer(
        project, metric=name, references=NAMES[:2], combine=combine, judgement="DA", statistic="pearson"
    )
    assert (found["value"], found["scored"]) == (
        pytest.approx(stats.pearsonr(*zip(*pairs, strict=True)).statistic),
        "M1+M2+M3",
    )


def test_nothing_is_scored_against_itself_its_copy_or_its_own_post_edit(db):
    rows = studies.sample_rows()
    project = studies.make_project([[*rows[0], "Copy"], *([*row, row[2]] for row in rows[1:])])
    assignment = studies.first_work(project, studies.add_translator(project, expertise="student"))
    studies.enter(assignment, {f"edit/1/{number}": "Edited." for number in range(1, 5)})
    studies.rate(assignment, lambda name, position, number: len(name))
    studies.analyse(project, "references")
    scored = {row["references"]: row["scored"] for row in table(project, "metric-correlations")}
    assert (scored["Alpha"], scored["Beta"], scored["Alpha+Beta"]) == (
        "Beta+Gamma",
        "Alpha+Gamma+Copy",
        "Gamma",
    )
    assert {
        row["scored"]
        for row in table(project, "reference-pairs")
        if row["first"] == "Alpha post-edited by students"
    } == {"Beta+Gamma"}


def test_a_reference_post_edited_from_a_system_is_flagged(project):
    project.translations.filter(name="Alpha").update(
        kind="post-edited", edited_from=project.translations.get(name="M1")
    )
    studies.analyse(project, "references")
    assert {
        "post-edit of M1" in (row["note"] or "")
        for row in table(project, "metric-correlations")
        if "Alpha" in row["references"]
    } == {True}
    assert "Alpha is a post-edit of M1" in text_of(account_client(project).get(url("references", project)))


def test_the_best_mix_is_reported_on_documents_that_did_not_choose_it(project):
    studies.analyse(project, "references")
    [mix] = [row for row in table(project, "reference-mixes") if row["metric"] == "chrf"]
    halves = []
    for parity, choice in zip((1, 0), mix["chosen_on_halves"].split("; "), strict=True):
        rows = [row for row in scores_of(project) if int(row[0][3:]) % 2 == parity]
        import_file(project, [["document", "segment", "system", "score"], *rows], f"half{parity}.csv")
        halves += answer(
            project,
            metric="chrf",
            references=NAMES[:2],
            combine=choice.split("(")[1][:-1],
            judgement=f"half{parity}",
        )
    assert mix["held_out"] == pytest.approx((halves[0]["value"] + halves[1]["value"]) / 2)


def test_only_what_is_new_is_computed(project, monkeypatch):
    studies.analyse(project, "references")
    computed, score_chunk = [], stored_scores.score_chunk
    monkeypatch.setattr(
        stored_scores,
        "score_chunk",
        lambda project, payload: computed.append(payload) or score_chunk(project, payload),
    )
    import_file(project, [["document", "segment", "system", "score"], *scores_of(project)[::-1]], "again.csv")
    studies.analyse(project, "references")
    assert computed == []
    import_file(project, [["document", "source", "Delta"], ["doc0", "Satz 0.", "A new reference."]])
    studies.analyse(project, "references")
    assert [(each["metric"], len(each["keys"])) for each in computed] == [
        (name, 3) for name in ("bleu", "chrf", "chrf++", "ter")
    ]


def test_the_form_gets_an_answer_that_says_in_words_when_a_lead_is_not_significant(project):
    client = account_client(project, "researcher")
    typed = {
        "metric": "chrf",
        "references": "Alpha",
        "other_metric": "chrf++",
        "combine": "native",
        "judgement": "DA",
        "statistic": "kendall_b",
    }
    for changed, expected in (({}, "cannot be told apart from"), ({"judgement": "style"}, "No such ratings")):
        assert "Waiting for a worker" in text_of(client.get(url("ask", project), typed | changed))
        studies.analyse(project, "requests")
        assert expected in text_of(client.get(url("ask", project), typed | changed))


def test_own_ratings_can_be_standardised_and_narrowed_to_an_expertise(db):
    project = studies.make_project(studies.sample_rows(1))
    for expertise, score in (
        ("professional", lambda name: 3 - studies.NAMES.index(name)),
        ("layman", lambda name: 3 * studies.NAMES.index(name)),
    ):
        studies.rate(
            studies.first_work(project, studies.add_translator(project, expertise=expertise)),
            lambda name, *_, score=score: score(name),
        )

    def value(**details):
        return answer(project, metric="bleu", references=["Alpha"], judgement="meaning", **details)[0][
            "value"
        ]

    assert (value(expertise="professional"), value(), value(standardised=True)) == (1, -1, None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("document,segment,system,score\ndoc1,9,M1,1\n", "row 2: There is no segment 9"),
        ("document,segment,system,score\ndoc1,1,M9,1\n", "no translation “M9”"),
        ("document,segment,system,score\ndoc1,1,M1,good\n", "“good” is no score"),
        ("document,segment,system,score\ndoc1,1,M1,0,5\n", "separator needs quotes"),
        ("judgement,document,segment,system,score\nDA,doc1,1,M1,77\n", "has the score 77.0 here"),
    ],
)
def test_bad_tables_of_scores(project, content, cause):
    with pytest.raises(Refused, match=cause):
        import_file(project, content.encode(), "more.csv")


def test_scores_and_rankings_survive_export_and_import(project):
    import_file(project, b"Line;System;Score\r\n3;m1;-0,5\r\n3;m1;1\r\n4;m2;NA\r\n", "mqm.csv")
    import_file(
        project,
        b"srcIndex,system1Id,system2Id,system3Id,system1rank,system2rank,system3rank\n1,M1,M2,M3,2,1,-1\n",
        "ranks.csv",
    )
    rows = table(project, "judgements")
    assert [list(row.values()) for row in rows[-4:]] == [
        *(["mqm", "doc1", 1, "M1", score, None, None, None, None, None, 1] for score in (-0.5, 1)),
        *(
            ["ranks", "doc0", 1, name, -rank, 1, None, None, None, None, 1]
            for name, rank in (("M1", 2), ("M2", 1))
        ),
    ]
    copy = studies.make_project(noisy_rows(), "Copy")
    content = text_of(account_client(project).get(url("download", project, "judgements", "csv"))).encode()
    assert [len(import_file(copy, content).changes) for _ in range(2)] == [1, 0]
    assert table(copy, "judgements") == rows
