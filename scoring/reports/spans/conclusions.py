"""What the results on marked errors allow one to say."""

from collections import Counter

from annotation.common.phrasing import counted, listed
from scoring.reports.figures_in_words import with_interval, written
from scoring.reports.spans.rates import ALL_ERRORS, ErrorKind
from scoring.reports.spans.report import SpanResults
from scoring.reports.spans.suggestions import Effect, SuggestionEffects
from scoring.stats.comparison import Verdict
from scoring.stats.levels import FEWEST_DOCUMENTS


def all_errors(results: SpanResults) -> Counter[ErrorKind]:
    return sum((rates.errors for rates in results.by_translation.values()), Counter[ErrorKind]())


def on_rates(results: SpanResults) -> str:
    """It counts, and gives no verdict: these rates do not allow for who marked what."""
    errors = all_errors(results)
    judgements = counted(sum(rates.judgements for rates in results.by_translation.values()), "judgement")
    who = "One rater" if results.raters == 1 else "Raters"
    if not errors[ALL_ERRORS]:
        return f"{who} marked no errors in {judgements}."
    words = sum(rates.words for rates in results.by_translation.values())
    by_severity = listed(
        f"{errors[ErrorKind(severity=name)]:,} {name}" for name in reversed(results.severities)
    )
    sentence = f"{who} marked {counted(errors[ALL_ERRORS], 'error')} in {judgements}: {by_severity}."
    if words:
        sentence += f" That is {written(1000 * errors[ALL_ERRORS] / words, 1)} in 1,000 source words."
    return sentence


def caveat_on_rates(results: SpanResults) -> str:
    uneven = "" if results.is_even else "The translations were not all judged on the same segments. "
    return f"{uneven}These are plain rates, which do not allow for who marked what. Ranking has the verdicts."


def on_categories(results: SpanResults) -> str:
    errors = all_errors(results)
    main = {kind.category: count for kind, count in errors.items() if kind.is_main_category}
    most = max(main.values())
    commonest = [category for category, count in main.items() if count == most]
    each = " each" if len(commonest) > 1 else ""
    total = counted(errors[ALL_ERRORS], "error")
    return f"Most often marked: {listed(commonest)}, with {most:,} of the {total}{each}."


def on_agreement(results: SpanResults) -> str:
    agreements = results.agreements
    if agreements is None:
        return "No text was marked by two raters, so their agreement is unknown."
    texts = counted(agreements.texts, "text")
    figures = agreements.on_place
    if figures.f1.value is None:
        return f"In the {texts} that several raters had, no one marked a word."
    return (
        f"In the {texts} that several raters had, a character that one marks is marked by another "
        f"{figures.f1.value:.0%} of the time: an F1 of {with_interval(figures.f1, 2)}. "
        f"Corrected for chance, α is {with_interval(figures.alpha, 2)}."
    )


def _on_effect(effect: Effect, what: str, more: str, less: str, undecided: str) -> str:
    comparison = effect.comparison
    if comparison.verdict == Verdict.UNLINKED:
        return ""
    with_them = written(effect.with_suggestions.value, 0)
    figures = f"{with_them} with suggestions and {written(effect.without.value, 0)} without"
    verdicts = {Verdict.BETTER: more, Verdict.WORSE: less, Verdict.UNDECIDED: undecided}
    if comparison.has_too_few_documents:
        return f"{what}: {figures}."
    return f"{what}: {figures}, so {verdicts[comparison.verdict]}."


def on_suggestions(effects: SuggestionEffects) -> str:
    if not effects.assignments_with or not effects.assignments_without:
        lacking = "without" if effects.assignments_with else "with"
        return f"No assignment {lacking} suggestions has been submitted, so their effect is unknown."
    sentences = [
        _on_effect(
            effects.suggested_marked,
            "Marked, of 100 errors that are suggested",
            "suggestions sway them",
            "suggestions put them off",
            "it is undecided whether suggestions sway them",
        ),
        _on_effect(
            effects.other_errors,
            "Other errors marked in 1,000 words",
            "they find more of their own",
            "they find fewer of their own",
            "any difference is undecided",
        ),
        _on_effect(
            effects.seconds_per_100_words,
            "Seconds for 100 words",
            "suggestions cost time",
            "suggestions save time",
            "it is undecided whether they save time",
        ),
    ]
    if effects.other_errors.comparison.has_too_few_documents:
        sentences.append(f"A verdict needs at least {FEWEST_DOCUMENTS} documents each way.")
    return " ".join(filter(None, sentences))
