import gc
import shutil
import sys
import tempfile
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from annotation.common.errors import Refused
from annotation.common.phrasing import counted
from ortolan.file_commands import common
from ortolan.file_commands.common import progress, refusing, tell
from scoring.oracle import MOST_WORDS, OPERATIONS, UPPER_BOUND, extraction, pruning, search, summary
from scoring.oracle.hypotheses import Hypothesis, words_of
from scoring.oracle.moses_seeds import read_seeds
from scoring.oracle.moses_tables import PhraseEntry, composed, read_entries, write_entries
from scoring.oracle.phrase_table import Entries, PhraseTable

BEAMS = (1, 2, 5)
FRACTIONS = (2, 4, 8, 16)
SHOWN_PATTERNS = 10


def _entries(name: str) -> Iterator[PhraseEntry]:
    with refusing(name), Path(name).open("rb") as file:
        yield from read_entries(file)


def _tokenised(*names: str) -> list[list[tuple[str, ...]]]:
    files = common.read_parallel(names)
    return [[tuple(composed(line).split()) for line in files[name]] for name in names]


def _corpus(*names: str) -> list[extraction.AlignedPair]:
    files = common.read_parallel(names)
    with refusing(names[2]):
        return extraction.read_corpus(*(list(map(composed, files[name])) for name in names))


def _write(entries: Iterable[PhraseEntry], name: str | None) -> int:
    """The file is written only when all is there, so it may be the very table that is being read."""
    with tempfile.TemporaryFile() as complete:
        count = write_entries(entries, complete, packed=(name or "").endswith(".gz"))
        complete.seek(0)
        with Path(name).open("wb") if name else nullcontext(sys.stdout.buffer) as file:
            shutil.copyfileobj(complete, file)
    return count


class Sentences:
    def __init__(self, options: Namespace) -> None:
        self.options, (sources, *references) = options, _tokenised(options.source, *options.references)
        seeds: list[Any] = [None] * len(sources)
        if options.seeds:
            with refusing(options.seeds):
                seeds = read_seeds(list(map(composed, common.read_lines(options.seeds))), sources)
        if long := next((at for at, each in enumerate(sources, 1) if len(each) > MOST_WORDS), None):
            raise Refused(f"{options.source}, line {long}: It has more than the limit of {MOST_WORDS} words.")
        self.lines = [at for at in range(len(sources)) if any(each[at] for each in references)]
        if not self.lines:
            raise Refused("Every line of the references is blank.")
        if unscored := len(sources) - len(self.lines):
            tell(f"{counted(unscored, 'line has', 'lines have')} no reference, and no result.")
        self.sources, self.seeds = ([each[at] for at in self.lines] for each in (sources, seeds))
        self.references = [[each[at] for each in references] for at in self.lines]
        tell(UPPER_BOUND)
        origin = f"from {options.seeds}" if options.seeds else "a plain decoding, with no language model"
        tell(
            f"Seeds are {origin}. Each phrase has at most {options.translations or 'all'} translations and "
            f"{options.paraphrases or 'all'} paraphrases."
        )

    def table(self, entries: Entries, *, rewrites: bool = True) -> PhraseTable:
        def watched() -> Iterable[PhraseEntry]:
            return progress(entries(), "Reading the table")

        table = PhraseTable(
            watched, self.sources, self.options.translations, self.options.paraphrases if rewrites else None
        )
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
    ) -> list[search.SearchPath]:
        sentences = progress(
            zip(self.sources, self.references, self.seeds, strict=True), "Searching", len(self.lines)
        )
        return [
            search.improve(table, source, own, seed if seeded else None, operations, beam)
            for source, own, seed in sentences
        ]


def _text(hypothesis: Hypothesis) -> str:
    return " ".join(words_of(hypothesis))


def run(options: Namespace) -> None:
    tests, operations = Sentences(options), options.operations or OPERATIONS
    paths = tests.improve(
        tests.table(partial(_entries, options.table), rewrites="rewrite" in operations),
        operations,
        options.beam,
    )
    results = (
        {
            "line": line + 1,
            "seed_score": path[0].score,
            "oracle_score": path[-1].score,
            "steps": [
                {"operation": each.operation, "score": each.score, "text": _text(each.hypothesis)}
                for each in path[1:]
            ]
            if options.format == "jsonl"
            else len(path) - 1,
            "seed": _text(path[0].hypothesis),
            "oracle": _text(path[-1].hypothesis),
            **({"is_upper_bound": True} if options.format == "jsonl" else {}),
        }
        for line, path in zip(tests.lines, paths, strict=True)
    )
    common.emit(results, options.format, 4, with_header=True)
    tell(
        "BLEU {seed_bleu:.1f}, upper bound {oracle_bleu:.1f}. TER {seed_ter:.1f}, with the oracle "
        "{oracle_ter:.1f}. "
        "Iterations {iterations:.2f}.".format(**summary.summarise(paths, tests.references)._asdict())
    )


def extract(options: Namespace) -> None:
    pairs = _corpus(options.source, options.target, options.alignment)
    count = _write(
        extraction.extract(pairs, options.longest, partial(progress, what="Extracting")), options.output
    )
    tell(f"Extracted {counted(count, 'entry', 'entries')}.")


def prune(options: Namespace) -> None:
    sources, targets = _tokenised(options.source, options.target)
    kept = pruning.prune(
        partial(_entries, options.table),
        sources,
        targets,
        options.threshold,
        options.top,
        partial(progress, what="Pruning"),
    )
    tell(f"Kept {counted(_write(kept, options.output), 'entry', 'entries')}.")


def _phrase_tagger(options: Namespace) -> Callable[[str], str]:
    """A rewritten phrase stands in no sentence, so it is tagged alone, or by its words' commonest tags."""
    from scoring.errors.conllu import read_conllu
    from scoring.errors.sentences import Spacy

    if options.spacy:
        tagger = Spacy(options.spacy)
        return lambda phrase: " ".join(each.tag for own in tagger.tag([phrase]) for each in own)
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    for name in options.conllu or ():
        with refusing(name):
            for token in (each for _, tokens in read_conllu(common.read_lines(name)) for each in tokens):
                tags[token.form.lower()][token.tag] += 1
    if not tags:
        tell("With --spacy or --conllu, rewrites are shown by their parts of speech.")
        return str
    return lambda phrase: " ".join(
        max(own, key=own.__getitem__) if (own := tags[word.lower()]) else "X" for word in phrase.split()
    )


def _experiments(options: Namespace) -> Iterator[dict[str, Any]]:
    tests, tags_of, pairs = (
        Sentences(options),
        _phrase_tagger(options),
        _corpus(*options.corpus) if options.corpus else [],
    )

    def figures(part: str, setting: str, paths: list[search.SearchPath], **more: Any) -> dict[str, Any]:
        return {
            "part": part,
            "setting": setting,
            **summary.summarise(paths, tests.references)._asdict(),
            **more,
        }

    def extracted(fraction: int) -> Entries:
        return list(
            extraction.extract(pairs[: len(pairs) // fraction], watch=partial(progress, what="Extracting"))
        ).__iter__

    entries = partial(_entries, options.table) if options.table else extracted(1)
    table = tests.table(entries)
    for name in OPERATIONS:
        yield figures("operations", f"{name} alone", tests.improve(table, [name]))
    yield figures("operations", "all but rewrite", tests.improve(table, OPERATIONS[:-1]))
    whole = tests.improve(table)
    for beam in BEAMS:
        yield figures(
            "operations", f"all, beam {beam}", tests.improve(table, beam=beam) if beam > 1 else whole
        )
    yield from (
        {"part": "shares", "operation": name, "percent": 100 * each}
        for name, each in summary.operation_shares(whole).items()
    )
    patterns = summary.rewrite_patterns(list(summary.rewrites(whole, tests.sources)), tags_of)
    yield from (
        {"part": "rewrites", "pattern": each, "count": count}
        for each, count in patterns.most_common(SHOWN_PATTERNS)
    )
    if not pairs:
        tell("With --corpus, the report also halves the training data and prunes the table.")
        return
    # A decoder's seeds belong to the full table, so every table decodes its own.
    yield figures(
        "data", "full", tests.improve(table, seeded=False) if options.seeds else whole, entries=table.size
    )
    sides = [each.source for each in pairs], [each.target for each in pairs]
    makers: dict[str, Callable[[], Entries]] = {f"1/{each}": partial(extracted, each) for each in FRACTIONS}
    makers["pruned"] = lambda: list(pruning.prune(entries, *sides)).__iter__
    for setting, make in makers.items():
        smaller = PhraseTable(make(), tests.sources, options.translations, options.paraphrases)
        yield figures("data", setting, tests.improve(smaller, seeded=False), entries=smaller.size)


def report(options: Namespace) -> None:
    if not options.table and not options.corpus:
        raise Refused("Give --table, --corpus or both.")
    for _, rows in groupby(_experiments(options), lambda row: row["part"]):
        marked = (
            row | {"is_upper_bound": True} if options.format == "jsonl" and "setting" in row else row
            for row in rows
        )
        common.emit(marked, options.format, 2, with_header=True)
        sys.stdout.flush()


def carry_out(options: Namespace) -> None:
    with refusing():
        {each.__name__: each for each in (run, extract, prune, report)}[options.action](options)
