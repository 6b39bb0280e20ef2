"""`ortolan select-input`: one tuning set from several inputs."""

import argparse
from collections import Counter
from collections.abc import Sequence
from typing import Any

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed
from ortolan.file_commands import common
from ortolan.file_commands.common import SEVERAL, tell
from scoring.inputs.strategies import (
    BY_SEGMENT,
    DEFAULT_ALPHA,
    DEFAULT_STRATEGY,
    RANKED_SETS,
    STRATEGIES,
)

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


def _corpus(options: argparse.Namespace) -> Any:
    from scoring.inputs.corpus import Corpus
    from scoring.metrics.tokenising import is_mostly_unspaced, word_splitter

    files = common.read_parallel([*options.input, options.anchor, options.reference, *options.outputs])
    inputs, outputs = ([files[name] for name in each] for each in (options.input, options.outputs))
    language = options.lang and common.language(options.lang)
    if (
        not (options.tokenise and language)
        and is_mostly_unspaced(inputs[0])
        and not any(" " in each for each in inputs[0][:20])
    ):
        raise Refused(
            "The text looks Chinese or Japanese, and has no spaces. Give --tokenise and --lang zh or ja."
        )
    rows = [outputs[at : at + len(inputs)] for at in range(0, len(outputs), len(inputs))]
    corpus = Corpus(inputs, files.get(options.anchor), rows, files.get(options.reference))
    if options.tokenise:
        corpus.split, corpus.split_reference = word_splitter(language), word_splitter("")
    if language and options.strategy == "fusion":
        from scoring.errors.sentences import lemmatiser

        corpus.lemma = lemmatiser(language)
    return corpus


def main(arguments: Sequence[str]) -> None:
    options = _parser().parse_args(arguments)
    from scoring.inputs.selection import select
    from scoring.inputs.whole_sets import rank_sets

    names, strategy, end = (
        common.short_names(options.input),
        options.strategy,
        "easiest" if options.easiest else "hardest",
    )
    is_ranked = strategy in RANKED_SETS
    if not is_ranked and (options.easiest or options.by != "bleu"):
        raise Refused(f"--by and --easiest choose among whole sets, which {strategy} does not.")
    with common.refusing():
        corpus = _corpus(options)
        choices = select(
            corpus,
            strategy,
            by=options.by,
            end=end,
            alpha=options.alpha,
            watch=lambda lines: common.progress(lines, "Fusing"),
        )
    if is_ranked:
        ranking = rank_sets(corpus, strategy)
        for name, bleu, length in zip(names, ranking.bleu, ranking.length, strict=True):
            tell(f"{name}: BLEU {bleu:.2f}, length ratio {length:.3f}")
        for by in ("bleu", "length"):
            tell(
                f"By {by}: hardest {names[ranking.pick(by, 'hardest')]}, easiest "
                f"{names[ranking.pick(by, 'easiest')]}"
            )
    elif strategy in (*BY_SEGMENT, "fusion") and strategy != "min-l" and not options.anchor:
        tell("There is no anchor, so each input is measured against the others.")
    origins = [
        names[each.input] if each.input is not None else "fused" if each.text else None for each in choices
    ]
    shares = (f"{count:,} {name}" for name, count in Counter(filter(None, origins)).items())
    tell(f"Chosen: {listed(shares, 30) or 'nothing'}.")
    if blank := [each.line + 1 for each in choices if not each.text.strip()]:
        tell(f"{counted(len(blank), 'line is', 'lines are')} blank: {listed(blank)}.")
    if options.format == "text":
        print(*(each.text for each in choices), sep="\n")
        return
    results = (
        {
            "line": each.line + 1,
            "input": origin,
            "text": each.text,
            "reason": each.reason,
            "scores": each.scores,
            "suppliers": [names[at] for at in each.suppliers],
        }
        for each, origin in zip(choices, origins, strict=True)
    )
    common.emit(results, "jsonl", 4)
