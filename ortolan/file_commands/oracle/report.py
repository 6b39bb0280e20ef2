"""`oracle report`: the search under different operations, beams and phrase tables."""

import sys
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby

from annotation.common.errors import Refused
from ortolan.file_commands.oracle.phrase_tables import read_corpus, table_entries
from ortolan.file_commands.oracle.sentences import OracleSentences
from ortolan.file_commands.printing import Row, print_rows, progress, tell
from ortolan.file_commands.reading import read_lines, refusing
from scoring.oracle import OPERATIONS, extraction, pruning, summary
from scoring.oracle.extraction import AlignedPair
from scoring.oracle.moses_tables import PhraseEntry
from scoring.oracle.phrase_table import Entries
from scoring.oracle.search import SearchPath

BEAMS = (1, 2, 5)
FRACTIONS = (2, 4, 8, 16)
SHOWN_PATTERNS = 10


def _commonest_tags(conllu_files: Iterable[str]) -> dict[str, str]:
    """By word, in lower case."""
    from scoring.errors.conllu import read_conllu

    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for name in conllu_files:
        with refusing(name):
            for _, words in read_conllu(read_lines(name)):
                for word in words:
                    counts[word.form.lower()][word.tag] += 1
    return {form: max(tags, key=tags.__getitem__) for form, tags in counts.items()}


def _phrase_tagger(options: Namespace) -> Callable[[str], str]:
    """A rewritten phrase stands in no sentence, so it is tagged alone, or by its words' commonest tags."""
    from scoring.errors.sentences import Spacy

    if options.spacy:
        tagger = Spacy(options.spacy)
        return lambda phrase: " ".join(word.tag for words in tagger.tag([phrase]) for word in words)
    if tags := _commonest_tags(options.conllu or ()):
        return lambda phrase: " ".join(tags.get(word.lower(), "X") for word in phrase.split())
    tell("With --spacy or --conllu, rewrites are shown by their parts of speech.")
    return str


def _in_memory(entries: Iterable[PhraseEntry]) -> Entries:
    kept = list(entries)
    return lambda: kept


def _extracted(corpus: list[AlignedPair]) -> Entries:
    return _in_memory(extraction.extract(corpus, watch=partial(progress, what="Extracting")))


def _smaller_tables(corpus: list[AlignedPair], entries: Entries) -> Iterator[tuple[str, Entries]]:
    for fraction in FRACTIONS:
        if len(corpus) >= fraction:
            yield f"1/{fraction}", _extracted(corpus[: len(corpus) // fraction])
    sources = [pair.source for pair in corpus]
    targets = [pair.target for pair in corpus]
    yield "pruned", _in_memory(pruning.prune(entries, sources, targets))


def _experiments(options: Namespace) -> Iterator[Row]:
    sentences = OracleSentences(options)
    tags_of = _phrase_tagger(options)
    corpus = read_corpus(*options.corpus) if options.corpus else []

    def figures(part: str, setting: str, paths: list[SearchPath], **more: int) -> Row:
        summarised = summary.summarise(paths, sentences.references)
        row: Row = {"part": part, "setting": setting, **summarised._asdict(), **more}
        if options.format == "jsonl":
            row["is_upper_bound"] = True
        return row

    entries = partial(table_entries, options.table) if options.table else _extracted(corpus)
    table = sentences.main_table(entries)
    for name in OPERATIONS:
        yield figures("operations", f"{name} alone", sentences.improve(table, [name]))
    yield figures("operations", "all but rewrite", sentences.improve(table, OPERATIONS[:-1]))
    usual_paths = sentences.improve(table)
    for beam in BEAMS:
        paths = usual_paths if beam == 1 else sentences.improve(table, beam=beam)
        yield figures("operations", f"all, beam {beam}", paths)

    for name, share in summary.operation_shares(usual_paths).items():
        yield {"part": "shares", "operation": name, "percent": 100 * share}
    rewrites = list(summary.rewrites(usual_paths, sentences.sources))
    for pattern, count in summary.rewrite_patterns(rewrites, tags_of).most_common(SHOWN_PATTERNS):
        yield {"part": "rewrites", "pattern": pattern, "count": count}

    if not corpus:
        tell("With --corpus, the report also halves the training data and prunes the table.")
        return
    if options.seeds:
        tell(f"{options.seeds} belongs to the full table, so from here on each table decodes its own seeds.")
    if options.table:
        tell(f"“full” and “pruned” are {options.table}. The fractions are extracted from the corpus.")
    paths = sentences.improve(table, seeded=False) if options.seeds else usual_paths
    yield figures("data", "full", paths, entries=table.size)
    for setting, fewer_entries in _smaller_tables(corpus, entries):
        smaller = sentences.table_of(fewer_entries)
        # Freed before the next ones are made.
        del fewer_entries
        yield figures("data", setting, sentences.improve(smaller, seeded=False), entries=smaller.size)


def report(options: Namespace) -> None:
    if not options.table and not options.corpus:
        raise Refused("Give --table, --corpus or both.")
    for _, rows in groupby(_experiments(options), lambda row: row["part"]):
        print_rows(rows, options.format, 2, with_header=True)
        sys.stdout.flush()
