"""`ortolan select-input`: one tuning set from several inputs."""

import argparse
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed
from ortolan.file_commands.arguments import SEVERAL, checked_language
from ortolan.file_commands.printing import Row, print_rows, progress, tell
from ortolan.file_commands.reading import (
    read_parallel,
    refusing,
    short_names,
)
from scoring.inputs.strategies import BY_SEGMENT, DEFAULT_ALPHA, DEFAULT_STRATEGY, RANKED_SETS, STRATEGIES

# These load NumPy, which the help does not need.
if TYPE_CHECKING:
    from scoring.inputs.corpus import Choice, Corpus
    from scoring.inputs.whole_sets import SetRanking

HELP = "Choose the hardest of several tuning inputs, or fuse them, and print the lines."


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "ortolan select-input",
        description=HELP,
        epilog="strategies:\n" + "\n".join(f"  {name:<23}{meaning}" for name, meaning in STRATEGIES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("-i", "--input", metavar="INPUT", required=True, **SEVERAL)
    add("--anchor", metavar="FILE", help="the reference, machine-translated into the inputs' language")
    add(
        "--strategy",
        type=str.lower,
        choices=list(STRATEGIES),
        default=DEFAULT_STRATEGY,
        metavar="NAME",
        help="default: %(default)s",
    )
    add("--by", choices=["bleu", "length"], default="bleu", help="for whole sets")
    add("--easiest", action="store_true", help="for whole sets; default: the hardest")
    add(
        "--outputs",
        metavar="FILE",
        default=[],
        help="K×K: tuned on input 1 and run on each input, then on 2, ...",
        **SEVERAL,
    )
    add("-r", "--reference", metavar="FILE", help="for best-on-tuning")
    add(
        "--alpha",
        type=float,
        default=DEFAULT_ALPHA,
        help="the width of b1-sg's penalty; default: %(default)s",
    )
    add("--lang", metavar="L", default="", help="the inputs' language, for lemmas in fusion")
    add("--tokenise", action="store_true", help="for raw text; default: split at white space")
    add(
        "--format",
        choices=["text", "jsonl"],
        default="text",
        help="jsonl also says which input was chosen, and why",
    )
    return parser


def _corpus(options: Namespace) -> "Corpus":
    from scoring.inputs.corpus import Corpus
    from scoring.metrics.tokenising import is_mostly_unspaced, word_splitter

    files = read_parallel([*options.input, options.anchor, options.reference, *options.outputs])
    inputs = [files[name] for name in options.input]
    outputs = [files[name] for name in options.outputs]
    language = checked_language(options.lang)
    can_find_words = options.tokenise and language
    if (
        not can_find_words
        and is_mostly_unspaced(inputs[0])
        and not any(" " in line for line in inputs[0][:20])
    ):
        raise Refused(
            "The text has no spaces between words. Give --tokenise and --lang, such as zh, ja or th."
        )
    by_tuning_set = [outputs[start : start + len(inputs)] for start in range(0, len(outputs), len(inputs))]
    corpus = Corpus(inputs, files.get(options.anchor), by_tuning_set, files.get(options.reference))
    if options.tokenise:
        corpus.split = word_splitter(language)
        corpus.split_reference = word_splitter("")
    if language and options.strategy == "fusion":
        from scoring.errors.sentences import lemmatiser

        corpus.lemma = lemmatiser(language)
    return corpus


def _tell_ranking(ranking: "SetRanking", names: list[str]) -> None:
    for name, bleu, length in zip(names, ranking.bleu, ranking.length, strict=True):
        tell(f"{name}: BLEU {bleu:.2f}, length ratio {length:.3f}")
    for by in ("bleu", "length"):
        if ranking.is_all_tied(by):
            tell(f"By {by}: no set is harder than another")
            continue
        hardest = listed(names[index] for index in ranking.at_end(by, "hardest"))
        easiest = listed(names[index] for index in ranking.at_end(by, "easiest"))
        tell(f"By {by}: hardest {hardest}, easiest {easiest}")


def _origin(choice: "Choice", names: list[str]) -> str | None:
    if choice.input is not None:
        return names[choice.input]
    return "fused" if choice.text else None


def _tell_choices(choices: list["Choice"], names: list[str]) -> None:
    origins = Counter(_origin(choice, names) for choice in choices)
    shares = [f"{count:,} {origin}" for origin, count in origins.items() if origin]
    tell(f"Chosen: {listed(shares, 30) or 'nothing'}.")
    if blank := [choice.line + 1 for choice in choices if not choice.text.strip()]:
        tell(f"{counted(len(blank), 'line is', 'lines are')} blank: {listed(blank)}.")


def _row(choice: "Choice", names: list[str]) -> Row:
    return {
        "line": choice.line + 1,
        "input": _origin(choice, names),
        "text": choice.text,
        "reason": choice.reason,
        "scores": choice.scores,
        "suppliers": [names[index] for index in choice.suppliers],
    }


def main(arguments: Sequence[str]) -> None:
    options = _parser().parse_args(arguments)
    from scoring.inputs.selection import select_with_ranking

    strategy = options.strategy
    if strategy not in RANKED_SETS and (options.easiest or options.by != "bleu"):
        raise Refused(f"--by and --easiest choose among whole sets, which {strategy} does not.")
    with refusing():
        choices, ranking = select_with_ranking(
            _corpus(options),
            strategy,
            by=options.by,
            end="easiest" if options.easiest else "hardest",
            alpha=options.alpha,
            watch=lambda lines: progress(lines, "Fusing"),
        )
    names = short_names(options.input)
    if ranking:
        _tell_ranking(ranking, names)
    elif strategy in (*BY_SEGMENT, "fusion") and strategy != "min-l" and not options.anchor:
        tell("There is no anchor, so each input is measured against the others.")
    _tell_choices(choices, names)
    if options.format == "text":
        print(*(choice.text for choice in choices), sep="\n")
    else:
        print_rows((_row(choice, names) for choice in choices), "jsonl", 4)
