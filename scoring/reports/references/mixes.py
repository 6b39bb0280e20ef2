"""Several references together: which mix, and how many."""

import random
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.reports.figures_in_words import finite, written
from scoring.reports.findings import Findings, Section, dot, number
from scoring.reports.questions import COMBINES, METRIC_LABELS, STATISTICS
from scoring.reports.references.alone import correlations
from scoring.reports.references.library import Reference, name_of
from scoring.reports.references.trial import Mask, Trial, rows_of
from scoring.stats.meta_evaluation import JudgedTexts
from scoring.stats.resampling import SEED, Clusters
from scoring.stats.uncertainty import Estimate

LARGEST_MIX = 4
MOST_DELIVERED = 5
MOST_SUBSETS = 10
# All the data, then each half.
HALVES = np.array([[1.0, 1.0], [1.0, 0.0], [0.0, 1.0]])


def _certainty(gain: Estimate) -> str:
    return "significant" if (gain.low or 0) * (gain.high or 0) > 0 else "not significant"


@dataclass
class Candidate:
    references: tuple[Reference, ...]
    combine: str
    mask: Mask
    # By the rows of HALVES: its value, and the best single reference on the same cells with its value.
    values: Floats
    rivals: list[tuple[float, Reference]]

    @property
    def label(self) -> str:
        return f"{' + '.join(each.name for each in self.references)} ({self.combine})"

    def gain(self, half: int) -> float:
        return finite(self.values[half] - self.rivals[half][0]) or -9 * np.isnan(self.values[half])


class MixSearch:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.headline, self.delivered = trial, trial.human.headline, trial.core[:MOST_DELIVERED]
        covered = trial.usable(self.delivered[:1])
        # Post-edits are of the rated texts themselves, unless there are systems to try them on.
        groups = [
            each for each in trial.library.groups if trial.has_neutral and trial.usable([each])[covered].all()
        ]
        units = [*self.delivered, *groups]
        mixes = (
            mix
            for size in range(1, LARGEST_MIX + 1)
            for mix in combinations(units, size)
            if rows_of(mix).shape[1] > 1
        )
        self.mixes = [
            (mix, mask)
            for mix in mixes
            if (mask := trial.usable(mix) & (covered | (not trial.has_neutral))).any()
        ]
        # One split for every mix, or a mix could be chosen on the documents that another is then reported on.
        self.clusters = Clusters.by(trial.study.units[trial.segment])
        self._halved: dict[bytes, JudgedTexts] = {}

    def judged(self, mask: Mask, *, halved: bool) -> JudgedTexts:
        of = self.clusters.of[mask]
        if not halved:
            return replace(self.trial.judged(mask), clusters=replace(self.clusters, of=of))
        if mask.tobytes() not in self._halved:
            self._halved[mask.tobytes()] = replace(self.trial.judged(mask), clusters=Clusters(of % 2, 2))
        return self._halved[mask.tobytes()]

    def candidates(self, name: str) -> list[Candidate]:
        trial, found = self.trial, []
        trial.prepare_native(name, [(rows_of(mix), mask) for mix, mask in self.mixes])
        rivals: dict[bytes, list[tuple[float, Reference]]] = {}

        def values(mix: tuple[Reference, ...], mask: Mask, combine: str) -> Floats:
            return self.judged(mask, halved=True).samples(
                self.headline, trial.scores(name, rows_of(mix), mask, combine), HALVES
            )

        for mix, mask in self.mixes:
            if mask.tobytes() not in rivals:
                singles = [
                    (values((each,), mask, "native"), each)
                    for each in self.delivered
                    if trial.usable([each])[mask].all()
                ]
                rivals[mask.tobytes()] = [
                    max(((own[half], each) for own, each in singles), key=lambda pair: finite(pair[0]) or -2)
                    for half in range(3)
                ]
            # chrF's own rule is the best of the single scores.
            for combine in [each for each in COMBINES if each != "best" or not name.startswith("chrf")]:
                found.append(
                    Candidate(mix, combine, mask, values(mix, mask, combine), rivals[mask.tobytes()])
                )
        return found

    def held_out(
        self, name: str, candidates: list[Candidate]
    ) -> tuple[list[Candidate], Estimate, Estimate, Estimate]:
        """The choice on each half, and the mean over the other halves of the mix, the single reference and
        the gain.
        """
        chosen, samples = [], np.zeros((2, len(self.clusters.weights)))
        for half in (1, 2):
            best = max(candidates, key=lambda each: each.gain(half))
            chosen.append(best)
            weights = self.clusters.weights * (np.arange(self.clusters.count) % 2 != half - 1)
            for side, references in enumerate((best.references, [best.rivals[half][1]])):
                scores = self.trial.scores(name, rows_of(references), best.mask, best.combine)
                samples[side] += (
                    self.judged(best.mask, halved=False).samples(self.headline, scores, weights) / 2
                )
        size, why = min(int(each.mask.sum()) for each in chosen), "Too little data to hold half of it out."
        mix, single, gain = (
            self.clusters.estimate(each, size, why) for each in (*samples, samples[0] - samples[1])
        )
        return chosen, mix, single, gain


def mixes(findings: Findings, trial: Trial, section: Section) -> None:
    search, headline = MixSearch(trial), trial.human.headline
    if not search.mixes:
        section.sentence = (
            "A mix needs two references that have the same segments, and another text to try them on."
        )
        return
    rows, panels, listing = [], [], []
    for name in trial.library.stores:
        candidates = search.candidates(name)
        overall = max(candidates, key=lambda each: each.gain(0))
        chosen, mix, single, gain = search.held_out(name, candidates)
        findings.add(
            "reference-mixes",
            gain,
            **trial.describe(overall.references, overall.mask),
            metric=name,
            statistic=headline,
            combine=overall.combine,
            candidates=len(candidates),
            where_chosen=finite(overall.values[0]),
            held_out=mix.value,
            held_out_single=single.value,
            gain=gain.value,
            chosen_on_halves="; ".join(each.label for each in chosen),
        )
        rows.append(
            [
                METRIC_LABELS[name],
                overall.label,
                number(overall.values[0]),
                number(mix),
                number(single),
                number(gain),
            ]
        )
        panels.append(
            {
                "title": METRIC_LABELS[name],
                "dots": [dot("Best single reference", single), dot("Best mix", mix)],
            }
        )
        if not section.sentence:
            section.sentence = (
                gain.note
                if gain.value is None
                else (
                    f"For {METRIC_LABELS[name]} the best mix is {overall.label}. "
                    f"On documents that played no part in the choice, a mix chosen "
                    f"this way reaches {written(mix.value)} and the best single reference "
                    f"{written(single.value)}; the difference is {_certainty(gain)}."
                )
            )
    for references, mask in search.mixes:
        if set(references) <= set(search.delivered):
            for combine in COMBINES:
                found = [
                    correlations(
                        findings,
                        trial,
                        name,
                        references,
                        list(dict.fromkeys([headline, "kendall_b", "pearson", "spearman"])),
                        combine,
                    )
                    for name in METRIC_LABELS
                ]
                listing.append(
                    [
                        name_of(references),
                        combine,
                        *(number(each[headline]) for each in found),
                        number(int(mask.sum()), 0),
                    ]
                )
    section.note = (
        f"Up to {LARGEST_MIX} references, with the post-edits of one expertise counting as one. "
        "The mix is chosen on every other one of the "
        f"documents and measured on the rest, then the other way round, "
        "and the two are averaged. The figure where it was chosen is inflated."
    )
    section.figure(
        "dots",
        "The best mix and the best single reference, on held-out texts",
        panels,
        axis=f"{STATISTICS[headline]}, held out",
    )
    section.display(
        "The best mix",
        ["Metric", "Chosen on all the data", "Where chosen", "Held out", "Single, held out", "Gain"],
        rows,
    )
    caption = "Every mix of delivered references" + (
        "" if trial.has_neutral else ", each on the translations that it leaves"
    )
    section.display(
        caption,
        ["References", "Combined", *METRIC_LABELS.values(), "Texts"],
        listing,
        best=range(2, 6) if trial.has_neutral else (),
        folded=True,
    )


def _subsets(trial: Trial, covered: Mask) -> dict[int, list[Integers]]:
    """By size, choices of the library's rows for each cell.

    A rated translation draws on the other references.
    """
    rows = [each.rows[0] for each in trial.core]
    systems = np.unique(trial.system[covered])
    free = {
        key: [row for row in rows if (trial.against[covered & (trial.system == key), row] >= 0).all()]
        for key in systems
    }
    most, generator = min(map(len, free.values())), random.Random(SEED)
    subsets: dict[int, list[Integers]] = {}
    for size in range(1, most + 1):
        drawn = (
            list(combinations(range(most), size))
            if most <= MOST_DELIVERED
            else [generator.sample(range(most), size) for _ in range(MOST_SUBSETS)]
        )
        for places in drawn:
            chosen = np.zeros((len(covered), size), np.int64)
            for key, own in free.items():
                chosen[trial.system == key] = [own[place] for place in places]
            subsets.setdefault(size, []).append(chosen)
    edits = [
        row
        for group in trial.library.groups
        for row in group.rows
        if trial.has_neutral and (trial.against[covered, row] >= 0).mean() > 0.9
    ]
    generator.shuffle(edits)
    sizes = [size for size in (8, 16, 32, 64) if most < size < most + len(edits)] + [
        most + len(edits)
    ] * bool(edits)
    return subsets | {size: [np.array([[*rows, *edits][:size]])] for size in sizes}


def by_number(findings: Findings, trial: Trial, section: Section) -> None:
    covered = np.any([trial.usable([each]) for each in trial.core], axis=0)
    subsets, judged, headline = _subsets(trial, covered), trial.judged(covered), trial.human.headline
    if len(subsets) < 2:
        section.sentence = "There is only one reference for each text."
        return
    found: dict[str, list[Estimate]] = {}
    for name in trial.library.stores:
        trial.prepare_native(
            name, [(rows, covered) for size, each in subsets.items() for rows in each if size > 1]
        )
        samples = []
        for size, each in subsets.items():
            scores = [trial.scores(name, rows, covered) for rows in each]
            samples.append(np.mean([judged.resampled(headline, own) for own in scores], axis=0))
            found.setdefault(name, []).append(judged.summarise(headline, scores[0], samples[-1]))
            about = {
                "metric": name,
                "statistic": headline,
                "count": size,
                "with_post_edits": int(size > len(trial.core)),
                "sets": len(each),
            }
            findings.add("reference-counts", found[name][-1], **trial.describe([], covered), **about)
        gain = judged.clusters.estimate(samples[-1] - samples[0], 0, "There is too little data.")
        section.sentence = section.sentence or (
            gain.note
            if gain.value is None
            else (
                f"From one reference to {max(subsets)}, {METRIC_LABELS[name]} goes from "
                f"{written(found[name][0].value)} to {written(found[name][-1].value)}, "
                f"a change that is {_certainty(gain)}."
            )
        )
    section.note = (
        "Each metric’s own rule, averaged over the sets of each size, on the same texts."
        + f" Beyond {len(trial.core)}, raters’ post-edits are added." * (max(subsets) > len(trial.core))
    )
    panels = [
        {
            "title": METRIC_LABELS[name],
            "lines": [{"label": "", "x": list(subsets), "dots": [dot("", each) for each in own]}],
        }
        for name, own in found.items()
    ]
    section.figure(
        "lines",
        "Correlation against the number of references",
        panels,
        axis=STATISTICS[headline],
        across="References",
        log=max(subsets) > 8,
    )
    rows = [
        [str(size), *(number(own[index]) for own in found.values())] for index, size in enumerate(subsets)
    ]
    section.display(
        STATISTICS[headline], ["References", *(METRIC_LABELS[name] for name in found)], rows, folded=True
    )
