"""The texts that every action of `ortolan terrorcat` reads, and their analysis."""

from argparse import Namespace
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from typing import Self

import numpy as np

from ortolan.file_commands.printing import progress, tell
from ortolan.file_commands.reading import (
    lines_with_a_reference,
    read_lines,
    read_parallel,
    refusing,
    short_names,
)
from scoring.arrays import Integers
from scoring.errors.analysis import Analyser
from scoring.errors.conllu import Conllu, read_conllu
from scoring.errors.features import Features
from scoring.errors.sentences import Spacy, TaggedWord, Tagger


def _tagger(options: Namespace) -> Tagger | None:
    if options.conllu:
        sentences: dict[str, list[TaggedWord]] = {}
        for name in options.conllu:
            with refusing(name):
                sentences.update(read_conllu(read_lines(name)))
        return Conllu(sentences)
    if options.spacy:
        return Spacy(options.spacy, options.target_lang)
    return None


@dataclass
class SystemOutputs:
    """A cell is one system's text of one line. Cells go line by line, and the lists have an entry each."""

    options: Namespace
    files: dict[str, list[str]]
    # The names of the systems' files.
    systems: list[str]
    # The lines that count, from 0.
    lines: list[int]

    @classmethod
    def read(cls, options: Namespace, documents_file: str | None = None) -> Self:
        systems = list(dict.fromkeys(options.input))
        files = read_parallel([options.source, *options.references, *systems, documents_file])
        return cls(
            options, files, systems, lines_with_a_reference([files[name] for name in options.references])
        )

    @cached_property
    def system_names(self) -> list[str]:
        return short_names(self.systems)

    @cached_property
    def segments(self) -> Integers:
        """The line of each cell."""
        return np.repeat(self.lines, len(self.systems))

    @cached_property
    def hypotheses(self) -> list[str]:
        return [self.files[name][line] for line in self.lines for name in self.systems]

    @cached_property
    def references(self) -> list[list[str]]:
        """Without the blank ones."""
        files = [self.files[name] for name in self.options.references]
        return [[file[line] for file in files if file[line].strip()] for line in self.segments.tolist()]

    @cached_property
    def sources(self) -> list[str]:
        return [self.files[self.options.source][line] for line in self.segments.tolist()]

    @cached_property
    def analyser(self) -> Analyser:
        texts = chain(self.hypotheses, *self.references)
        analyser = Analyser(self.options.target_lang, texts, _tagger(self.options))
        tell(analyser.description)
        return analyser

    @cached_property
    def features(self) -> Features:
        watch = partial(progress, what="Analysing", total=len(self.segments))
        return Features.of(
            self.analyser, self.hypotheses, self.references, self.sources, self.segments, watch
        )
