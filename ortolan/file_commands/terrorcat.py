"""`ortolan terrorcat`: error analysis and the learned metric on plain files."""

import argparse
from collections.abc import Sequence

from ortolan.file_commands.common import SEVERAL, add_format

HELP = "Classify translation errors, and train, apply or evaluate TerrorCat."
ACTIONS = {
    "errors": "Count each system's errors by class.",
    "collect": "Turn judged files into a data set to train on.",
    "train": "Train a model on judged files, on data sets, or on both.",
    "score": "Score systems with a model.",
    "evaluate": "Cross-validate in five folds, beside BLEU and chrF.",
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("ortolan terrorcat", description=HELP, allow_abbrev=False)
    actions = parser.add_subparsers(dest="action", required=True)
    for name, meaning in ACTIONS.items():
        own = actions.add_parser(name, help=meaning, description=meaning, allow_abbrev=False)
        add, needs_texts = own.add_argument, name != "train"
        add("--source", metavar="SRC", required=needs_texts)
        add("-r", "--references", metavar="REF", required=needs_texts, **SEVERAL)
        add(
            "-i",
            "--input",
            metavar="HYP",
            required=needs_texts,
            help="a file's name ends with its system's id",
            **SEVERAL,
        )
        add("--target-lang", metavar="L", required=True)
        add("--source-lang", metavar="L", default="", required=name == "collect")
        tags = own.add_mutually_exclusive_group().add_argument
        tags("--spacy", metavar="MODEL", help="for parts of speech, such as en_core_web_sm")
        tags("--conllu", metavar="FILE", help="the references and systems, tagged", **SEVERAL)
        if name in ("collect", "train", "evaluate"):
            add(
                "--rankings",
                "--scores",
                dest="judgements",
                metavar="TABLE",
                required=needs_texts,
                help="WMT rankings, or human scores",
            )
        if name in ("train", "evaluate"):
            add("--data", metavar="SET", default=[], help="data sets from `collect`", **SEVERAL)
            add("--scope", choices=["pair", "target", "all"], default="all", help="which data sets count")
            add(
                "--leave-out",
                metavar="NAME",
                default=[],
                help="data sets, by the name of their file",
                **SEVERAL,
            )
        if name in ("collect", "train"):
            add("-o", "--output", metavar="FILE", required=True, help="JSON")
        if name == "train":
            add("--plus", action="store_true", help="terrorcat+, with chrF and BLEU+1 among the features")
        if name == "evaluate":
            add("--documents", metavar="FILE", help="a name per line; folds then go by document, not by line")
        if name == "score":
            add("--model", metavar="FILE", required=True)
        if name in ("errors", "score"):
            add("--sentence", action="store_true", help="a result for each line")
        add_format(own)
    return parser


def main(arguments: Sequence[str]) -> None:
    options = _parser().parse_args(arguments)
    # Loaded only now, so that help is quick.
    from ortolan.file_commands import terrorcat_actions

    terrorcat_actions.run(options)
