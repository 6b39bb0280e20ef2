from collections import defaultdict
from statistics import mean

import pytest

from annotation.common.errors import Refused
from annotation.projects.models import ErrorSpan
from tests.support.files import bundles
from tests.support.studies import export_table, import_file, import_files, make_project, table

HEADER = "system\tdoc\tdoc_id\tseg_id\trater\tsource\ttarget\tcategory\tseverity\tcomment\n"
ROWS = [
    "X\ttalk\t1\t7\tr1\tIt rains hard.\t Es <v>regnen</v>.\tFluency/Grammar\tMajor\tverb",
    "X\ttalk\t1\t7\tr1\tIt rains <v>hard</v>.\tEs regnen.\tAccuracy/Omission\tMinor\t",
    "X\ttalk\t1\t7\tr1\tIt rains hard.\tEs regnen<v>.\tFluency/Punctuation\tMinor\t",
    "X\ttalk\t1\t7\tr2\tIt rains hard.\tEs schneit.\tFound\tHOTW-test\t",
    "X\ttalk\t1\t7\tr2\t<v>It</v> rains hard.\tEs regnen.\tSource issue\tMajor\t",
    'ref\ttalk\t1\t7\tr1\tIt rains hard.\t"Es gießt, ja."\tNo-error\tNo-error\t',
    "X\ttalk\t2\t9\tr1\tGo.\t<v>Go.</v>\tNon-translation!\tMajor\t",
]
ERRORS = HEADER + "\n".join(ROWS)


def mean_penalties(project, judgement):
    by_text = defaultdict(list)
    for row in table(project, "judgements"):
        if row["judgement"] == judgement:
            by_text[row["translation"], row["document"], row["segment"]].append(row["penalty"])
    by_translation = defaultdict(list)
    for (translation, _, _), penalties in by_text.items():
        by_translation[translation].append(mean(penalties))
    return {name: round(mean(penalties), 4) for name, penalties in by_translation.items()}


def test_errors_add_up_to_a_penalty_for_each_rater():
    [bundle] = bundles({"mqm.tsv": ERRORS})
    [judgements] = bundle.judgements.values()
    assert [(judged.translation, judged.rater, judged.score) for judged in judgements] == [
        ("X", "r1", -6.1),
        ("X", "r2", 0),
        ("ref", "r1", 0),
        ("X", "r1", -25),
    ]
    assert judgements[0].spans == (
        ("major", 3, 9, False, "Fluency/Grammar", "verb", None),
        ("minor", 9, 13, True, "Accuracy/Omission", "", None),
        ("minor", 9, 10, False, "Fluency/Punctuation", "", None),
    )
    assert bundle.segments[0].texts == {"X": "Es regnen.", "ref": '"Es gießt, ja."'}
    assert "Left out 1 row of attention checks: row 5." in bundle.remarks


def test_an_unknown_severity_is_refused():
    with pytest.raises(Refused, match="row 2: The severity “awful”"):
        bundles({"mqm.tsv": ERRORS.replace("Major", "Awful")})


@pytest.mark.parametrize("extension", ["csv", "xlsx", "jsonl"])
def test_our_own_tables_bring_back_penalties_raters_rankings_and_empty_outputs(db, extension):
    project = make_project([], languages=("en", "de"))
    import_file(project, ERRORS + "\nY\ttalk\t2\t9\tr1\tGo.\t\tAccuracy/Omission\tMajor\t", "mqm.tsv")
    import_file(project, "segment,system,score\n7,X,-3\n7,X,4\n", "plain.csv")
    import_file(project, "segment,system,judge,rank\n7,X,j,2\n7,ref,j,1\n", "ranks.csv")
    copy = make_project([], languages=("en", "de"))
    for name in ("texts", "judgements"):
        import_file(copy, export_table(project, name, extension), f"{name}.{extension}")
        assert table(copy, name) == table(project, name)


def test_googles_ted_talks_and_their_average_scores(db, data):
    project = make_project([], languages=("en", "de"))
    import_files(project, {path.name: path.read_bytes() for path in (data / "mqm").glob("mqm_ted*")})
    rows = [row for row in table(project, "judgements") if row["judgement"] == "mqm_ted_ende"]
    assert (len(rows), len({row["rater"] for row in rows})) == (7406, 4)
    assert (project.translations.count(), project.documents.count()) == (14, 5)
    for judgement in ("mqm_ted_ende", "mqm_ted_ende.avg_seg_scores"):
        penalties = mean_penalties(project, judgement)
        assert [penalties[name] for name in ("ref", "Facebook-AI", "Nemo")] == [0.9115, 1.056, 2.1408]
    lines = (data / "mqm/mqm_ted_ende.tsv").read_text().split("\n")
    marked = [
        line.partition("<v>")[2].partition("\t")[0].partition("</v>")[0] for line in lines if "<v>" in line
    ]
    assert len(marked) == 4031
    assert sorted(row["text"] for row in table(project, "error-spans")) == sorted(marked)


def test_googles_three_raters_as_published(db, data):
    project = make_project([], languages=("en", "de"))
    path = data / "mqm/three-raters-2023-ende.tsv.gz"
    summary = import_file(project, path.read_bytes(), path.name)
    assert (len(table(project, "texts")), len(table(project, "judgements"))) == (1040, 3120)
    assert ErrorSpan.objects.count() == 10_970 - 748 - 245 - 520
    assert "Left out 245 rows of attention checks" in " ".join(summary.remarks)
