"""Every strategy of input selection, as a library and as a command."""

from functools import partial
from itertools import cycle, islice
from typing import Any

from benchmarks.support.measuring import report, seconds
from benchmarks.support.sites import installation
from benchmarks.support.texts import real_sentences
from scoring.inputs.corpus import Corpus
from scoring.inputs.selection import select
from scoring.inputs.strategies import STRATEGIES
from tests.support.services import DATA

LINES = 736


def time_strategies(site: Any, inputs: list[list[str]]) -> None:
    """The first input stands in for the anchor and the reference, and the inputs for the outputs."""
    names = [f"input{index}" for index in range(len(inputs))]
    for name, lines in zip(names, inputs, strict=True):
        (site.folder / name).write_text("\n".join(lines) + "\n")

    def call(strategy: str) -> None:
        anchor = inputs[0] if strategy == "backtranslate" else None
        select(Corpus(inputs, anchor, [inputs] * len(inputs), inputs[0]), strategy)

    for strategy in STRATEGIES:
        needs = []
        if strategy == "backtranslate":
            needs = ["--anchor", names[0]]
        elif strategy.startswith("best-on-tuning"):
            needs = ["-r", names[0], "--outputs", *names * len(names)]
        command = partial(site.run, "select-input", "-i", *names, "--strategy", strategy, *needs)
        if strategy == "fusion":
            report("  fusion, command", seconds(command), "s", at_most=60)
            continue
        report(f"  {strategy}, library", seconds(partial(call, strategy), 3), "s", at_most=1)
        report("    command", seconds(command, 3), "s", at_most=1)


def main() -> None:
    rows = [[" ".join(text.split()) for text in row[1:]] for row in real_sentences()]
    files = sorted((DATA / "multi-input").glob("*.en.?"))
    with installation() as site:
        print(f"Urdu to English, {LINES} × 4")
        time_strategies(site, [path.read_text().split("\n")[:-1] for path in files])
        print(f"The ORT study's translations, repeated up to {LINES} × 4")
        time_strategies(site, list(map(list, zip(*islice(cycle(rows), LINES), strict=True))))


if __name__ == "__main__":
    main()
