"""The options of `ortolan terrorcat`, and which function carries out each action."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Sequence

from ortolan.file_commands.arguments import SEVERAL, action_parsers, add_format
from ortolan.file_commands.printing import Row, print_rows
from ortolan.file_commands.reading import refusing

HELP = "Classify translation errors, and train, apply or evaluate TerrorCat."
ACTIONS = {
    "errors": "Count each system's errors by class.",
    "collect": "Turn judged files into a data set to train on.",
    "train": "Train a model on judged files, on data sets, or on both.",
    "score": "Score systems with a model.",
    "evaluate": "Cross-validate in five folds, beside BLEU and chrF.",
}


def _add_texts(parser: ArgumentParser, *, required: bool, needs_source_language: bool) -> None:
    add = parser.add_argument
    add("--source", metavar="SRC", required=required)
    add("-r", "--references", metavar="REF", required=required, **SEVERAL)
    add(
        "-i",
        "--input",
        metavar="HYP",
        required=required,
        help="a file's name ends with its system's id",
        **SEVERAL,
    )
    add("--target-lang", metavar="L", required=True)
    add("--source-lang", metavar="L", default="", required=needs_source_language)
    taggers = parser.add_mutually_exclusive_group()
    taggers.add_argument("--spacy", metavar="MODEL", help="for parts of speech, such as en_core_web_sm")
    taggers.add_argument("--conllu", metavar="FILE", help="the references and systems, tagged", **SEVERAL)


def _add_judgements(parser: ArgumentParser, *, required: bool) -> None:
    parser.add_argument(
        "--rankings",
        "--scores",
        dest="judgements",
        metavar="TABLE",
        required=required,
        help="WMT rankings, or human scores",
    )


def _add_data_sets(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", metavar="SET", default=[], help="data sets from `collect`", **SEVERAL)
    add("--scope", choices=["pair", "target", "all"], default="all", help="which data sets count")
    add("--leave-out", metavar="NAME", default=[], help="data sets, by the name of their file", **SEVERAL)


def _parser() -> ArgumentParser:
    parser = ArgumentParser("ortolan terrorcat", description=HELP, allow_abbrev=False)
    for name, action in action_parsers(parser, ACTIONS).items():
        add = action.add_argument
        # Training can do with data sets alone.
        needs_texts = name != "train"
        _add_texts(action, required=needs_texts, needs_source_language=name == "collect")
        if name in ("collect", "train", "evaluate"):
            _add_judgements(action, required=needs_texts)
        if name in ("train", "evaluate"):
            _add_data_sets(action)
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
        add_format(action)
    return parser


def main(arguments: Sequence[str]) -> None:
    options = _parser().parse_args(arguments)
    # Loaded only now, so that help is quick.
    from annotation.common.languages import clean_language
    from ortolan.file_commands.terrorcat.errors_and_scores import errors, score
    from ortolan.file_commands.terrorcat.training import collect, evaluate, train

    options.target_lang = clean_language(options.target_lang)
    if options.source_lang:
        options.source_lang = clean_language(options.source_lang)
    actions: dict[str, Callable[[Namespace], Iterable[Row]]] = {
        "errors": errors,
        "collect": collect,
        "train": train,
        "score": score,
        "evaluate": evaluate,
    }
    with refusing():
        rows = list(actions[options.action](options))
    print_rows(rows, options.format, 3, with_header=True)
