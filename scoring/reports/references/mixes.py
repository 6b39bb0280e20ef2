"""Several references together. All that is chosen on the data is judged on other documents."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from scoring.arrays import Booleans, Floats
from scoring.reports.figures_in_words import finite
from scoring.reports.questions import COMBINES, METRIC_LABELS
from scoring.reports.references.correlations import Correlation, compare_gains, correlate
from scoring.reports.references.library import Reference, rows_of
from scoring.reports.references.trial import Scoring, Trial
from scoring.stats.comparison import Comparison
from scoring.stats.correlation import dense_ranks
from scoring.stats.levels import FEWEST_DOCUMENTS
from scoring.stats.resampling import Clusters
from scoring.stats.uncertainty import Estimate, Measured, mean_of_dependent

LARGEST_MIX = 4
# Mixes are made from this many of the references, those that do best alone.
SHORTLISTED = 5
# Scoring against every rater's post-edits would take TER longer than all else in the report.
WITHOUT_POST_EDITS = ("ter",)
LISTED_STATISTICS = ("kendall_b", "pearson", "spearman")

# What a choice is made on: all documents, or every other one. They index SPLIT_WEIGHTS.
WHOLE, EVEN, ODD = range(3)
SPLIT_WEIGHTS = np.array([[1.0, 1.0], [1.0, 0.0], [0.0, 1.0]])
HELD_OUT_FROM = {EVEN: ODD, ODD: EVEN}


@dataclass(frozen=True)
class Choice:
    mix: Scoring
    # The single reference that does best on the same split.
    single: Scoring
    candidates: int
    # The mix's statistic where it was chosen, which is inflated.
    value: float | None


@dataclass(frozen=True)
class BestMix:
    """Of one metric."""

    on_all: Choice
    on_halves: list[Choice]
    # Each is the mean over both halves, of what was chosen on the other.
    held_out: Estimate
    held_out_single: Estimate
    gain: Comparison
    scored: tuple[str, ...]
    # The single reference's statistic on all its texts, whose note says why if there is none.
    single_on_all: Estimate


@dataclass(frozen=True)
class Mixes:
    best: list[BestMix]
    # Every mix of the shortlisted delivered references, on all its texts. They get no verdicts.
    listed: list[Correlation]


@dataclass(frozen=True)
class _Shortlist:
    single: Scoring
    mixes: list[tuple[Reference, ...]]


@dataclass(frozen=True)
class _HeldOut:
    mix: Measured
    single: Measured
    gain: Measured


def _mixes_of(references: Sequence[Reference]) -> list[tuple[Reference, ...]]:
    by_name = sorted(references, key=lambda reference: reference.name)
    mixes = (mix for size in range(1, LARGEST_MIX + 1) for mix in combinations(by_name, size))
    return [mix for mix in mixes if len(rows_of(mix)) > 1]


class MixSearch:
    def __init__(self, trial: Trial, metric: str) -> None:
        self.trial = trial
        self.metric = metric
        self.half = dense_ranks(trial.unit) % 2
        self.splits = [np.ones(len(self.half), bool), self.half == 0, self.half == 1]
        # Each reference is measured against this one, on the cells that they share.
        self.fullest = Scoring(metric, (trial.fullest_first[0],))
        self.fewest_documents = min(FEWEST_DOCUMENTS, trial.documents_in(trial.shared_cells(self.fullest)))
        self.groups = []
        # Post-edits are of the rated texts themselves, unless there are systems to try them on.
        if trial.has_neutral and metric not in WITHOUT_POST_EDITS:
            self.groups = trial.library.groups
        trial.metrics[metric].prepare_singles(rows_of(self.groups))
        self._values: dict[tuple[Scoring, bytes], Floats] = {}

    def _by_split(self, scoring: Scoring, mask: Booleans) -> Floats:
        request = scoring, mask.tobytes()
        if request not in self._values:
            halved = self.trial.judged(mask).with_clusters(Clusters(self.half[mask], 2))
            scores = self.trial.scores(scoring, mask)
            self._values[request] = halved.samples(self.trial.headline, scores, SPLIT_WEIGHTS)
        return self._values[request]

    def _merit(self, scoring: Scoring, rival: Scoring, split: int) -> float:
        """Its lead on the cells that both can score, less a margin for luck, which few cells have more of."""
        mask = self.trial.shared_cells(scoring, rival)
        lead = finite(self._by_split(scoring, mask)[split] - self._by_split(rival, mask)[split])
        if lead is None:
            return -math.inf
        return round(lead - 1 / math.sqrt((mask & self.splits[split]).sum()), 9)

    def _has_enough_documents(self, references: Sequence[Reference]) -> bool:
        return self.trial.documents_in(self.trial.usable(references)) >= self.fewest_documents

    def best_first(self, references: Sequence[Reference], split: int) -> list[Reference]:
        """Those that cover enough documents to be mixed."""
        return sorted(
            (reference for reference in references if self._has_enough_documents([reference])),
            key=lambda reference: -self._merit(Scoring(self.metric, (reference,)), self.fullest, split),
        )

    def _shortlist(self, split: int) -> _Shortlist:
        ranked = self.best_first([*self.trial.references, *self.groups], split)
        single = next(reference for reference in ranked if reference not in self.groups)
        mixes = [mix for mix in _mixes_of(ranked[:SHORTLISTED]) if self._has_enough_documents([*mix, single])]
        return _Shortlist(Scoring(self.metric, (single,)), mixes)

    def choices(self) -> list[Choice]:
        """One for each split, made without a look at any score outside it. Empty if a split has no mix."""
        shortlists = {split: self._shortlist(split) for split in (WHOLE, EVEN, ODD)}
        if not all(shortlist.mixes for shortlist in shortlists.values()):
            return []
        mixes = dict.fromkeys(mix for shortlist in shortlists.values() for mix in shortlist.mixes)
        self.trial.metrics[self.metric].prepare_mixes(
            [(rows_of(mix), self.trial.usable(mix)) for mix in mixes]
        )
        return [self._choose(shortlist, split) for split, shortlist in shortlists.items()]

    def _choose(self, shortlist: _Shortlist, split: int) -> Choice:
        trial = self.trial
        scores = trial.metrics[self.metric]
        single = shortlist.single
        combines = [combine for combine in COMBINES if combine != "best" or not scores.native_is_best]
        candidates = [Scoring(self.metric, mix, combine) for mix in shortlist.mixes for combine in combines]
        mix = max(candidates, key=lambda candidate: self._merit(candidate, single, split))
        value = finite(self._by_split(mix, trial.shared_cells(mix, single))[split])
        return Choice(mix, single, len(candidates), value)

    def held_out(self, choice: Choice, chosen_on: int) -> _HeldOut:
        trial = self.trial
        mask = trial.shared_cells(choice.mix, choice.single) & self.splits[HELD_OUT_FROM[chosen_on]]
        judged = trial.judged(mask)
        mix = trial.sampled(choice.mix, trial.headline, mask)
        single = trial.sampled(choice.single, trial.headline, mask)
        return _HeldOut(mix.measured, single.measured, judged.difference(mix, single))


def _estimate(halves: Sequence[Measured]) -> Estimate:
    undefined = "There is too little data to hold half of it out."
    return mean_of_dependent(halves).estimate(undefined, -1, 1, unit="documents in each half")


def _best_mixes(trial: Trial, searches: Sequence[MixSearch]) -> list[BestMix]:
    choices = []
    held_out = []
    for search in searches:
        by_split = search.choices()
        if by_split:
            on_all, on_even, on_odd = by_split
            choices.append((on_all, [on_even, on_odd]))
            held_out.append([search.held_out(on_even, EVEN), search.held_out(on_odd, ODD)])
    gains = compare_gains([mean_of_dependent([half.gain for half in halves]) for halves in held_out])
    return [
        BestMix(
            on_all=on_all,
            on_halves=on_halves,
            held_out=_estimate([half.mix for half in halves]),
            held_out_single=_estimate([half.single for half in halves]),
            gain=gain,
            scored=trial.translations_in(trial.shared_cells(on_all.mix, on_all.single)),
            single_on_all=trial.sampled(
                on_all.single, trial.headline, trial.shared_cells(on_all.single)
            ).estimate,
        )
        for (on_all, on_halves), halves, gain in zip(choices, held_out, gains, strict=True)
    ]


def _listed(trial: Trial, references: Sequence[Reference]) -> list[Correlation]:
    mixes = [mix for mix in _mixes_of(references) if trial.usable(mix).any()]
    for scores in trial.metrics.values():
        scores.prepare_mixes([(rows_of(mix), trial.usable(mix)) for mix in mixes])
    statistics = list(dict.fromkeys([trial.headline, *LISTED_STATISTICS]))
    correlations = []
    for mix in mixes:
        for combine in COMBINES:
            for metric in METRIC_LABELS:
                correlations += correlate(trial, Scoring(metric, mix, combine), statistics)
    return correlations


def try_mixes(trial: Trial) -> Mixes:
    searches = [MixSearch(trial, metric) for metric in trial.metrics]
    shortlist = searches[0].best_first(trial.references, WHOLE)[:SHORTLISTED]
    return Mixes(_best_mixes(trial, searches), _listed(trial, shortlist))
