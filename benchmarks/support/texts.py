"""Real texts to measure with, from the public ORT study."""

import csv
from collections.abc import Iterable, Sequence
from itertools import cycle, islice
from pathlib import Path

from tests.support.services import DATA

ORT: Path = DATA / "ort"
TRANSLATIONS = ["P1", "P2", "P3", "N1"]


def write_csv(path: Path, rows: Iterable[Sequence[str]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def real_sentences() -> list[list[str]]:
    """The ORT study's sources, each with its four translations."""
    with (ORT / "translations_raw.csv").open(encoding="utf-8", newline="") as file:
        return [row[:5] for row in csv.reader(file) if all(map(str.strip, row[:5]))]


def real_texts(path: Path, documents: int, segments: int) -> Path:
    """Writes a table of any size, by repeating the ORT study's sentences."""
    sentences = islice(cycle(real_sentences()), documents * segments)
    rows = [[f"doc{index // segments}", *texts] for index, texts in enumerate(sentences)]
    return write_csv(path, [["document", "source", *TRANSLATIONS], *rows])
