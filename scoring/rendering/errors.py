"""The error report as sections and tables."""

from scoring.errors.analysis import ADDICTER_CLASSES, CLASSES, HJERSON_CLASSES
from scoring.rendering.ratings.labels import category_labels
from scoring.rendering.sections import Findings, Section, dot, number
from scoring.rendering.verdicts import show_pairs
from scoring.reports.errors import conclusions
from scoring.reports.errors.conclusions import R_DIGITS, RATE_DIGITS, class_label
from scoring.reports.errors.profiles import ErrorProfiles
from scoring.reports.errors.report import ErrorResults, ErrorsAgainst
from scoring.reports.errors.rubric_links import RubricLinks

DOWNLOADS = ("errors", "error-profiles", "error-pairs", "error-words")


def _add_text_rows(findings: Findings, results: ErrorResults, errors: ErrorsAgainst) -> None:
    against = errors.name
    for case, text in zip(errors.counted.cases, errors.counted.texts, strict=True):
        place = results.places[case.segment]
        which = {
            "document": place.document,
            "segment": place.position,
            "last_segment": place.last_position,
            "translation": results.names[case.translation],
            "against": against,
            "rater": case.rater,
        }
        counts = dict(zip(CLASSES, text.counts, strict=True))
        findings.add("errors", **which, words=text.words, reference_words=text.reference_words, **counts)
        if case.rater is None or any(text.counts):
            findings.add("error-words", **which, **text.classed_words._asdict(), _part=place.id)


def _add_profile_rows(findings: Findings, against: str, profiles: ErrorProfiles) -> None:
    for translation, profile in profiles.by_translation.items():
        for name, rate in profile.rates.items():
            which = {"translation": translation, "against": against, "class": name}
            findings.add("error-profiles", rate, rate=rate.value, **which)


def _show_profiles(section: Section, profiles: ErrorProfiles, colours: dict[str, int]) -> None:
    by_translation = profiles.by_translation.items()
    panels = []
    for name in HJERSON_CLASSES:
        dots = [
            dot(translation, own.rates[name], colours[translation]) for translation, own in by_translation
        ]
        panels.append({"title": class_label(name), "dots": dots})
    section.figure("dots", "Hjerson’s classes, by translation", panels, axis="In 100 words", zero=True)

    hjerson_rows = []
    addicter_rows = []
    for translation, profile in by_translation:
        cells = {name: number(rate, RATE_DIGITS) for name, rate in profile.rates.items()}
        total = number(profile.total, RATE_DIGITS)
        hjerson_rows.append(
            [translation, total, *map(cells.get, HJERSON_CLASSES), number(profile.total.n, 0)]
        )
        addicter_rows.append([translation, *map(cells.get, ADDICTER_CLASSES)])
    header = ["Translation", "All", *map(class_label, HJERSON_CLASSES), "Texts"]
    section.display("Errors in 100 words, by Hjerson", header, hjerson_rows)
    header = ["Translation", *map(class_label, ADDICTER_CLASSES)]
    section.display("Errors in 100 words, by Addicter", header, addicter_rows, folded=True)


def _show_errors(findings: Findings, section: Section, results: ErrorResults, errors: ErrorsAgainst) -> None:
    section.sentence = conclusions.on_errors(errors)
    section.lacks = conclusions.caveats(errors, results.segments_in_project)
    if errors.profiles is None:
        return
    section.note = errors.counted.tagger_description
    if errors.references:
        section.note += (
            " A difference from the reference counts as an error even where it is a good alternative."
        )
    _add_text_rows(findings, results, errors)
    _add_profile_rows(findings, errors.name, errors.profiles)
    _show_profiles(section, errors.profiles, results.colours)
    show_pairs(
        findings,
        section,
        "error-pairs",
        errors.profiles.standings,
        digits=RATE_DIGITS,
        ahead="has fewer",
        lower_is_ahead=True,
        against=errors.name,
    )


def _add_link_rows(findings: Findings, against: str, links: RubricLinks) -> None:
    for name, by_category in links.correlations.items():
        for category, r in by_category.items():
            which = {"against": against, "class": name, "category": category}
            findings.add("error-correlations", r, **which)


def _show_links(section: Section, standard: str, links: RubricLinks, categories: list[str]) -> None:
    values = [[r.value for r in links.correlations[name].values()] for name in HJERSON_CLASSES]
    if any(value is not None for row in values for value in row):
        labels = list(map(class_label, HJERSON_CLASSES))
        panel = {"title": "", "labels": labels, "columns": categories, "values": values}
        section.figure(
            "heat", f"Pearson r of Hjerson’s error rates against {standard} with each category", [panel]
        )
    rows = []
    for name, by_category in links.correlations.items():
        analyser = "Hjerson" if name in HJERSON_CLASSES else "Addicter"
        cells = [number(r, R_DIGITS) for r in by_category.values()]
        rows.append([f"{analyser}: {class_label(name).lower()}", *cells])
    section.display(f"Every class, against {standard}", ["Class", *categories], rows, folded=True)


def _show_rubric(findings: Findings, results: ErrorResults) -> None:
    sentence = conclusions.on_rubric(results)
    if not sentence:
        return
    section = findings.section("errors-categories", "Errors and the rubric", "error-correlations")
    section.sentence = sentence
    categories = list(category_labels(results.rubric).values())
    for errors in (results.against_post_edits, results.against_references):
        if errors and errors.links:
            _add_link_rows(findings, errors.name, errors.links)
            _show_links(section, conclusions.standard_in_words(errors), errors.links, categories)


def render_errors(results: ErrorResults) -> Findings:
    findings = Findings()
    if not results.against_references and not results.against_post_edits:
        return findings

    section = findings.section("errors-reference", "Against a reference", *DOWNLOADS)
    if results.against_references:
        _show_errors(findings, section, results, results.against_references)
    else:
        section.sentence = "There is no reference with a different translation to compare."

    section = findings.section("errors-fixed", "What raters fixed", *DOWNLOADS)
    if results.against_post_edits:
        _show_errors(findings, section, results, results.against_post_edits)
    else:
        section.sentence = "This project’s raters have submitted no text to compare."
    _show_rubric(findings, results)
    return findings
