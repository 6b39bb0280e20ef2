"""What the results of a tuning set and of a search for reachability support saying."""

from collections import Counter
from collections.abc import Sequence

from annotation.common.phrasing import counted, listed
from scoring.inputs.strategies import WHOLE_SETS
from scoring.inputs.whole_sets import SetRanking
from scoring.oracle import limits_in_words
from scoring.reports.experiments.reachability import FEWEST_WORDS_SHOWN, ReachabilityResults
from scoring.reports.experiments.requests import MOST_TRANSLATIONS_COMPARED
from scoring.reports.experiments.tuning_sets import FEWEST_WORDS_TO_DOUBT, FUSED, Doubt, TuningSetResults
from scoring.reports.figures_in_words import written
from scoring.reports.leaders import Comparatives, who_leads

BOUND_DIGITS = 3
# The share of the source's words that a table must know, to say much of references.
LOWEST_FIT = 0.7
FURTHER_OUT_OF_REACH = Comparatives("further out of reach", "more reachable")


def _these(count: int, noun: str) -> str:
    return f"this {noun}" if count == 1 else f"these {counted(count, noun)}"


def on_tuning_set(results: TuningSetResults) -> str:
    shares = [
        f"{count:,} {FUSED}" if origin == FUSED else f"{count:,} from {origin}"
        for origin, count in results.origins.most_common()
    ]
    return f"It has {counted(len(results.chosen), 'line')}: {listed(shares, MOST_TRANSLATIONS_COMPARED + 1)}."


def tuning_set_caveats(results: TuningSetResults) -> list[str]:
    request = results.request
    remarks = []
    if results.segments_left_out:
        lacking = "one of the chosen translations" if request.strategy in WHOLE_SETS else "every input"
        segments = counted(results.segments_left_out, "segment is", "segments are")
        remarks.append(f"{segments} left out for lack of {lacking}.")
    if request.strategy in (*WHOLE_SETS, "min-l") or len(request.inputs) == 1:
        return remarks
    if not request.anchor:
        remarks.append("There is no anchor, so each input is measured against the others.")
    elif results.lines_without_anchor:
        lines = counted(results.lines_without_anchor, "line")
        remarks.append(f"The anchor lacks {lines}, where each input is measured against the others.")
    return remarks


def on_whole_sets(ranking: SetRanking, names: Sequence[str], line_count: int) -> str:
    """A description, with no test: these lines are the tuning set itself, and not a sample of it."""
    if len(names) == 1:
        return f"There is nothing to compare {names[0]} with."
    lines = _these(line_count, "line")
    sentences = []
    for by, label in (("bleu", "BLEU"), ("length", "length")):
        if ranking.is_all_tied(by):
            sentences.append(f"By {label}, no set is harder than another on {lines}.")
            continue
        hardest = [names[index] for index in ranking.at_end(by, "hardest")]
        easiest = [names[index] for index in ranking.at_end(by, "easiest")]
        verb = "is" if len(hardest) == 1 else "are"
        sentences.append(
            f"By {label}, {listed(hardest)} {verb} the hardest on {lines}, and {listed(easiest)} the easiest."
        )
    return " ".join(sentences)


def on_doubt(doubt: Doubt) -> str:
    if doubt.has_odd_length:
        return f"It has {counted(doubt.words, 'word')}, and the others about {doubt.usual_words:.0f}."
    return "It shares no word with the others."


def on_doubts(results: TuningSetResults) -> str:
    if len(results.request.inputs) == 1:
        return "With one input, there are no others to tell junk by."
    if doubted := sum(line.doubt is not None for line in results.chosen):
        return (
            f"{counted(doubted, 'chosen text is', 'chosen texts are')} very unlike the other inputs. "
            "Junk counts as hard, so read these before you tune."
        )
    return (
        "No chosen text stands out from the other inputs by its length or its words. "
        f"Lines with one input, or with under {FEWEST_WORDS_TO_DOUBT} words, are not checked."
    )


def on_reach(results: ReachabilityResults) -> str:
    figures = {reach.name: written(reach.bound.value, BOUND_DIGITS) for reach in results.references}
    segments = _these(len(results.lines), "segment")
    if len(figures) == 1:
        [(name, figure)] = figures.items()
        return f"On {segments}, the search reaches a mean BLEU+1 of {figure} against {name}."

    standings = results.standings.upside_down()
    verdicts = who_leads(standings, figures, BOUND_DIGITS, words=FURTHER_OUT_OF_REACH)
    if any(comparison.p is not None for _, _, comparison in standings.pairs()):
        return f"By the upper bound in mean BLEU+1: {verdicts}"
    furthest, next_furthest = standings.names[:2]
    if figures[furthest] == figures[next_furthest]:
        return verdicts
    return (
        f"On {segments}, {furthest} stays furthest out of reach, "
        f"with an upper bound of {figures[furthest]} in mean BLEU+1. {verdicts}"
    )


def reach_caveats(results: ReachabilityResults) -> list[str]:
    table = results.table
    request = results.request
    fit = (
        f"{table.name} has {counted(table.entries, 'entry', 'entries')}, "
        f"and knows {table.known_share:.0%} of the source’s words."
    )
    if table.known_share < LOWEST_FIT:
        fit += " That is so few that the figures say more about the table than about the references."
    return [fit, limits_in_words(request.translations, request.most_paraphrases, request.overlap)]


def on_operations(step_counts: Counter[str]) -> str:
    if not step_counts:
        return "No step improves on the seeds."
    most = max(step_counts.values())
    commonest = [name for name, count in step_counts.items() if count == most]
    of_all = f"{most:,} of {counted(step_counts.total(), 'step')}"
    if len(commonest) == 1:
        return f"In this search, the commonest operation is {commonest[0]}, with {of_all}."
    return f"In this search, the commonest operations are {listed(commonest)}, each with {of_all}."


def on_furthest(results: ReachabilityResults) -> str:
    if not results.furthest:
        return "The search reaches every reference in every segment."
    among = "the segments searched"
    if results.furthest_are_long:
        among = f"the segments with at least {FEWEST_WORDS_SHOWN} source words"
    return (
        f"These have the lowest upper bounds among {among}. "
        "Their references may be free, or have words that the table lacks. A title leads to the steps."
    )
