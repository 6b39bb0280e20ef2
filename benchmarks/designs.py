"""The aims beside Pearmut 1.1.6's dynamic rule, on complete MQM tables, with three systems to a screen."""

import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.stats import kendalltau

from benchmarks.support.measuring import report, seconds
from ortolan.file_commands.simulate import read_complete_table
from scoring.design.estimates import PassageScores
from scoring.design.replay import replay
from tests.support.services import DATA

# The rules were tuned on the first two.
SETS = ("newstest2021-ende", "ted-ende", "newstest2020-ende")
SHARES = [share / 100 for share in (2, 4, 6, 8, 10, 15, 20, 25, 30, 35, 40, 50, 60, 70, 80)]
# Our shortfall at these is looked for on Pearmut's curve.
COMPARED = (0.1, 0.15, 0.2, 0.25, 0.3)
PER_SCREEN = 3
RUNS = 500
COLD_START = 5

Orders = Callable[[random.Random], Iterator[list[int]]]


def _pearmuts_choice(
    counts: np.ndarray, sums: np.ndarray, passages: int, draws: np.random.Generator
) -> np.ndarray:
    """After five passages each, systems are drawn by 1/rank of their means, the first two alike."""
    is_cold = counts < COLD_START
    is_wanted = is_cold if is_cold.any() else counts < passages
    lots = draws.exponential(size=len(counts))
    if not is_cold.any():
        ranks = np.argsort(np.argsort(np.where(is_wanted, -sums / counts, np.inf))) + 1
        lots *= np.maximum(ranks, 2)
    return np.lexsort([lots, ~is_wanted])[:PER_SCREEN]


def pearmuts_orders(scores: PassageScores, generator: random.Random) -> Iterator[list[int]]:
    """It takes the first passage that most of the drawn systems lack, and ranks by plain means."""
    draws = np.random.default_rng(generator.getrandbits(32))
    means = draws.permutation(scores.means)
    is_judged = np.zeros(means.shape, bool)
    counts = np.zeros(means.shape[1])
    sums = np.zeros(means.shape[1])
    for share in SHARES:
        while counts.sum() + PER_SCREEN <= share * means.size:
            chosen = _pearmuts_choice(counts, sums, len(means), draws)
            passage = (~is_judged[:, chosen]).sum(axis=1).argmax()
            new = chosen[~is_judged[passage, chosen]]
            is_judged[passage, new] = True
            counts[new] += 1
            sums[new] += means[passage, new]
        yield np.argsort(np.where(counts > 0, -sums / np.maximum(counts, 1), np.inf)).tolist()


def our_orders(scores: PassageScores, aim: str, generator: random.Random) -> Iterator[list[int]]:
    shares = [share for share in SHARES if share <= max(COMPARED)]
    return (outcome.order for outcome in replay(scores, aim, PER_SCREEN, shares, generator))


def _all_runs(orders: Orders) -> np.ndarray:
    """By run, share and place, a system."""
    return np.array([list(orders(random.Random(run))) for run in range(RUNS)])


def _times_as_many(ours: np.ndarray, theirs: np.ndarray) -> float:
    """How many times our judgements the other curve of shortfalls needs, to come as near."""
    falling = np.minimum.accumulate(theirs)
    reached = [(share, ours[SHARES.index(share)]) for share in COMPARED]
    factors = [
        np.interp(-shortfall, -falling, SHARES) / share for share, shortfall in reached if shortfall > 0
    ]
    return float(np.mean(factors))


def _mean_tau(orders: np.ndarray, truth: np.ndarray) -> float:
    places = np.arange(len(truth))
    compared = orders[:, [SHARES.index(share) for share in COMPARED]].reshape(-1, len(truth))
    return float(np.mean([kendalltau(-places, truth[order]).statistic for order in compared]))


def main() -> None:
    our_curves = []
    their_curves = []
    for name in SETS:
        scores = read_complete_table(str(DATA / "dense" / f"{name}.csv")).scores
        truth = np.average(scores.means, axis=0, weights=scores.sizes)
        runs = {aim: _all_runs(partial(our_orders, scores, aim)) for aim in ("even", "ranking", "best")}
        runs["Pearmut"] = _all_runs(partial(pearmuts_orders, scores))
        shortfalls = {
            rule: (truth.max() - truth[orders[:, :, 0]]).mean(axis=0) for rule, orders in runs.items()
        }
        our_curves.append(shortfalls["best"])
        their_curves.append(shortfalls["Pearmut"])
        print(name)
        for rule, curve in shortfalls.items():
            print(
                f"  {rule:<8} shortfall at 10 to 30%:",
                *(f"{curve[SHARES.index(share)]:.3f}" for share in COMPARED),
            )
        factor = _times_as_many(shortfalls["best"], shortfalls["Pearmut"])
        report("  Pearmut's judgements for the shortfall of `best`", factor, "×", at_least=1.5)
        report("  Kendall τ of the whole order, `even`", _mean_tau(runs["even"], truth), "")
        report("  The same, `ranking`", _mean_tau(runs["ranking"], truth), "")
    together = _times_as_many(np.mean(our_curves, axis=0), np.mean(their_curves, axis=0))
    report("Pearmut's judgements for the mean shortfall over the three", together, "×", at_least=1.5)
    table = str(DATA / "dense" / f"{SETS[-1]}.csv")
    options = ["--aim", "best", "--per-screen", "3", "--budget", "0.2", "0.4", "0.6", "--runs", "100"]
    command = [sys.executable, "manage.py", "simulate", "--scores", table, *options]
    run = partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL)
    report("simulate, 100 runs of three budgets", seconds(run), "s", at_most=20)


if __name__ == "__main__":
    main()
