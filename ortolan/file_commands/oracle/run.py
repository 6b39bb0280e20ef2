"""`oracle run`: the search's steps on each sentence."""

from argparse import Namespace
from functools import partial

from ortolan.file_commands.oracle.phrase_tables import table_entries
from ortolan.file_commands.oracle.sentences import OracleSentences
from ortolan.file_commands.printing import Row, print_rows, tell
from scoring.oracle import OPERATIONS, summary
from scoring.oracle.hypotheses import text_of
from scoring.oracle.search import SearchPath


def _row(line: int, path: SearchPath, file_format: str) -> Row:
    seed, *steps = path
    row: Row = {
        "line": line + 1,
        "seed_score": seed.score,
        "oracle_score": path[-1].score,
        "steps": len(steps),
        "seed": text_of(seed.hypothesis),
        "oracle": text_of(path[-1].hypothesis),
    }
    if file_format == "jsonl":
        row["steps"] = [
            {"operation": step.operation, "score": step.score, "text": text_of(step.hypothesis)}
            for step in steps
        ]
        row["is_upper_bound"] = True
    return row


def run(options: Namespace) -> None:
    operations = options.operations or OPERATIONS
    sentences = OracleSentences(options, rewrites="rewrite" in operations)
    table = sentences.main_table(partial(table_entries, options.table))
    paths = sentences.improve(table, operations, options.beam)
    rows = (_row(line, path, options.format) for line, path in zip(sentences.lines, paths, strict=True))
    print_rows(rows, options.format, 4, with_header=True)
    figures = summary.summarise(paths, sentences.references)
    tell(
        f"BLEU {figures.seed_bleu:.1f}, upper bound {figures.oracle_bleu:.1f}. "
        f"TER {figures.seed_ter:.1f}, with the oracle {figures.oracle_ter:.1f}. "
        f"Iterations {figures.iterations:.2f}."
    )
