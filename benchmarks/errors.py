"""Both error analyses of every WMT12 output, in one batch."""

import tarfile
from functools import partial

from benchmarks import common
from scoring.errors import addicter, hjerson
from scoring.errors.analysis import Analyser
from scoring.errors.sentences import lemmatiser


def analyse_all(language: str, triples: list[tuple[str, str, str]]) -> None:
    analyser = Analyser(language, (text for triple in triples for text in triple[:2]))
    for hypothesis, reference, source in triples:
        analyser(hypothesis, [reference], source).counts()


def main() -> None:
    with tarfile.open(common.ORT.parent / "wmt12/texts.tar.xz") as archive:
        files = {
            each.name: file.read().decode().split("\n")[:-1]
            for each in archive
            if (file := archive.extractfile(each))
        }
    for kernel in (hjerson.LABEL, addicter.LABEL):
        kernel.compile()
    for source, target in (("cs", "en"), ("en", "cs")):
        shared = files[f"references/newstest2012-ref.{target}"], files[f"sources/newstest2012-src.{source}"]
        triples = [
            each
            for name, lines in files.items()
            if f"/{source}-{target}/" in name
            for each in zip(lines, *shared, strict=True)
        ]
        lemmatiser(target)
        analyse_all(target, triples[:5])
        took = common.seconds(partial(analyse_all, target, triples))
        common.report(
            f"{source}-{target}, {len(triples):,} pairs, tokenising and lemmas included",
            1000 * took / len(triples),
            "ms",
            at_most=0.5,
        )


if __name__ == "__main__":
    main()
