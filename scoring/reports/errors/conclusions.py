"""What the error report's results support saying."""

from annotation.common.phrasing import counted, listed
from scoring.errors.analysis import HJERSON_CLASSES, MOST_WORDS
from scoring.reports.errors.profiles import ErrorProfiles
from scoring.reports.errors.report import ErrorResults, ErrorsAgainst
from scoring.reports.errors.rubric_links import RubricLinks
from scoring.reports.figures_in_words import written
from scoring.reports.leaders import Comparatives, lead_in, who_leads
from scoring.reports.questions import ERROR_CLASSES
from scoring.reports.unshared import lead_among_comparable
from scoring.stats.comparison import Verdict
from scoring.stats.levels import FEWEST_DOCUMENTS

RATE_DIGITS = 1
R_DIGITS = 2
CLOSER = Comparatives("closer", "further away")
LESS_CORRECTED = Comparatives("corrected less", "corrected more")
NO_POST_EDITS = "No text has been post-edited."


def class_label(name: str) -> str:
    """From a name such as hjerson_lexical."""
    return ERROR_CLASSES[name.partition("_")[2]]


def standard_in_words(errors: ErrorsAgainst) -> str:
    return listed(errors.references) or "raters’ own post-edits"


def _comparison_in_words(errors: ErrorsAgainst, profiles: ErrorProfiles) -> list[str]:
    standard = standard_in_words(errors)
    standings = profiles.standings
    totals = {name: written(own.total.value, RATE_DIGITS) for name, own in profiles.by_translation.items()}
    if len(totals) == 1:
        [(name, total)] = totals.items()
        return [f"In these texts, {name} has {total} errors in 100 words against {standard}."]

    figures = totals if profiles.have_same_texts else {}
    words = CLOSER if errors.references else LESS_CORRECTED
    cause = "they share no segment" if errors.references else "no rater had both on the same segment"
    lead = lead_among_comparable(
        standings,
        cause,
        lambda comparable: who_leads(comparable, figures, RATE_DIGITS, profiles.only_rater, words),
    )
    sentences = [f"By errors in 100 words against {standard}: {lead}"]
    last = lead_in(standings.upside_down())
    if len(totals) > 2 and last.is_clear:
        start = f"The furthest from {standard} is" if errors.references else "The most was fixed in"
        figure = f" ({figures[last.first]})" if figures else ""
        sentences.append(f"{start} {last.first}{figure}.")
    return sentences


def on_errors(errors: ErrorsAgainst) -> str:
    if errors.is_untouched:
        return NO_POST_EDITS
    profiles = errors.profiles
    if profiles is None:
        return "None of these texts could be analysed."
    counts = {
        name: sum(profile.counts[name] for profile in profiles.by_translation.values())
        for name in HJERSON_CLASSES
    }
    if not any(counts.values()):
        return f"Capitals and spacing aside, none of these texts differs from {standard_in_words(errors)}."
    sentences = _comparison_in_words(errors, profiles)
    commonest = [name for name, count in counts.items() if count == max(counts.values())]
    if len(commonest) == 1:
        [name] = commonest
        sentences.append(
            f"The commonest class in these texts is “{class_label(name).lower()}”, "
            f"with {counts[name]:,} of {counted(sum(counts.values()), 'error')}."
        )
    return " ".join(sentences)


def caveats(errors: ErrorsAgainst, segments_in_project: int) -> list[str]:
    segments = len({case.segment for case in errors.counted.cases})
    remarks = []
    if 0 < segments < segments_in_project:
        remarks.append(f"This covers {segments:,} of the project’s {segments_in_project:,} segments.")
    if errors.copies:
        remarks.append(f"Left out for being the same as a reference: {listed(errors.copies)}.")
    if errors.counted.too_long:
        texts = counted(errors.counted.too_long, "text is", "texts are")
        remarks.append(f"{texts} left out, for having more than {MOST_WORDS:,} words on either side.")
    if errors.profiles and not errors.profiles.have_same_texts:
        shared = "segments" if errors.references else "segments and raters"
        remarks.append(
            f"The translations do not all have the same {shared}, so their rates cannot be set side by side. "
            f"The verdicts go by the {shared} that both of a pair have."
        )
    return remarks


def _links_in_words(standard: str, links: RubricLinks, overall: str) -> list[str]:
    verdicts = links.with_overall
    if all(r.difference is None for r in verdicts.values()):
        return [
            f"Against {standard}, the errors or the {overall} scores are too few or too alike to correlate."
        ]
    if all(r.p is None for r in verdicts.values()):
        return [f"Against {standard}, there are too few documents to say. It takes {FEWEST_DOCUMENTS}."]
    sentences = []
    for verdict, direction in ((Verdict.WORSE, "lower"), (Verdict.BETTER, "higher")):
        classes = [
            f"“{class_label(name).lower()}” (r = {written(r.difference, R_DIGITS)})"
            for name, r in verdicts.items()
            if r.verdict == verdict
        ]
        if classes:
            sentences.append(
                f"Against {standard}, a {direction} {overall} score goes with more of {listed(classes)}."
            )
    return sentences or [f"Against {standard}, no class is shown to go with the {overall} score."]


def on_rubric(results: ErrorResults) -> str:
    sentences = []
    is_tested = False
    for errors in (results.against_post_edits, results.against_references):
        if errors and errors.is_untouched:
            sentences.append(NO_POST_EDITS)
        elif errors and errors.links:
            sentences += _links_in_words(
                standard_in_words(errors), errors.links, results.rubric.overall.label
            )
            is_tested |= any(r.p is not None for r in errors.links.with_overall.values())
    if is_tested and results.only_rater:
        sentences.append(f"This is the finding of one rater, {results.only_rater}.")
    return " ".join(sentences)
