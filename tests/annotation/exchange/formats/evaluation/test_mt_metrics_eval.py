import pytest

from annotation.common.errors import Refused
from tests.support import studies
from tests.support.files import read_all, unzipped, zipped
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
