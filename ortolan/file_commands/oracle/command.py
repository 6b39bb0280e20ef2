"""The options of `ortolan oracle`, and which function carries out each action."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence

from ortolan.file_commands.arguments import SEVERAL, action_parsers, add_format, at_least
from ortolan.file_commands.reading import refusing
from scoring.oracle import LEAST_OVERLAP, MOST_PARAPHRASES, MOST_TRANSLATIONS, OPERATIONS, UPPER_BOUND

HELP = "Measure how reachable a reference is with a greedy oracle, on tokenised text."
ACTIONS = {
    "run": "Improve each sentence, and print the steps.",
    "extract": "Extract a phrase table from a word-aligned corpus.",
    "prune": "Prune a phrase table by significance.",
    "report": "Compare operations, beams, amounts of training data and pruning.",
}


def share(text: str) -> float:
    value = float(text)
    if not 0 <= value <= 1:
        raise ArgumentTypeError("must be from 0 to 1")
    return value


def _add_table(parser: ArgumentParser, *, required: bool) -> None:
    parser.add_argument("--table", metavar="T", required=required, help="in Moses's format, plain or gzipped")


def _add_target_and_output(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--target", metavar="TGT", required=True)
    add("-o", "--output", metavar="FILE", help="gzipped if it ends in .gz; default: standard output")


def _add_search_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-r", "--references", metavar="REF", required=True, **SEVERAL)
    add(
        "--seeds",
        metavar="FILE",
        help="a Moses trace, or an n-best list with spans; default: a plain decoding",
    )
    for option, default in (("--translations", MOST_TRANSLATIONS), ("--paraphrases", MOST_PARAPHRASES)):
        add(option, type=at_least(0), default=default, metavar="N", help="per phrase; 0 for all")
    add(
        "--overlap",
        type=share,
        default=LEAST_OVERLAP,
        metavar="SHARE",
        help="of its translations that a paraphrase must share; 0 inflates the bound; default: %(default)s",
    )
    add_format(parser)


def _add_run_options(parser: ArgumentParser) -> None:
    _add_table(parser, required=True)
    _add_search_options(parser)
    add = parser.add_argument
    add(
        "--operations",
        choices=OPERATIONS,
        metavar="OP",
        help=f"default: all of {', '.join(OPERATIONS)}",
        **SEVERAL,
    )
    add("--beam", type=at_least(1), default=1, metavar="K")


def _add_extract_options(parser: ArgumentParser) -> None:
    _add_target_and_output(parser)
    add = parser.add_argument
    add("--alignment", metavar="FILE", required=True, help="links such as 0-1, from source to target")
    add("--longest", type=at_least(1), default=7, metavar="N", help="words in a phrase; default: 7")


def _add_prune_options(parser: ArgumentParser) -> None:
    _add_table(parser, required=True)
    _add_target_and_output(parser)
    add = parser.add_argument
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


def _add_report_options(parser: ArgumentParser) -> None:
    _add_table(parser, required=False)
    _add_search_options(parser)
    parser.add_argument(
        "--corpus",
        nargs=3,
        metavar=("SRC", "TGT", "ALIGNMENT"),
        help="training data, to halve and to prune by",
    )
    taggers = parser.add_mutually_exclusive_group()
    taggers.add_argument("--spacy", metavar="MODEL", help="for the source language, to tag the rewrites")
    taggers.add_argument(
        "--conllu", metavar="FILE", help="tagged text of the source language, for the same", **SEVERAL
    )


def _parser() -> ArgumentParser:
    parser = ArgumentParser("ortolan oracle", description=f"{HELP} {UPPER_BOUND}", allow_abbrev=False)
    actions = action_parsers(parser, ACTIONS)
    for action in actions.values():
        action.add_argument("--source", metavar="SRC", required=True)
    _add_run_options(actions["run"])
    _add_extract_options(actions["extract"])
    _add_prune_options(actions["prune"])
    _add_report_options(actions["report"])
    return parser


def main(arguments: Sequence[str]) -> None:
    options = _parser().parse_args(arguments)
    # Loaded only now, so that help is quick.
    from ortolan.file_commands.oracle.phrase_tables import extract, prune
    from ortolan.file_commands.oracle.report import report
    from ortolan.file_commands.oracle.run import run

    actions = {"run": run, "extract": extract, "prune": prune, "report": report}
    with refusing():
        actions[options.action](options)
