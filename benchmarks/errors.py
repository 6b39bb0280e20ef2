"""Both error analyses of every WMT12 output, in one batch."""

import tarfile
from functools import partial

from benchmarks.support.measuring import report, seconds
from scoring.errors import addicter, hjerson
from scoring.errors.analysis import Analyser
from scoring.errors.sentences import lemmatiser
from tests.support.services import DATA


def analyse_all(language: str, triples: list[tuple[str, str, str]]) -> None:
    analyser = Analyser(language, (text for triple in triples for text in triple[:2]))
    for hypothesis, reference, source in triples:
        analyser(hypothesis, [reference], source).counts()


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


if __name__ == "__main__":
    main()
