"""Jackknife intervals against SciPy's bootstrap and the krippendorff package, on the public study."""

import json
import os
import time

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import krippendorff
import numpy as np
from scipy import stats

from benchmarks.support.measuring import report, seconds
from benchmarks.support.texts import ORT
from scoring.arrays import Integers
from scoring.metrics import metric
from scoring.stats.agreement import RatedUnits
from scoring.stats.meta_evaluation import JudgedTexts
from scoring.stats.resampling import RESAMPLES, Clusters


def kendall() -> None:
    cells = [
        (segment, output["tgt"], entry["ref"]["R1"], output["score"])
        for segment, entry in enumerate(json.loads((ORT / "ort_wmt.json").read_bytes()))
        for name, output in entry["systems"].items()
        if name != "ref" and isinstance(output["score"], float)
    ]
    segments, hypotheses, references, scores = zip(*cells, strict=True)
    segment = np.array(segments)
    human = np.array(scores)
    bleu = metric("bleu").sentence_scores(hypotheses, [references])
    theirs = seconds(
        lambda: stats.bootstrap(
            (bleu, human),
            lambda x, y: stats.kendalltau(x, y).statistic,
            paired=True,
            vectorized=False,
            n_resamples=RESAMPLES,
            method="percentile",
        )
    )
    for unit, clusters in (("documents", segment // 8), ("segments", segment)):

        def run(of: Integers = clusters) -> object:
            judged = JudgedTexts(segment, np.zeros_like(segment), human, Clusters.by(of))
            return judged.estimate("kendall_b", bleu)

        ours = seconds(run, 9)
        report(
            f"Kendall, by {unit}: {1000 * ours:.1f} ms, scipy.stats.bootstrap {theirs:.2f} s",
            theirs / ours,
            "×",
            at_least=5,
        )


def alpha() -> None:
    entries = json.loads((ORT / "ort_human.json").read_bytes())
    raters, documents = (sorted({entry[key] for entry in entries}) for key in ("uid", "doc"))
    # By document, text and rater. A document has four translations of eight segments.
    table = np.full((len(documents), 32, len(raters)), np.nan)
    for entry in entries:
        scores = [line["translations"][key]["rating"]["overall"] for line in entry["lines"] for key in "1234"]
        table[documents.index(entry["doc"]), :, raters.index(entry["uid"])] = np.array(scores, float)
    unit, rater = np.divmod(np.arange(table.size), len(raters))
    clusters = Clusters.by(unit // 32)
    for level in ("interval", "ordinal"):

        def run(level: str = level) -> object:
            return getattr(RatedUnits.of(unit, rater, table.ravel(), clusters), f"alpha_{level}")()

        alphas = run()
        ours = seconds(run, 9)
        started = time.perf_counter()
        drawn = (
            np.repeat(table, weights.astype(int), axis=0).reshape(-1, len(raters)).T
            for weights in clusters.weights
        )
        expected = [krippendorff.alpha(resample, level_of_measurement=level) for resample in drawn]
        theirs = time.perf_counter() - started
        report(
            f"α, {level}: {1000 * ours:.1f} ms, krippendorff {theirs:.1f} s", theirs / ours, "×", at_least=100
        )
        report(
            "  largest difference, in billionths",
            1e9 * np.abs(np.array(expected) - np.asarray(alphas)).max(),
            "",
            at_most=1,
        )


if __name__ == "__main__":
    kendall()
    alpha()
