"""Every strategy of input selection, as a library and as a command."""

from functools import partial
from itertools import cycle, islice
from typing import Any

from benchmarks import common
from scoring.inputs.corpus import Corpus
from scoring.inputs.selection import select
from scoring.inputs.strategies import STRATEGIES

LINES = 736


def time_strategies(site: Any, inputs: list[list[str]]) -> None:
    """The first input stands in for the anchor and the reference, and the inputs for the outputs."""
    names = [f"input{at}" for at in range(len(inputs))]
    for name, lines in zip(names, inputs, strict=True):
        (site.folder / name).write_text("\n".join(lines) + "\n")

    def call(strategy: str) -> None:
        anchor = inputs[0] if strategy == "backtranslate" else None
        select(Corpus(inputs, anchor, [inputs] * len(inputs), inputs[0]), strategy)

    for strategy in STRATEGIES:
        needs = ["--anchor", names[0]] * (strategy == "backtranslate")
        needs += ["-r", names[0], "--outputs", *names * len(names)] * strategy.startswith("best-on")
        command = partial(site.run, "select-input", "-i", *names, "--strategy", strategy, *needs)
        if strategy == "fusion":
            common.report("  fusion, command", common.seconds(command), "s", at_most=60)
            continue
        common.report(f"  {strategy}, library", common.seconds(partial(call, strategy), 3), "s", at_most=1)
        common.report("    command", common.seconds(command, 3), "s", at_most=1)


def main() -> None:
    rows = [[" ".join(each.split()) for each in row[1:]] for row in common.real_sentences()]
    files = sorted((common.ORT.parent / "multi-input").glob("*.en.?"))
    with common.installation() as site:
        print(f"Urdu to English, {LINES} × 4")
        time_strategies(site, [each.read_text().split("\n")[:-1] for each in files])
        print(f"The ORT study's translations, repeated up to {LINES} × 4")
        time_strategies(site, list(map(list, zip(*islice(cycle(rows), LINES), strict=True))))


if __name__ == "__main__":
    main()
