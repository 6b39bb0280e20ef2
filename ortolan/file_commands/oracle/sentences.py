"""The sentences that `oracle run` and `oracle report` search on."""

import gc
from argparse import Namespace
from collections.abc import Collection, Iterable, Sequence

from annotation.common.errors import Refused
from ortolan.file_commands.oracle.phrase_tables import tokenised
from ortolan.file_commands.printing import progress, tell
from ortolan.file_commands.reading import lines_with_a_reference, read_lines, read_parallel, refusing
from scoring.oracle import MOST_WORDS, OPERATIONS, UPPER_BOUND, limits_in_words, search
from scoring.oracle.hypotheses import Hypothesis, Words
from scoring.oracle.moses_seeds import read_seeds
from scoring.oracle.moses_tables import PhraseEntry, composed
from scoring.oracle.phrase_table import Entries, PhraseTable
from scoring.oracle.search import SearchPath


def _read_seeds(name: str | None, sources: list[Words]) -> Sequence[Hypothesis | None]:
    if not name:
        return [None] * len(sources)
    with refusing(name):
        return read_seeds(list(map(composed, read_lines(name))), sources)


class OracleSentences:
    """Those that have a reference. Reading them also tells the user how the search is set up."""

    def __init__(self, options: Namespace, *, rewrites: bool = True) -> None:
        self.options = options
        self.most_paraphrases = options.paraphrases if rewrites else None
        files = read_parallel([options.source, *options.references])
        sources = tokenised(files[options.source])
        seeds = _read_seeds(options.seeds, sources)
        for number, source in enumerate(sources, 1):
            if len(source) > MOST_WORDS:
                raise Refused(
                    f"{options.source}, line {number}: It has more than the limit of {MOST_WORDS} words."
                )
        reference_files = [files[name] for name in options.references]
        self.lines = lines_with_a_reference(reference_files, "result")
        self.sources = [sources[line] for line in self.lines]
        self.seeds = [seeds[line] for line in self.lines]
        self.references = [tokenised([file[line] for file in reference_files]) for line in self.lines]
        tell(UPPER_BOUND)
        origin = f"from {options.seeds}" if options.seeds else "a plain decoding, with no language model"
        limits = limits_in_words(options.translations, self.most_paraphrases, options.overlap)
        tell(f"Seeds are {origin}. {limits}")

    def table_of(self, entries: Entries) -> PhraseTable:
        options = self.options
        return PhraseTable(
            entries, self.sources, options.translations, self.most_paraphrases, options.overlap
        )

    def main_table(self, entries: Entries) -> PhraseTable:
        """Refuses a table that does not fit the source."""

        def watched() -> Iterable[PhraseEntry]:
            return progress(entries(), "Reading the table")

        table = self.table_of(watched)
        if not table.translations:
            raise Refused(
                "No phrase of the source is in the table. It must have the same language, tokens and case."
            )
        # The garbage collector would otherwise walk through the whole table again and again.
        gc.freeze()
        return table

    def improve(
        self,
        table: PhraseTable,
        operations: Collection[str] = OPERATIONS,
        beam: int = 1,
        *,
        seeded: bool = True,
    ) -> list[SearchPath]:
        sentences = zip(self.sources, self.references, self.seeds, strict=True)
        return [
            search.improve(table, source, references, seed if seeded else None, operations, beam)
            for source, references, seed in progress(sentences, "Searching", len(self.lines))
        ]
