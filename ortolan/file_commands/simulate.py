"""`ortolan simulate`: what a campaign would have found, had it bought only a share of some judgements."""

import argparse
import math
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed
from annotation.common.sameness import name_key
from ortolan.file_commands.arguments import SEVERAL, add_format, at_least
from ortolan.file_commands.printing import Row, print_rows, tell
from scoring.design.aims import AIMS

# This loads NumPy, which the help does not need.
if TYPE_CHECKING:
    from scoring.design.estimates import PassageScores

HELP = "Replay a campaign on a complete table of scores, to see what a smaller budget would find."


class CompleteTable(NamedTuple):
    translations: list[str]
    scores: "PassageScores"


def _share(text: str) -> float:
    try:
        share = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = 0
    if not 0 < share <= 1:
        raise argparse.ArgumentTypeError("give a share of all judgements, such as 0.3 or 30%")
    return share


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "ortolan simulate",
        description=HELP,
        epilog="aims:\n" + "\n".join(f"  {name:<10}{meaning}" for name, meaning in AIMS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--scores", metavar="FILE", required=True, help="with document, segment, translation and score")
    add("--aim", type=str.lower, choices=list(AIMS), required=True)
    add("--per-screen", type=at_least(1), metavar="K", required=True, help="translations side by side")
    add("--budget", type=_share, metavar="SHARE", required=True, **SEVERAL)
    add("--runs", type=at_least(1), default=1, metavar="N")
    add("--seed", type=at_least(0), default=1, metavar="S")
    add_format(parser)
    return parser


def _scores_by_document(path: str) -> dict[str, dict[int, dict[str, list[float]]]]:
    """By document, segment and translation, the score of each rater."""
    from annotation.exchange.formats.choices import TargetProject
    from annotation.exchange.formats.files import File
    from annotation.exchange.formats.recognising import FileReader

    bundles = FileReader(project=TargetProject()).read([File(path, Path(path).read_bytes)])
    judgements = [judgement for _, bundle in bundles for judgement in bundle.named_judgements]
    sets = {judgement.judgement_set.name for judgement in judgements}
    if len(sets) != 1 or any(judgement.ranking is not None for judgement in judgements):
        raise Refused(f"{path} must be one table of scores, with document, segment, translation and score.")
    scores: dict[str, dict[int, dict[str, list[float]]]] = defaultdict(
        lambda: defaultdict(lambda: defaultdict(list))
    )
    # Names that differ only in case or spacing are the same, as in an import.
    spellings: dict[str, str] = {}
    for judgement in judgements:
        if judgement.document is None:
            raise Refused(f"{path} needs a column of documents: they are the passages that are bought.")
        translation = spellings.setdefault(name_key(judgement.translation), judgement.translation)
        scores[name_key(judgement.document)][judgement.segment][translation].append(judgement.score)
    return scores


def _by_number(name: str) -> str:
    """So that p2 comes before p10: neighbours are alike, and a replay spreads over them."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)


def read_complete_table(path: str) -> CompleteTable:
    """Each document is one passage. Several scores of a text count as their mean."""
    import numpy as np

    from scoring.design.replay import passage_scores

    scores = _scores_by_document(path)
    names = sorted({name for segments in scores.values() for given in segments.values() for name in given})
    passages = []
    for document, segments in sorted(scores.items(), key=lambda named: _by_number(named[0])):
        for position, given in segments.items():
            if lacking := [name for name in names if name not in given]:
                raise Refused(
                    f"{path} is not complete: {document}, segment {position} lacks {listed(lacking)}."
                )
        passages.append(np.array([[fmean(given[name]) for name in names] for given in segments.values()]))
    return CompleteTable(names, passage_scores(passages))


class Stop(NamedTuple):
    """What one run had found at one budget."""

    share: float
    run: int
    judgements: int
    # Best first.
    order: list[str]


def _stops(table: CompleteTable, options: argparse.Namespace) -> Iterator[Stop]:
    from scoring.design.replay import replay

    shares = sorted(set(options.budget))
    for run in range(1, options.runs + 1):
        generator = random.Random(f"{options.seed}/{run}")
        outcomes = replay(table.scores, options.aim, options.per_screen, shares, generator)
        for share, outcome in zip(shares, outcomes, strict=True):
            names = [table.translations[number] for number in outcome.order]
            yield Stop(share, run, outcome.judgements, names)


def _row(stop: Stop, file_format: str) -> Row:
    order = stop.order if file_format == "jsonl" else ", ".join(stop.order)
    return {"budget": stop.share, "run": stop.run, "judgements": stop.judgements, "order": order}


def _summary(table: CompleteTable, stops: list[Stop]) -> Iterator[str]:
    totals = dict(zip(table.translations, table.scores.sizes @ table.scores.means, strict=True))
    best = [name for name, total in totals.items() if math.isclose(total, max(totals.values()))]
    is_tie = len(best) > 1
    yield f"On the whole table, {listed(best)} {'have' if is_tie else 'has'} the highest mean."
    for share in sorted({stop.share for stop in stops}):
        runs = [stop for stop in stops if stop.share == share]
        budget = f"A budget of {100 * share:g}%"
        of_all = f"of {counted(len(runs), 'run')}"
        if empty := sum(not stop.judgements for stop in runs):
            yield f"{budget} bought no screen in {empty:,} {of_all}, so their order is random."
        else:
            found = sum(stop.order[0] in best for stop in runs)
            yield f"{budget} puts {'one of them' if is_tie else 'it'} first in {found:,} {of_all}."


def main(arguments: list[str]) -> None:
    options = _parser().parse_args(arguments)
    table = read_complete_table(options.scores)
    stops = list(_stops(table, options))
    print_rows((_row(stop, options.format) for stop in stops), options.format, 3, with_header=True)
    for sentence in _summary(table, stops):
        tell(sentence)
