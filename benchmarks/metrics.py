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

import bleuscore
import fastchrf
import numpy as np
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.metrics.ter import TER
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sacrebleu.tokenizers.tokenizer_re import TokenizerRegexp
from sacrebleu.tokenizers.tokenizer_ter import TercomTokenizer

from benchmarks import common
from scoring.metrics import metric, ngrams, ter_edits
from scoring.metrics.tokenising import sacrebleu_tokenizer

JUDGES: dict[str, Callable[..., Any]] = {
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

    return common.seconds(forgetting, repeats)


def fresh(name: str, method: str, hypotheses: list[str], references: list[str]) -> Any:
    return getattr(metric(name), method)(hypotheses, [references])


def all_pairs() -> None:
    entries = json.loads((common.ORT / "ort_wmt.json").read_bytes())
    blocks = [
        ([each["tgt"] for each in entry["systems"].values()], list(entry["ref"].values()))
        for entry in entries
    ]
    pairs = [(hypothesis, reference) for own, theirs in blocks for hypothesis in own for reference in theirs]
    hypotheses, references = map(list, zip(*pairs, strict=True))
    distinct = list(dict.fromkeys(pairs))
    print(f"{len(pairs):,} pairs, {len(distinct):,} distinct")
    ours = {}
    for name, make in JUDGES.items():
        run = partial(fresh, name, "sentence_scores", hypotheses, references)
        scores, ours[name] = run(), cold(run, 3 if name == "ter" else 7)
        chosen = (
            random.Random(1).sample(range(len(pairs)), TER_SAMPLE)
            if name == "ter" and "--full" not in sys.argv
            else range(len(pairs))
        )
        judge, started = make(effective_order=True) if name == "bleu" else make(), time.perf_counter()
        expected = [judge.sentence_score(hypotheses[at], [references[at]]).score for at in chosen]
        theirs = (time.perf_counter() - started) * len(pairs) / len(chosen)
        common.report(
            f"{name}: {ours[name]:.3f} s, sacreBLEU {theirs:.1f} s",
            theirs / ours[name],
            "×",
            at_least=TARGETS[name],
        )
        common.report(
            "  largest difference, in billionths",
            1e9 * np.nanmax(np.abs(scores[list(chosen)] - expected)),
            "",
            at_most=1,
        )
    unique = [(list(dict.fromkeys(own)), list(dict.fromkeys(theirs))) for own, theirs in blocks]
    peers = {
        ("bleu", "bleuscore"): lambda: [
            bleuscore.compute([[reference]], [hypothesis]) for hypothesis, reference in distinct
        ],
        ("chrf", "fastchrf"): lambda: fastchrf.pairwise_chrf(*map(list, zip(*unique, strict=True))),
    }
    for (name, peer), action in peers.items():
        theirs = common.seconds(action)
        common.report(
            f"{name}: {peer} {theirs:.2f} s without duplicates", theirs / ours[name], "×", at_least=10
        )


def one_system(folder: Path) -> None:
    hypotheses, references = (
        path.read_text().split("\n")[:-1]
        for path in (
            folder / "system-outputs/cs-en/newstest2012.cs-en.onlineB",
            folder / "references/newstest2012-ref.en",
        )
    )
    for name, make in JUDGES.items():
        ours = cold(partial(fresh, name, "corpus_score", hypotheses, references), 3)
        theirs = cold(partial(make().corpus_score, hypotheses, [references]))
        common.report(
            f"{name}, one WMT12 system: {ours:.3f} s, sacreBLEU {theirs:.2f} s",
            theirs / ours,
            "×",
            at_least=2,
        )


def commands(folder: Path) -> None:
    reference, systems = (
        folder / "references/newstest2012-ref.cs",
        sorted((folder / "system-outputs/en-cs").iterdir()),
    )
    for path in (reference, systems[0]):
        (folder / f"{path.name}.10").write_text("".join(path.read_text().splitlines(True)[:10]))
    short = folder / f"{reference.name}.10", [folder / f"{systems[0].name}.10"]

    def run(program: str, *arguments: object) -> None:
        subprocess.run(
            [Path(sys.executable).with_name(program), *map(str, arguments)], check=True, capture_output=True
        )

    for title, (against, inputs), names, repeats in [
        *(("10 lines", short, [name], 7) for name in ("bleu", "chrf", "ter")),
        *((f"{len(systems)} WMT12 systems", (reference, systems), [name], 1) for name in ("bleu", "chrf")),
    ]:
        ours = common.seconds(
            partial(run, "ortolan", "score", "-r", against, "-i", *inputs, "-m", *names), repeats
        )
        theirs = common.seconds(partial(run, "sacrebleu", against, "-i", *inputs, "-m", *names), repeats)
        common.report(
            f"Command, {names[0]}, {title}: {ours:.2f} s, sacrebleu {theirs:.2f} s", theirs / ours, "×"
        )


def main() -> None:
    for kernel in (ngrams.COUNT, ter_edits.EDITS):
        kernel.compile()
    all_pairs()
    with (
        tempfile.TemporaryDirectory() as folder,
        tarfile.open(common.ORT.parent / "wmt12/texts.tar.xz") as archive,
    ):
        archive.extractall(folder, filter="data")
        one_system(Path(folder))
        commands(Path(folder))


if __name__ == "__main__":
    main()
