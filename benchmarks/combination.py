"""The learned combination on the public study: what it reaches, and what limits it."""

import json
from typing import Any

import pandas as pd
from scipy.stats import kendalltau

from benchmarks.support.measuring import report
from benchmarks.support.sites import installation
from benchmarks.support.texts import ORT


def _table(site: Any, name: str) -> pd.DataFrame:
    lines = site.run("export", "ort", name, "--format", "jsonl").splitlines()
    return pd.DataFrame(map(json.loads, lines))


def _from_other_judgements(judgements: pd.DataFrame, columns: list[str]) -> float:
    """The τ of each score with the mean of the other scores that share these columns."""
    groups = judgements.groupby(columns)["score"]
    others = (groups.transform("sum") - judgements["score"]) / (groups.transform("count") - 1)
    return float(kendalltau(others, judgements["score"], nan_policy="omit").statistic)


def main() -> None:
    with installation() as site:
        files = [ORT / "ort_human.json", ORT / "ort_wmt.json"]
        site.run("import", "ort", *files, "--source-lang", "en", "--target-lang", "cs")
        findings = site.run("analyze", "ort").splitlines()
        correlations = _table(site, "metric-correlations")
        judgements = _table(site, "judgements")
    print(*(line for line in findings if "learned combination" in line), sep="\n")
    learned = correlations.query("judgement == 'WMT20' and metric == 'combination'").set_index("statistic")[
        "value"
    ]
    report("Held out, Kendall τ", learned["kendall_b"], "", at_least=0.33)
    report("Held out, Kendall τ by segment", learned["kendall_b_by_segment"], "")
    counted = correlations.query("judgement == 'WMT20' and metric == 'chrf' and combine == 'single'")
    by_segment = counted.query("statistic == 'kendall_b_by_segment'")["value"]
    report("chrF with its best single reference, Kendall τ by segment", by_segment.max(), "")
    of_systems = judgements.query("translation != 'P1'")
    for case, columns in (
        ("People's scores of the system's other texts", ["translation"]),
        ("People's scores of its other texts in the same document", ["translation", "document"]),
    ):
        report(case, _from_other_judgements(of_systems, columns), "")


if __name__ == "__main__":
    main()
