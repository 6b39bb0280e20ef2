import json
import tarfile

import numpy as np
import pytest

from scoring.errors import terrorcat
from scoring.errors.analysis import CLASSES
from scoring.errors.features import EXTRAS, Features
from scoring.errors.training_sets import TrainingSet, majorities, sets_in_scope
from scoring.stats.rankings import preferences
from tests.support.services import Installation

MISSING = CLASSES.index("hjerson_missing")


def lesson(segments=100, taste=MISSING, name="set", languages=("de", "en")):
    values = np.random.default_rng(1).random((4 * segments, len(CLASSES) + len(EXTRAS)))
    features = Features(values, False, np.arange(len(values)) // 4)
    return features, TrainingSet.of(
        name, languages, features, features.segments, *preferences(-values[:, taste], features.segments)
    )


def test_it_learns_what_people_mind_and_survives_as_plain_data():
    features, comparisons = lesson()
    model = terrorcat.TerrorCatModel.from_json(
        json.loads(json.dumps(terrorcat.train([comparisons]).to_json()))
    )
    assert model.influences()[0][0] == "hjerson_missing"
    rewards = model.rewards(features)
    better, worse = preferences(-features.values[:, MISSING], features.segments)
    assert (rewards[better] > rewards[worse]).mean() > 0.95
    assert (terrorcat.rescaled(rewards).min(), terrorcat.rescaled(rewards).max()) == pytest.approx((0.1, 1))
    assert terrorcat.rescaled(np.ones(3)).tolist() == [0.55] * 3
    with pytest.raises(ValueError, match="not a model"):
        terrorcat.TerrorCatModel.from_json(model.to_json() | {"weights": {"other": 1}})


def test_held_out_scores_owe_nothing_to_their_own_judgements_in_any_set():
    features, comparisons = lesson()
    _, contrary = lesson(taste=0)
    folds = features.segments % 5
    contrary = contrary.without(features.segments[folds != 0])
    one, other = (
        terrorcat.cross_validated(features, features.segments, folds, sets, "terrorcat+")
        for sets in ([comparisons], [comparisons, contrary])
    )
    assert (one == other)[folds == 0].all()
    assert (one != other)[folds != 0].any()


def test_verdicts_go_by_majority_and_too_few_are_refused():
    assert np.array(majorities(np.array([1, 1, 0, 2, 3]), np.array([0, 0, 1, 3, 2]))).tolist() == [[1], [0]]
    with pytest.raises(terrorcat.CannotTrain, match=r"at least 20 pairs .* has 12"):
        terrorcat.train([lesson(2)[1]])


def test_scopes():
    sets = [
        lesson(1, name="-".join(pair), languages=pair)[1]
        for pair in (("de", "en"), ("cs", "en-GB"), ("en", "cs"))
    ]
    found = [
        [each.name for each in sets_in_scope(sets, scope, ("de", "en"), out)]
        for scope, out in (("pair", []), ("target", []), ("all", ["de-en"]))
    ]
    assert found == [["de-en"], ["de-en", "cs-en-GB"], ["cs-en-GB", "en-cs"]]


@pytest.fixture(scope="module")
def wmt(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wmt")
    with tarfile.open(data / "wmt12/texts.tar.xz") as archive:
        archive.extractall(folder, filter="data")

    def arguments(source, target):
        systems = sorted((folder / f"system-outputs/{source}-{target}").iterdir())
        texts = (
            "--source",
            folder / f"sources/newstest2012-src.{source}",
            "-r",
            folder / f"references/newstest2012-ref.{target}",
        )
        return [
            "--rankings",
            data / f"wmt12/rankings.{source}-{target}.csv",
            *texts,
            "-i",
            *systems,
            "--target-lang",
            target,
        ]

    return arguments


def results(site, *arguments):
    return list(map(json.loads, site.run("terrorcat", *arguments, "--format", "jsonl").splitlines()))


@pytest.mark.parametrize(("source", "target", "least"), [("cs", "en", 0.18), ("en", "cs", 0.165)])
def test_five_folds_on_wmt12(tmp_path, wmt, source, target, least):
    found = {
        row["metric"]: row["wmt12_tau"]
        for row in results(Installation(tmp_path), "evaluate", *wmt(source, target))
    }
    assert found["terrorcat"] >= least
    assert found["terrorcat+"] >= found["chrf"] > found["bleu"]


def test_collect_train_and_score(tmp_path):
    site = Installation(tmp_path)
    words = ["one", "two", "three", "four", "five", "six", "seven", "eight"]
    files = {"src": [f"Satz {line}" for line in range(30)], "ref": [" ".join(words)] * 30}
    files |= {f"x.{cut}": [" ".join(words[:-cut])] * 30 for cut in (1, 4)}
    files["da.csv"] = [
        "segment,system,score",
        *(f"{line},{cut},{-cut}" for line in range(1, 31) for cut in (1, 4)),
    ]
    for name, lines in files.items():
        (tmp_path / name).write_text("\n".join(lines))
    texts = "--source", "src", "-r", "ref", "-i", "x.1", "x.4", "--target-lang", "en"
    site.run("terrorcat", "collect", *texts, "--source-lang", "de", "--scores", "da.csv", "-o", "set.json")
    training = "train", "--data", "set.json", "--target-lang", "en", "-o", "model.json"
    assert "has 0 to train on" in site.attempt("terrorcat", *training, "--leave-out", "set").stderr
    assert all(row["weight"] < 0 for row in results(site, *training))
    assert [row["score"] for row in results(site, "score", *texts, "--model", "model.json")] == [1, 0.1]
    assert [row["hjerson_missing"] for row in results(site, "errors", *texts)] == [12.5, 50]
    assert (
        "set.json: It is not a model"
        in site.attempt("terrorcat", "score", *texts, "--model", "set.json").stderr
    )


@pytest.mark.parametrize(("lines", "has_intervals"), [(40, False), (60, True)])
def test_evaluate_takes_runs_of_lines_and_says_when_they_are_too_few(tmp_path, lines, has_intervals):
    references = [f"the old cat number {line} sleeps at home" for line in range(lines)]
    files = {
        "source": [f"Satz {line}" for line in range(lines)],
        "reference": references,
        "system.good": [text.replace("old", "new") for text in references],
        "system.bad": [text.replace("sleeps at home", "eats") for text in references],
        "rankings.csv": [
            "srcIndex,judgeId,system1Id,system1rank,system2Id,system2rank",
            *(f"{line + 1},judge,good,{3 if line % 7 == 0 else 1},bad,2" for line in range(lines)),
        ],
    }
    for name, content in files.items():
        (tmp_path / name).write_text("\n".join(content) + "\n")
    options = (
        "--rankings rankings.csv --source source -r reference -i system.good system.bad --target-lang en"
    )
    done = Installation(tmp_path).attempt("terrorcat", "evaluate", *options.split(), "--format", "jsonl")
    assert done.returncode == 0, done.stderr
    assert {json.loads(row)["low"] is not None for row in done.stdout.splitlines()} == {has_intervals}
    assert ("There are no intervals" in done.stderr) != has_intervals
