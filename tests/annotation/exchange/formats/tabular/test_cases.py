"""Small tables in the shape of real files, each with what a person would take it to say."""

from pathlib import Path

import pytest

from annotation.common.errors import Refused
from annotation.exchange.formats.choices import ColumnRole, Separator
from tests.support.studies import import_file, import_files, make_project, table

CASES = Path(__file__).parents[4] / "cases"
TEXTS = "document,source,A,B\nd1,Es regnet.,It rains.,It rain.\nd2,Sie geht.,She goes.,She go.\n"

pytestmark = pytest.mark.django_db


def imported(*names, languages=("de", "en"), **choices):
    """The project, and all that the last import said."""
    project = make_project([], languages=languages)
    for name in names:
        summary = import_file(project, (CASES / name).read_bytes(), Path(name).name, **choices)
    return project, " ".join(summary.remarks)


def columns(project, name, *keys):
    return [tuple(row[key] for key in keys) for row in table(project, name)]


def scores(project):
    return columns(project, "judgements", "document", "segment", "translation", "score")


def kinds(project):
    return dict(project.translations.values_list("name", "kind"))


def test_a_reference_beside_a_hypothesis_is_a_translation_of_its_own():
    project, _ = imported("reference-as-output/rated.csv")
    assert columns(project, "segments", "small", "target") == [
        ("It rains.", "It is raining."),
        ("He comes.", "He is coming."),
    ]
    assert scores(project) == [("rated", 1, "small", 40), ("rated", 2, "small", 55)]
    assert kinds(project) == {"small": "machine", "target": "not-stated"}


def test_a_row_per_rater_is_one_segment():
    project, _ = imported("row-per-rater/rated.csv")
    assert scores(project) == [("rated", 1, "A", 80), ("rated", 1, "A", 60)]
    assert len(set(columns(project, "judgements", "rater"))) == 2


def test_a_column_about_each_row_is_no_translation_and_is_listed():
    project, said = imported("rating-columns/rated.csv")
    assert columns(project, "texts", "segment", "translation") == [(1, "A"), (1, "B")]
    assert "Ignored: “severity”" in said


def test_comets_layout_scores_the_machine_translation():
    project, _ = imported("scores-lost/rated.csv")
    assert scores(project) == [("rated", 1, "mt", 0.8), ("rated", 2, "mt", 0.3)]
    assert kinds(project) == {"mt": "machine", "ref": "human"}


def test_scores_alone_bring_no_document():
    project, _ = imported("scores-as-texts/texts.csv", "scores-as-texts/scores.csv")
    assert scores(project) == [("d1", 1, "A", 4), ("d1", 1, "B", 2)]
    assert project.documents.count() == 2


def test_a_column_of_the_projects_documents_is_read_whatever_its_header():
    project, _ = imported("unread-key/texts.csv", "unread-key/scores.csv")
    import_file(project, "zzz,segment,system,score\nd2,1,B,7\n", "more.csv")
    assert scores(project) == [("d1", 1, "A", 90), ("d2", 1, "A", 10), ("d2", 1, "B", 7)]


def test_the_score_of_a_damaged_text_stays_out():
    project, said = imported("damaged-row/texts.csv", "damaged-row/scores.csv")
    assert scores(project) == [("d1", 1, "A", 90)]
    assert "damaged on purpose: row 3" in said


def test_the_projects_languages_say_which_column_is_the_source():
    project, _ = imported("wrong-source/texts.csv")
    assert columns(project, "segments", "source", "en-GB")[0] == ("Es regnet.", "It rains.")


@pytest.mark.parametrize("header", ["English,German", "Englisch,Deutsch", "text_en,text_de", "eng,deu"])
def test_other_ways_to_name_a_language(header):
    project = make_project([])
    import_file(project, f"{header}\nIt rains.,Es regnet.\n")
    assert columns(project, "segments", "source") == [("Es regnet.",)]


def test_a_headline_is_no_header():
    project, _ = imported("header-guess/texts.tsv")
    assert columns(project, "segments", "source")[0] == ("Neue Brücke eröffnet",)
    assert len(table(project, "segments")) == 3


def test_rankings_may_name_systems_by_their_files():
    project = make_project([])
    import_files(project, {path.name: path.read_bytes() for path in (CASES / "ranking-names").iterdir()})
    assert dict(columns(project, "judgements", "translation", "score")) == {"alpha": -1, "beta": -2}


def test_an_empty_output_keeps_its_score():
    project, _ = imported("empty-output/rated.csv")
    by_system = sorted(columns(project, "judgements", "translation", "score"))
    assert by_system == [("A", 0), ("A", 90), ("B", 70), ("B", 70)]
    assert columns(project, "segments", "A") == [("It rains.",), ("",)]


def test_quotation_marks_in_a_tsv_are_said_to_be_quoting_and_can_be_kept():
    _, said = imported("tsv-quotes/texts.tsv")
    assert "as in row 3, are taken as quoting" in said
    project, _ = imported("tsv-quotes/texts.tsv", keep_quotes=True)
    assert table(project, "segments")[1]["A"] == '"Wait, please."'


def test_short_files_in_a_code_page():
    italian, said = imported("code-page/texts.csv", languages=("en", "it"))
    czech, _ = imported("code-page/czech.csv", languages=("cs", "en"))
    assert table(italian, "segments")[0]["A"] == "La città è già sveglia."
    assert "in the encoding cp1252" in said
    assert columns(czech, "segments", "source") == [("Děkuji.",), ("Prší.",)]


def test_semicolons_between_texts_that_have_commas():
    project, _ = imported("separator/texts.csv", languages=("en", "cs"))
    assert columns(project, "segments", "source", "Překlad A, 1. verze")[0] == (
        "Hello, world.",
        "Ahoj světe.",
    )


@pytest.mark.parametrize(
    ("content", "option", "answer", "segments", "judgements"),
    [
        ("Einleitung\tIntroduction\nEr kam.\tHe came.\n", "--header-row 0", {"header_row": 0}, 2, 0),
        (
            "Ja, gut.;Yes.\nNein.;No, sir.\n",
            "--separator semicolon",
            {"separator": Separator.SEMICOLON},
            2,
            0,
        ),
        (
            "source,system,mt,who,score\nEr kam.,X,He came.,1,80\nEr kam.,X,He came.,2,60\n",
            "--column who=rater",
            {"roles": {"who": ColumnRole.RATER}},
            1,
            2,
        ),
        (
            "source,X,Y,score\nEr kam.,He came.,He come.,80\n",
            "--column Y=output",
            {"roles": {"Y": ColumnRole.OUTPUT}},
            1,
            1,
        ),
        (
            "source,X,checked\nEr kam.,He came.,anna\nSie kam.,She came.,ben\n",
            "--column checked=ignore",
            {"roles": {"checked": ColumnRole.IGNORE}},
            2,
            0,
        ),
        (
            "src,mt,mqm\nEr kam.,He came.,95\n",
            "--column mqm=score",
            {"roles": {"mqm": ColumnRole.SCORE}},
            1,
            1,
        ),
        (
            "src,mt,human\nEr kam.,He came.,0.9\n",
            "--column human=score",
            {"roles": {"human": ColumnRole.SCORE}},
            1,
            1,
        ),
        (
            "source (en),target (de)\nHe came.,Er kam.\n",
            "is not in the project’s source language",
            {"roles": {"B": ColumnRole.SOURCE}},
            1,
            0,
        ),
    ],
    ids=["header", "separator", "unread key", "judged text", "labels", "direction", "scores", "reversed"],
)
def test_a_question_names_the_option_that_settles_it(content, option, answer, segments, judgements):
    project = make_project([])
    with pytest.raises(Refused, match=option):
        import_file(project, content)
    import_file(project, content, **answer)
    assert (len(table(project, "segments")), len(table(project, "judgements"))) == (segments, judgements)


@pytest.mark.parametrize(
    "content",
    [
        "document,source,Agency A,Acme Ltd.\nletter,Er kam.,He came.,He come.\nletter,Ja.,Yes.,Aye.\n",
        "document,source,Agency A,Acme Ltd.\nletter,Er kam.,He came.,He come.\nLETTER,Ja.,Yes.,Aye.\n",
        "document,source,Agency A,Acme Ltd.,words\nletter,Er kam.,He came.,He come.,2\n"
        "letter,Ja.,Yes.,Aye.,1\nTotal,,,,3\n",
    ],
    ids=["full stop in the header", "case of a document", "totals"],
)
def test_an_untidy_table_of_texts_reads_as_the_clean_one(content):
    project = make_project([])
    import_file(project, content)
    assert columns(project, "segments", "document", "source", "Acme Ltd.") == [
        ("letter", "Er kam.", "He come."),
        ("letter", "Ja.", "Aye."),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "segment,system,score\n1,A,90\n2,B,7.5\nTotal,,97.5\n",
        "segment,system,score\n1,A,90\n2,B,7.5\n,,97.5\n",
        "segment,system,score\n１,A,９０\n２,B,７．５\n",
        "segment,system,score\n1,A,90\n2,B,7.5\n   \n",
        "SYS SID RAW.SCR Z.SCR N \nA.0 1 90 0.5 2 \nB.5560 2 7.5 -1.2 1 \n",
        "SYS SEGID RAW.SCR Z.SCR N\nA d1::1 90 0.5 2\nB d2::1 7.5 -1.2 1\n",
        "lp,segment,system,score\nde-en,1,A,90\ncs-en,1,A,3\nde-en,2,B,7.5\n",
        "document,segment,translation,score\nd1,1,A,90.0\nD2,1,B,7.5\n",
    ],
    ids=["totals", "bare totals", "full width", "spaces", "WMT", "WMT20", "other pair", "dense"],
)
def test_the_same_scores_in_other_spellings(content):
    project = make_project([])
    import_file(project, TEXTS)
    import_file(project, content, "scores.csv")
    assert scores(project) == [("d1", 1, "A", 90), ("d2", 1, "B", 7.5)]


@pytest.mark.parametrize(("header", "cell"), [("penalty", 5), ("MQM", 5), ("mqm_score", -5), ("errors", 5)])
def test_penalties_are_never_read_as_higher_is_better(header, cell):
    project = make_project([])
    import_file(project, TEXTS)
    import_file(project, f"segment,system,{header}\n1,A,{cell}\n1,B,0\n")
    assert columns(project, "judgements", "score", "penalty") == [(-5, 5), (0, 0)]


@pytest.mark.parametrize(
    "content",
    [
        "srclang,trglang,srcIndex,segmentId,judgeID,system1Id,system1rank,system2Id,system2rank,rankingID\n"
        "deu,eng,2,2,judge1,newstest2016.A.4361.de-en,2,newstest2016.B.0.de-en,1,1\n",
        "LP DATA SID BETTER WORSE\nde-en newstest2018 2 B.0 A.5560\n",
        "segment,system,rank\n2,A,2\n2,B,1\n",
    ],
    ids=["pairwise", "better and worse", "a row per rank"],
)
def test_the_same_ranking_in_other_layouts(content):
    project = make_project([])
    import_file(project, TEXTS)
    import_file(project, content)
    assert scores(project) == [("d2", 1, "A", -2), ("d2", 1, "B", -1)]
    assert project.judgement_sets.get().is_ranking


def test_domains_and_kinds_of_a_long_table():
    project = make_project([])
    rows = "".join(f"d,news,Er kam.,{name},Text of {name}.\n" for name in ("GPT_with_refA", "ref-B", "HUMAN"))
    import_file(project, "doc,domain,source,system,text\n" + rows)
    assert kinds(project) == {"GPT_with_refA": "machine", "ref-B": "human", "HUMAN": "human"}
    assert project.documents.get().domain == "news"


def test_a_blank_cell_is_an_empty_output_only_for_a_system_that_has_the_document():
    project = make_project([])
    rows = "d1,Er kam.,He came.,He come.\nd1,Sie kam.,,\nd2,Es kam.,,It come.\n"
    import_file(project, "document,source,mt,ref\n" + rows)
    assert columns(project, "segments", "mt", "ref")[1:] == [("", None), (None, "It come.")]


def test_json_tells_an_empty_output_from_a_missing_text():
    project = make_project([])
    outputs = {"Er kam.": '"He came."', "Sie kam.": '""', "Es kam.": "null"}
    lines = [f'{{"source": "{source}", "mt": {output}}}' for source, output in outputs.items()]
    import_file(project, "\n".join(lines), "texts.jsonl")
    assert columns(project, "segments", "mt") == [("He came.",), ("",), (None,)]


def test_a_list_of_terms_is_wide_whatever_its_translations_are_called():
    project = make_project([])
    import_file(project, "lang,source,Agency,Reviewer,Model\nde,Haus,house,home,hut\nde,Tür,door,gate,port\n")
    assert columns(project, "segments", "Agency", "Reviewer", "Model")[1] == ("door", "gate", "port")


def test_a_damaged_file_of_spaced_scores_never_becomes_a_document():
    project = make_project([])
    with pytest.raises(Refused, match="row 3: It has 4 cells"):
        import_file(project, "system mqm_avg_score seg_id\nA\t-1.0 1\nA B\t-2.0 2\n", "scores.tsv")


@pytest.mark.parametrize("spelling", ["letter.", "ｌｅｔｔｅｒ"])
def test_a_documents_name_in_a_table_of_ratings_may_be_spelled_loosely(spelling):
    project = make_project([])
    rows = f"letter,1,A,anna,Er kam.,He came.,5\n{spelling},2,A,anna,Ja.,Yes.,6\n"
    import_file(project, "document,segment,translation,rater,source,text,overall\n" + rows)
    assert columns(project, "segments", "document") == [("letter",), ("letter",)]
