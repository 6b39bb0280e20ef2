"""Metrics that give one number for a source, a translation and a reference. docs/metrics.md adds one.

This module loads no model until one scores, so that pages can ask what is installed.
"""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar

DEFAULT_EMBEDDINGS = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Failed(Exception):
    """A scorer could not do its work. The message says why."""


class Scorer(ABC):
    name: ClassVar[str]
    label: ClassVar[str]
    needs_source: ClassVar[bool] = False

    def lack(self) -> str:
        """What must be done before the scorer can be used, or empty."""
        return ""

    def signature(self) -> str:
        """Scores are kept under this, so it must change whenever they would."""
        return self.name

    @abstractmethod
    def score(
        self, sources: Sequence[str], hypotheses: Sequence[str], references: Sequence[str]
    ) -> Sequence[float]:
        """Higher is better."""


class Embedding(Scorer):
    """The cosine between the embeddings of the translation and the reference."""

    name = "embedding"
    label = "Embedding"

    def __init__(self) -> None:
        self.model = os.environ.get("ORTOLAN_EMBEDDINGS") or DEFAULT_EMBEDDINGS

    def lack(self) -> str:
        if not find_spec("sentence_transformers"):
            return 'Install Ortolan with its extra: pip install ".[embeddings]"'
        return ""

    def signature(self) -> str:
        return f"embedding|model:{self.model}|cosine"

    def encode(self, texts: list[str]) -> Any:
        from sentence_transformers import SentenceTransformer

        try:
            return SentenceTransformer(self.model).encode(
                texts, normalize_embeddings=True, show_progress_bar=False
            )
        except OSError as error:
            raise Failed(f"The model {self.model} could not be loaded: {error}") from None

    def score(
        self, sources: Sequence[str], hypotheses: Sequence[str], references: Sequence[str]
    ) -> Sequence[float]:
        texts = list(dict.fromkeys([*hypotheses, *references]))
        vectors = dict(zip(texts, self.encode(texts), strict=True))
        return [
            float(vectors[hypothesis] @ vectors[reference])
            for hypothesis, reference in zip(hypotheses, references, strict=True)
        ]


def split_command(command: str, *, is_windows: bool = os.name == "nt") -> list[str]:
    """On Windows a backslash parts folders, and only double quotes group. Raises ValueError."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split = True
    words.commenters = ""
    if is_windows:
        words.escape = ""
        words.quotes = '"'
    return list(words)


class Comet(Scorer):
    """The user's own installation, whose pins clash with ours. Only the server's environment can name it."""

    name = "comet"
    label = "COMET"
    needs_source = True

    @property
    def command(self) -> list[str]:
        return split_command(os.environ.get("ORTOLAN_COMET", ""))

    def lack(self) -> str:
        try:
            command = self.command
        except ValueError as error:
            return f"The server's setting ORTOLAN_COMET cannot be read: {error}."
        if not command:
            return (
                "Install it in an environment of its own (pip install unbabel-comet), and name its "
                "comet-score in the server's setting ORTOLAN_COMET."
            )
        return ""

    def signature(self) -> str:
        options = [Path(option).name if Path(option).is_absolute() else option for option in self.command[1:]]
        return " ".join(["comet", *options])

    def score(
        self, sources: Sequence[str], hypotheses: Sequence[str], references: Sequence[str]
    ) -> Sequence[float]:
        name, *options = self.command
        # On Windows this also finds the name's ending, such as .exe or .cmd.
        program = shutil.which(name)
        if not program:
            raise Failed("The program that ORTOLAN_COMET names is not there. Quote a path that has spaces.")
        with tempfile.TemporaryDirectory() as folder:
            result = Path(folder, "scores.json")
            arguments = ["--to_json", str(result), "--quiet", "--only_system"]
            for option, texts in (("s", sources), ("t", hypotheses), ("r", references)):
                path = Path(folder, option)
                path.write_text("".join(" ".join(text.split()) + "\n" for text in texts), "utf-8")
                arguments += [f"-{option}", str(path)]
            ended = subprocess.run(
                [program, *options, *arguments],
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                check=False,
            )
            try:
                [rows] = json.loads(result.read_bytes()).values()
                return [float(row["COMET"]) for row, _ in zip(rows, sources, strict=True)]
            except (OSError, ValueError, KeyError):
                last_line = ended.stderr.strip().rpartition("\n")[2][:300]
                raise Failed(
                    f"comet-score gave no scores, and ended with code {ended.returncode}. {last_line}"
                ) from None


def scorers() -> dict[str, Scorer]:
    """The built-in scorers, and the classes that ORTOLAN_METRICS names."""
    paths = os.environ.get("ORTOLAN_METRICS", "").replace(",", " ").split()
    kinds = [Comet, Embedding, *map(resolve_name, paths)]
    return {kind.name: kind() for kind in kinds}
