"""The metrics against sacreBLEU and two Rust packages, on one thread, tokenising included.

It needs `pip install bleuscore fastchrf`. With --full, sacreBLEU's TER takes every pair and not a sample.
"""

import json
import os
import random
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

os.environ.update(RAYON_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

from itertools import product
from typing import NamedTuple

import bleuscore
import fastchrf
import numpy as np
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.metrics.ter import TER
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sacrebleu.tokenizers.tokenizer_re import TokenizerRegexp
from sacrebleu.tokenizers.tokenizer_ter import TercomTokenizer

from benchmarks.support.measuring import report, seconds
from benchmarks.support.texts import ORT
from scoring.metrics import metric, ngrams, ter_edits
from scoring.metrics.tokenising import sacrebleu_tokenizer
from tests.support.services import DATA

SACREBLEU_METRICS: dict[str, Callable[..., Any]] = {
    "bleu": BLEU,
    "chrf": CHRF,
    "chrf++": partial(CHRF, word_order=2),
    "ter": TER,
}
TARGETS = {"bleu": 40, "chrf": 300, "chrf++": 200, "ter": 80}
TER_SAMPLE = 2000


def cold(action: Callable[[], object], repeats: int = 1) -> float:
    """Tokenisers remember what they have seen, which would flatter every run but the first."""
    ours = [sacrebleu_tokenizer("13a", "Tokenizer13a"), sacrebleu_tokenizer("re", "TokenizerRegexp")]

    def forgetting() -> None:
        for tokenizer in (*ours, Tokenizer13a, TokenizerRegexp, TercomTokenizer):
            tokenizer.__call__.cache_clear()
        action()

    return seconds(forgetting, repeats)


def fresh(name: str, method: str, hypotheses: list[str], references: list[str]) -> Any:
    return getattr(metric(name), method)(hypotheses, [references])


class SegmentTexts(NamedTuple):
    hypotheses: list[str]
    references: list[str]


def sacrebleu_sentences(name: str, pairs: list[tuple[str, str]]) -> tuple[list[float], float]:
    """Its scores, and the seconds they took."""
    peer = BLEU(effective_order=True) if name == "bleu" else SACREBLEU_METRICS[name]()
    started = time.perf_counter()
    scores = [peer.sentence_score(hypothesis, [reference]).score for hypothesis, reference in pairs]
    return scores, time.perf_counter() - started


def against_sacrebleu(name: str, pairs: list[tuple[str, str]]) -> float:
    """Returns our seconds."""
    hypotheses, references = map(list, zip(*pairs, strict=True))
    run = partial(fresh, name, "sentence_scores", hypotheses, references)
    scores = run()
    ours = cold(run, 3 if name == "ter" else 7)
    sample = list(range(len(pairs)))
    if name == "ter" and "--full" not in sys.argv:
        sample = random.Random(1).sample(sample, TER_SAMPLE)
    expected, took = sacrebleu_sentences(name, [pairs[index] for index in sample])
    theirs = took * len(pairs) / len(sample)
    report(f"{name}: {ours:.3f} s, sacreBLEU {theirs:.1f} s", theirs / ours, "×", at_least=TARGETS[name])
    difference = np.nanmax(np.abs(scores[sample] - expected))
    report("  largest difference, in billionths", 1e9 * difference, "", at_most=1)
    return ours


def all_pairs() -> None:
    segments = [
        SegmentTexts([output["tgt"] for output in entry["systems"].values()], list(entry["ref"].values()))
        for entry in json.loads((ORT / "ort_wmt.json").read_bytes())
    ]
    pairs = [pair for segment in segments for pair in product(segment.hypotheses, segment.references)]
    distinct = list(dict.fromkeys(pairs))
    print(f"{len(pairs):,} pairs, {len(distinct):,} distinct")
    ours = {name: against_sacrebleu(name, pairs) for name in SACREBLEU_METRICS}
    hypotheses = [list(dict.fromkeys(segment.hypotheses)) for segment in segments]
    references = [list(dict.fromkeys(segment.references)) for segment in segments]
    peers = {
        ("bleu", "bleuscore"): lambda: [
            bleuscore.compute([[reference]], [hypothesis]) for hypothesis, reference in distinct
        ],
        ("chrf", "fastchrf"): lambda: fastchrf.pairwise_chrf(hypotheses, references),
    }
    for (name, peer), action in peers.items():
        theirs = seconds(action)
        report(f"{name}: {peer} {theirs:.2f} s without duplicates", theirs / ours[name], "×", at_least=10)


def one_system(folder: Path) -> None:
    hypotheses, references = (
        path.read_text().split("\n")[:-1]
        for path in (
            folder / "system-outputs/cs-en/newstest2012.cs-en.onlineB",
            folder / "references/newstest2012-ref.en",
        )
    )
    for name, make in SACREBLEU_METRICS.items():
        ours = cold(partial(fresh, name, "corpus_score", hypotheses, references), 3)
        theirs = cold(partial(make().corpus_score, hypotheses, [references]))
        report(
            f"{name}, one WMT12 system: {ours:.3f} s, sacreBLEU {theirs:.2f} s",
            theirs / ours,
            "×",
            at_least=2,
        )


def run_program(program: str, *arguments: object) -> None:
    subprocess.run(
        [Path(sys.executable).with_name(program), *map(str, arguments)], check=True, capture_output=True
    )


def compare_commands(title: str, name: str, reference: Path, systems: list[Path], repeats: int) -> None:
    arguments = [reference, "-i", *systems, "-m", name]
    ours = seconds(partial(run_program, "ortolan", "score", "-r", *arguments), repeats)
    theirs = seconds(partial(run_program, "sacrebleu", *arguments), repeats)
    report(f"Command, {name}, {title}: {ours:.2f} s, sacrebleu {theirs:.2f} s", theirs / ours, "×")


def commands(folder: Path) -> None:
    def first_ten_lines(path: Path) -> Path:
        short = folder / f"{path.name}.10"
        short.write_text("".join(path.read_text().splitlines(keepends=True)[:10]))
        return short

    reference = folder / "references/newstest2012-ref.cs"
    systems = sorted((folder / "system-outputs/en-cs").iterdir())
    for name in ("bleu", "chrf", "ter"):
        compare_commands(
            "10 lines", name, first_ten_lines(reference), [first_ten_lines(systems[0])], repeats=7
        )
    for name in ("bleu", "chrf"):
        compare_commands(f"{len(systems)} WMT12 systems", name, reference, systems, repeats=1)


def main() -> None:
    for kernel in (ngrams.COUNT, ter_edits.EDITS):
        kernel.compile()
    all_pairs()
    with (
        tempfile.TemporaryDirectory() as folder,
        tarfile.open(DATA / "wmt12/texts.tar.xz") as archive,
    ):
        archive.extractall(folder, filter="data")
        one_system(Path(folder))
        commands(Path(folder))


if __name__ == "__main__":
    main()
