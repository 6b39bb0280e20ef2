"""`ortolan oracle`: how close a phrase table could come to a reference."""

import argparse
from collections.abc import Sequence

from ortolan.file_commands.common import SEVERAL, add_format, at_least
from scoring.oracle import MOST_PARAPHRASES, MOST_TRANSLATIONS, OPERATIONS, UPPER_BOUND

HELP = "Measure how reachable a reference is with a greedy oracle, on tokenised text."
ACTIONS = {
    "run": "Improve each sentence, and print the steps.",
    "extract": "Extract a phrase table from a word-aligned corpus.",
    "prune": "Prune a phrase table by significance.",
    "report": "Compare operations, beams, amounts of training data and pruning.",
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "ortolan oracle", description=f"{HELP} {UPPER_BOUND}", allow_abbrev=False
    )
    actions = parser.add_subparsers(dest="action", required=True)
    for name, meaning in ACTIONS.items():
        own = actions.add_parser(name, help=meaning, description=meaning, allow_abbrev=False)
        add = own.add_argument
        add("--source", metavar="SRC", required=True)
        if name != "extract":
            add("--table", metavar="T", required=name != "report", help="in Moses's format, plain or gzipped")
        if name in ("extract", "prune"):
            add("--target", metavar="TGT", required=True)
            add("-o", "--output", metavar="FILE", help="gzipped if it ends in .gz; default: standard output")
        else:
            add("-r", "--references", metavar="REF", required=True, **SEVERAL)
            add(
                "--seeds",
                metavar="FILE",
                help="a Moses trace, or an n-best list with spans; default: a plain decoding",
            )
            add(
                "--translations",
                type=at_least(0),
                default=MOST_TRANSLATIONS,
                metavar="N",
                help="per phrase; 0 for all",
            )
            add(
                "--paraphrases",
                type=at_least(0),
                default=MOST_PARAPHRASES,
                metavar="N",
                help="per phrase; 0 for all",
            )
            add_format(own)
        if name == "extract":
            add("--alignment", metavar="FILE", required=True, help="links such as 0-1, from source to target")
            add("--longest", type=at_least(1), default=7, metavar="N", help="words in a phrase; default: 7")
        if name == "prune":
            add(
                "--threshold",
                type=float,
                help="of -ln p; default: just above ln N, which drops what stands only once",
            )
            add(
                "--top",
                type=at_least(0),
                default=0,
                metavar="N",
                help="first keep only the likeliest N of each phrase",
            )
        if name == "run":
            add(
                "--operations",
                choices=OPERATIONS,
                metavar="OP",
                help=f"default: all of {', '.join(OPERATIONS)}",
                **SEVERAL,
            )
            add("--beam", type=at_least(1), default=1, metavar="K")
        if name == "report":
            add(
                "--corpus",
                nargs=3,
                metavar=("SRC", "TGT", "ALIGNMENT"),
                help="training data, to halve and to prune by",
            )
            tags = own.add_mutually_exclusive_group().add_argument
            tags("--spacy", metavar="MODEL", help="for the source language, to tag the rewrites")
            tags(
                "--conllu", metavar="FILE", help="tagged text of the source language, for the same", **SEVERAL
            )
    return parser


def main(arguments: Sequence[str]) -> None:
    options = _parser().parse_args(arguments)
    # Loaded only now, so that help is quick.
    from ortolan.file_commands import oracle_actions

    oracle_actions.carry_out(options)
