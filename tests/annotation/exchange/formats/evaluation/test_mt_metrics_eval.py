import io
import json
import zipfile
from collections import defaultdict
from pathlib import PurePath

import pytest

from annotation.common.errors import Refused
from tests.support import studies
from tests.support.files import case, read_all, unzipped, zipped
from tests.support.imported import imported, kinds, marked_words, scores, texts
from tests.support.studies import table


def test_the_layout_of_mt_metrics_eval_has_the_mean_ratings(project):
    for score in (4, 5):
        studies.rate(studies.first_work(project), lambda *_, score=score: score)
    files = unzipped(studies.export(project, "mt-metrics-eval", ["Alpha"]))
    assert files["documents/de-en.docs"] == "all\tdoc1\n" * 3 + "all\tdoc2\n" * 3
    assert files["references/de-en.Alpha.txt"] == files["system-outputs/de-en/Alpha.txt"]
    rated = {(row["document"], row["overall"]) for row in table(project, "segment-ratings")}
    means = [[score for name, score in rated if name == each] for each in ("doc1", "doc2")]
    expected = "".join(f"Alpha\t{sum(own) / len(own) if own else None}\n" * 3 for own in means)
    assert files["human-scores/de-en.rated-overall.seg.score"] == expected


def test_too_few_scores_are_refused():
    files = {
        "t.zip": zipped(
            {
                "sources/en-de.txt": "a\nb\n",
                "system-outputs/en-de/X.txt": "a\nb\n",
                "human-scores/en-de.mqm.seg.score": "X 1\n",
            }
        )
    }
    with pytest.raises(Refused, match="X has 1 score for 2 lines"):
        read_all(files)


def test_the_jsonl_layout_and_the_marker_of_no_translation(db):
    project, _ = imported(case("mt-metrics-eval", "mtme-jsonl-layout.zip"), ("en", "cs"))
    assert (texts(project, "refA")[0], texts(project, "sysA")[0]) == ("Prší.", "Venku prší.")
    assert project.documents.get().domain == "news"
    project, _ = imported(case("mt-metrics-eval", "mtme-mixed-jsonl-outputs.zip"))
    assert texts(project, "sysA") == ["Es regnet gerade.", "Tür rot."]
    project, _ = imported(case("mt-metrics-eval", "mtme-no-translation-marker.zip"))
    assert texts(project, "sysA") == ["Es regnet gerade.", ""]


def rating(*errors):
    keys = ("start", "end", "severity", "score", "is_source_error")
    return json.dumps({"errors": [dict(zip(keys, error, strict=False)) for error in errors]})


def test_ratings_give_each_rater_a_penalty_and_spans(db):
    first = rating((4, 11, "Major", 5))
    layout = {
        "sources/en-de.txt": "It rains.\nGood day.\nBye.\n",
        "system-outputs/en-de/X.txt": " Es schneit.\nGuten.\nTschüss.\n",
        "human-scores/en-de.mqm.seg.score": "X -3\nX -1\nX -0.1\n",
        "human-scores/en-de.mqm.sys.score": "X -2\n",
        "human-scores/en-de.mqm.merged.seg.rating": f"X\t{first}\nX\tNone\nX\tNone\n",
        "human-scores/en-de.mqm.rater1.seg.rating": f"X\t{first}\nX\tNone\nX\tNone\n",
        "human-scores/en-de.mqm.rater2.seg.rating": (
            f"X\t{rating((1, 3, 'minor'))}\nX\t{rating((5, 8, 'minor', 1, True))}\nX\tNone\n"
        ),
        "sources/en-ja.txt": "Other.\n",
        "notes.txt": "Other.\n",
    }
    project, remarks = imported({"t.zip": zipped(layout)})
    assert list(project.judgement_sets.values_list("name", "is_penalty")) == [("mqm", True)]
    assert [score[2:] for score in scores(project)] == [
        (-5, "rater1"),
        (-1, "rater2"),
        (-1, "rater2"),
        (-0.1, None),
    ]
    assert marked_words(project) == [("schneit", "major"), ("Es", "minor"), ("day", "minor")]
    for left_out in ("1 file of other language pairs", "en-de.mqm.sys.score", "notes.txt"):
        assert left_out in " ".join(remarks)


def as_the_toolkit_loads(files):
    """The scores by file and system, after the checks of its strict mode."""
    line_count = files["sources/en-de.txt"].count("\n")
    systems = {PurePath(name).stem for name in files if name.startswith("system-outputs/")}
    references = {name.split(".")[-2] for name in files if name.startswith("references/")}
    loaded = {}
    for name in (name for name in files if name.endswith(".score")):
        by_system = defaultdict(list)
        for system, score in map(str.split, files[name].splitlines()):
            by_system[system].append(None if score == "None" else float(score))
        assert by_system.keys() <= systems
        assert {len(own) for own in by_system.values()} == {line_count if ".seg." in name else 1}
        if name.startswith("metric-scores/"):
            used = set(name.rsplit(".", 2)[0].rpartition("-")[2].split("."))
            assert used <= references
            assert systems - used <= by_system.keys()
            assert not any(None in own for own in by_system.values())
        loaded[PurePath(name).name] = by_system
    return loaded


@pytest.mark.parametrize(
    ("metric_file", "pairs"),
    [
        ("export-gap-metric.csv", [(10, 0.2), (30, 0.3), (60, 0.5), (90, 0.7)]),
        ("export-metric-lacks-a-system.csv", [(60, 0.5), (90, 0.7)]),
    ],
)
def test_the_toolkit_pairs_just_the_scores_that_we_have(db, metric_file, pairs):
    project, _ = imported(case("mt-metrics-eval", "export-gap-texts.csv", metric_file))
    people = "segment,system,score\n1,sysA,60\n3,sysA,90\n1,sysB,10\n3,sysB,30\n2,refB,99\n"
    studies.import_file(project, people, "people.csv")
    exported = studies.export(project, "mt-metrics-eval")
    archive = zipfile.ZipFile(io.BytesIO(exported))
    loaded = as_the_toolkit_loads({name: archive.read(name).decode("latin-1") for name in archive.namelist()})
    metric = loaded["mine-refA.seg.score"]
    paired = [
        pair
        for system, gold in loaded["en-de.people.seg.score"].items()
        for pair in zip(gold, metric[system], strict=True)
        if pair[0] is not None
    ]
    assert sorted(paired) == pairs
    assert loaded["mine-refA.sys.score"]["sysA"] == [pytest.approx(0.6)]
    assert loaded["en-de.people.sys.score"]["sysA"] == [75]
    copy, _ = imported({"export.zip": exported})
    assert sorted(scores(copy)) == sorted(scores(project))
    assert kinds(copy) == kinds(project)
