"""What the report on the judge supports saying."""

from collections import Counter
from collections.abc import Sequence

from annotation.common.phrasing import counted, listed
from scoring.judge.answers import Outcome, missing_in_words
from scoring.reports.figures_in_words import with_interval, written
from scoring.reports.judge.report import AgainstPeople, JudgeAnswers
from scoring.reports.leaders import MOST_NAMED, one_against_another
from scoring.reports.questions import STATISTICS
from scoring.reports.references.conclusions import DIGITS, as_a_finding, by_agreement
from scoring.reports.references.human import HumanSide
from scoring.reports.references.trial import Scoring
from scoring.stats.comparison import Verdict
from scoring.stats.levels import FEWEST_DOCUMENTS
from scoring.stats.rater_noise import FEWEST_REPEATED


def reference_label(scoring: Scoring) -> str:
    return scoring.reference_names or "no reference"


def on_answers(all_answers: Sequence[JudgeAnswers]) -> str:
    outcomes = sum((answers.outcomes for answers in all_answers), Counter[Outcome]())
    scored = f"{outcomes[Outcome.ANSWERED]:,} of {counted(outcomes.total(), 'answer')} gave a score."
    missing = missing_in_words(outcomes)
    return f"{scored} The others are missing, and count in no figure: {missing}." if missing else scored


def on_one_rater(results: AgainstPeople, human: HumanSide) -> str:
    lead = results.lead
    name = lead.answers.judge.name
    agreement = (
        f"{name} has {STATISTICS[human.headline]} {with_interval(lead.agreement)} with {human.label}, "
        f"on {counted(lead.agreement.n, 'text')}."
    )
    against = lead.against_one_rater
    if against is None:
        return (
            f"{agreement} To compare it with one rater, it takes {FEWEST_REPEATED} texts that the judge and "
            "at least two people have scored."
        )
    figures = (
        f"With the mean of a text’s other raters, it has τ {written(against.judge.value)} "
        f"and one rater has {written(against.rater.value)}."
    )
    return f"{agreement} {figures} {one_against_another(name, 'one rater', against.comparison, DIGITS)}"


def on_references(results: AgainstPeople, human: HumanSide, ort_names: Sequence[str]) -> str:
    label = results.lead.answers.judge.label
    pairs = [pair for pair in results.reference_pairs if pair.first.metric == label]
    with_ort = [pair for pair in pairs if pair.first.reference_names in ort_names]
    needed = "Run it on the same texts with the ORT and without, to see whether an ORT helps it."
    if not ort_names:
        needed = "No translation here is marked as an ORT, so whether one helps cannot be said."
    if not pairs:
        return f"{label} has no two choices of reference to compare. {needed}"
    spoken_of = (with_ort or [pair for pair in pairs if not pair.second.references] or pairs)[:MOST_NAMED]
    sentences = [by_agreement(human)]
    for pair in spoken_of:
        first = f"{label} with {reference_label(pair.first)}"
        sentences.append(
            one_against_another(
                first, f"{label} with {reference_label(pair.second)}", pair.comparison, DIGITS
            )
        )
    finding = as_a_finding(sentences, human, [pair.comparison for pair in spoken_of])
    return finding if with_ort else f"{finding} {needed}"


def on_failures(results: AgainstPeople) -> str:
    name = results.lead.answers.judge.name
    leanings = results.failures.leanings
    if all(leaning.p is None for leaning in leanings.values()):
        return f"It takes {FEWEST_DOCUMENTS} documents to say whether {name} favours a translation."
    clauses = []
    for verdict, word in ((Verdict.BETTER, "higher"), (Verdict.WORSE, "lower")):
        names = [translation for translation, leaning in leanings.items() if leaning.verdict == verdict]
        if names:
            clauses.append(f"{listed(names, MOST_NAMED)} {word}")
    if not clauses:
        return f"{name} is not shown to favour any translation."
    return f"Beside texts that people score alike, {name} puts {', and '.join(clauses)}."
