"""Both error analyses of every WMT12 output, in one batch, and of single long pairs."""

import random
import string
import tarfile
import time
from functools import partial

from benchmarks.support.measuring import report, seconds
from scoring.errors import addicter, hjerson
from scoring.errors.analysis import Analyser
from scoring.errors.sentences import lemmatiser
from tests.support.services import DATA

LONG = 20_000


def analyse_all(language: str, triples: list[tuple[str, str, str]]) -> None:
    analyser = Analyser(language, (text for triple in triples for text in triple[:2]))
    for hypothesis, reference, source in triples:
        analyser(hypothesis, [reference], source).counts()


def long_pairs(files: dict[str, list[str]]) -> dict[str, tuple[str, str]]:
    """Each is a hypothesis and a reference, to be cut to length."""
    generator = random.Random(1)
    output = next(lines for name, lines in files.items() if "/cs-en/" in name)
    reference = files["references/newstest2012-ref.en"]

    def drawn(letters: str) -> str:
        return " ".join("".join(generator.choices(letters, k=3)) for _ in range(LONG))

    return {
        "news": (" ".join(output), " ".join(reference)),
        "one word again and again": ("the " * LONG, "the " * LONG),
        "a system in a loop": ("of the house " * LONG, " ".join(reference)),
        "two halves swapped": ("cat " * 2500 + "dog " * 2500, "dog " * 2500 + "cat " * 2500),
        "eight words at random": (drawn("ab"), drawn("ab")),
        "hardly a word twice": (drawn(string.ascii_lowercase), drawn(string.ascii_lowercase)),
    }


def main() -> None:
    with tarfile.open(DATA / "wmt12/texts.tar.xz") as archive:
        files = {
            member.name: file.read().decode().split("\n")[:-1]
            for member in archive
            if (file := archive.extractfile(member))
        }
    for kernel in (hjerson.LABEL, addicter.LABEL):
        kernel.compile()
    for source, target in (("cs", "en"), ("en", "cs")):
        references = files[f"references/newstest2012-ref.{target}"]
        sources = files[f"sources/newstest2012-src.{source}"]
        triples = [
            triple
            for name, lines in files.items()
            if f"/{source}-{target}/" in name
            for triple in zip(lines, references, sources, strict=True)
        ]
        lemmatiser(target)
        analyse_all(target, triples[:5])
        took = seconds(partial(analyse_all, target, triples))
        report(
            f"{source}-{target}, {len(triples):,} pairs, tokenising and lemmas included",
            1000 * took / len(triples),
            "ms",
            at_most=0.5,
        )
    for name, (hypothesis, reference) in long_pairs(files).items():
        started = time.process_time()
        analyse_all("en", [(hypothesis[:LONG], reference[:LONG], "")])
        took = time.process_time() - started
        report(f"CPU for a pair of {LONG:,} characters: {name}", took, "s", at_most=1)


if __name__ == "__main__":
    main()
