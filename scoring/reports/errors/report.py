"""The error report: what is wrong with each translation, by a reference and by what raters fixed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from annotation.common.phrasing import counted, listed
from annotation.common.sameness import is_same_translation
from annotation.jobs.running import JobRun
from annotation.projects.models import Kind
from scoring.arrays import Integers
from scoring.errors import addicter, hjerson
from scoring.errors.analysis import CLASSES, MOST_WORDS, Analysis
from scoring.reports.errors.tagging import analyser_for
from scoring.reports.figures_in_words import written
from scoring.reports.findings import Findings, Section, dot, number
from scoring.reports.preferences import preferences_of
from scoring.reports.questions import ERROR_CLASSES
from scoring.reports.ratings.quality import ranked_translations
from scoring.reports.ratings.scale import correlation
from scoring.reports.study import Study
from scoring.stats.resampling import Clusters
from scoring.stats.uncertainty import Estimate

POST_EDIT = "post-edit"
ANALYSERS = {"hjerson": "Hjerson", "addicter": "Addicter"}


class Case(NamedTuple):
    segment: int
    translation: int
    references: list[str]
    # For a post-edit, its row among the ratings, and its rater.
    rating: int = -1
    rater: str | None = None


@dataclass
class Counted:
    against: str
    cases: list[Case]
    # A row per case and a column per class.
    counts: Integers
    lengths: Integers
    description: str


def _columns(analyser: str) -> list[int]:
    return [at for at, name in enumerate(CLASSES) if name.startswith(analyser)]


def _label(column: int) -> str:
    return ERROR_CLASSES[CLASSES[column].partition("_")[2]]


def _references(study: Study) -> list[int]:
    """Those that were chosen, or else an ORT, or the best rated or the fullest human translation."""
    present = [each for each in study.translations if study.texts[each.pk]]
    if chosen := [each.pk for each in present if each.pk in preferences_of(study.project).references]:
        return chosen
    order = ranked_translations(study) if study.levels else []
    humans = [each for each in present if each.kind != Kind.MACHINE]
    humans.sort(
        key=lambda each: (each.kind != Kind.ORT, [*order, each.pk].index(each.pk), -len(study.texts[each.pk]))
    )
    return [each.pk for each in humans[:1]]


def _against_references(study: Study, keys: list[int]) -> Iterator[Case]:
    for key in study.names:
        if not any(key == each or is_same_translation(study.texts[key], study.texts[each]) for each in keys):
            for segment in study.texts[key]:
                if references := [
                    study.texts[each][segment] for each in keys if segment in study.texts[each]
                ]:
                    yield Case(segment, key, references)


def _against_post_edits(study: Study) -> Iterator[Case]:
    """An emptied text says nothing of what was wrong with it."""
    rows = study.ratings.of[["segment", "translation", "post_edit", "rater"]].itertuples(index=False)
    for rating, (segment, key, edited, rater) in enumerate(rows):
        if (text := edited if isinstance(edited, str) else study.texts[key][segment]).strip():
            yield Case(segment, key, [text], rating, rater)


def _words(analysis: Analysis) -> dict[str, str]:
    by_addicter = np.where(
        analysis.addicter.hypothesis, analysis.addicter.hypothesis, analysis.addicter.order
    )
    lacking = {
        "hjerson": (analysis.hjerson_reference, analysis.hjerson.reference == hjerson.MISSING),
        "addicter": (analysis.addicter_reference, analysis.addicter.reference == addicter.MISSING),
    }
    return {
        "tokens": " ".join(each.replace(" ", "\xa0") for each in analysis.hypothesis.words),
        "hjerson": " ".join([hjerson.LABELS[each] for each in analysis.hjerson.hypothesis.tolist()]),
        "addicter": " ".join([addicter.LABELS[each] for each in by_addicter.tolist()]),
        **{
            f"{name}_lacks": " ".join([own.words[at] for at in np.flatnonzero(mask)])
            for name, (own, mask) in lacking.items()
        },
    }


def _count(findings: Findings, study: Study, against: str, cases: list[Case]) -> Counted:
    texts = [
        text for each in cases for text in (study.texts[each.translation][each.segment], *each.references)
    ]
    analyser, kept, counts, lengths = analyser_for(study.project, texts), [], [], []

    # The raters of one text come one after another, and most of them have left it as it was.
    @lru_cache(64)
    def analysed(text: str, source: str, *references: str) -> tuple[Analysis, Any, Any]:
        analysis = analyser(text, references, source)
        return analysis, analysis.counts().sum(axis=1), analysis.lengths()

    for case in sorted(cases, key=lambda each: each[:2]):
        text = study.texts[case.translation][case.segment]
        sizes = [len(analyser.sentences[each]) for each in (text, *case.references)]
        if max(sizes) > MOST_WORDS or not any(sizes[1:]):
            continue
        analysis, own_counts, own_lengths = analysed(text, study.sources[case.segment], *case.references)
        kept.append(case)
        counts.append(own_counts)
        lengths.append(own_lengths)
        document, position = study.place(case.segment)
        about = {
            "document": document,
            "segment": position,
            "translation": study.names[case.translation],
            "against": against,
            "rater": case.rater,
        }
        own = dict(zip(CLASSES, counts[-1].tolist(), strict=True))
        findings.add(
            "errors", **about, words=sizes[0], reference_words=len(analysis.hjerson_reference), **own
        )
        if case.rater is None or counts[-1].any():
            findings.add("error-words", **about, **_words(analysis), _part=study.keys[case.segment])
    shape = len(kept), len(CLASSES)
    skipped = f" {counted(len(cases) - len(kept), 'text is', 'texts are')} too long to analyse." * (
        len(kept) < len(cases)
    )
    return Counted(
        against, kept, np.reshape(counts, shape), np.reshape(lengths, shape), analyser.description + skipped
    )


def _profile(findings: Findings, study: Study, section: Section, found: Counted) -> None:
    segments, keys = np.array([each[:2] for each in found.cases]).T
    clusters = Clusters.by(study.units[segments])
    rates: dict[int, list[Estimate]] = {}
    for key in (each for each in study.names if each in keys):
        sums = clusters.sums([*(found.counts.T * (keys == key)), *(found.lengths.T * (keys == key))])
        counts, lengths = np.split(clusters.weights @ sums, 2, axis=1)
        size, spread = int((keys == key).sum()), sums[:, -1]
        rates[key] = [
            clusters.estimate(each, size, "It has no words.", spread) for each in (100 * counts / lengths).T
        ]
        for name, rate in zip(CLASSES, rates[key], strict=True):
            about = {
                "translation": study.names[key],
                "against": found.against,
                "class": name,
            }
            findings.add("error-profiles", rate, rate=rate.value, **about)
    own = _columns("hjerson")
    totals = {key: sum(each[at].value or 0 for at in own) for key, each in rates.items()}
    order = sorted(totals, key=totals.__getitem__)
    commonest = max(own, key=lambda at: rates[order[-1]][at].value or 0)
    start = (
        "Raters fixed the most in" if found.against == POST_EDIT else f"The furthest from {found.against} is"
    )
    section.sentence = (
        f"{start} {study.names[order[-1]]}: {written(totals[order[-1]], 1)} errors in 100 words, of which "
        f"{written(rates[order[-1]][commonest].value, 1)} are “{_label(commonest).lower()}”."
        + f" {study.names[order[0]]} has the fewest, {written(totals[order[0]], 1)}."
        * (len(order) > 1)
        if totals[order[-1]]
        else "No translation differs in any word."
    )
    panels = [
        {
            "title": _label(at),
            "dots": [dot(study.names[key], rates[key][at], study.colour(key)) for key in order],
        }
        for at in own
    ]
    section.figure("dots", "Hjerson’s classes, by translation", panels, axis="In 100 words", zero=True)
    for name, title in ANALYSERS.items():
        rows = [[study.names[key], *(number(rates[key][at], 1) for at in _columns(name))] for key in order]
        header = ["Translation", *map(_label, _columns(name))]
        section.display(f"Errors in 100 words, by {title}", header, rows, folded=name != "hjerson")
    section.note = found.description


def _relate(findings: Findings, study: Study, section: Section, found: Counted) -> None:
    """Each rating stands with its own post-edit's errors, or with those of its text against the reference."""
    ratings, rates = study.ratings, np.full((len(study.ratings.of), len(CLASSES)), np.nan)
    own = found.counts / np.where(found.lengths, found.lengths, np.nan)
    if found.against == POST_EDIT:
        rates[[each.rating for each in found.cases]] = own
    else:
        places = {each[:2]: at for at, each in enumerate(found.cases)}
        own_rows = np.array(
            [
                places.get(each, -1)
                for each in zip(ratings.of["segment"], ratings.of["translation"], strict=True)
            ]
        )
        rates[own_rows >= 0] = own[own_rows[own_rows >= 0]]
    matrix = [
        [correlation(rate, scores, ratings.clusters) for scores in ratings.scores.T] for rate in rates.T
    ]
    labels = [each.label for each in study.project.rubric.categories]
    for name, row in zip(CLASSES, matrix, strict=True):
        for category, each in zip(study.categories, row, strict=True):
            about = {
                "against": found.against,
                "class": name,
                "category": category,
            }
            findings.add("error-correlations", each, **about)
    by = "the rater’s own post-edit" if found.against == POST_EDIT else found.against
    shown = _columns("hjerson")
    links = [(value, at) for at in shown if (value := matrix[at][study.overall].value) is not None]
    if links and not section.sentence:
        section.sentence = (
            f"Against {by}, the class that goes most with a low {labels[study.overall]} score is "
            f"“{_label(min(links)[1]).lower()}” (r = {written(min(links)[0], 2)})."
        )
    if links:
        values = [[each.value for each in matrix[at]] for at in shown]
        panel = {"title": "", "labels": list(map(_label, shown)), "columns": labels, "values": values}
        section.figure("heat", f"Pearson r of Hjerson’s error rates against {by} with each category", [panel])
    rows = [
        [
            f"{ANALYSERS[name.partition('_')[0]]}: {_label(at).lower()}",
            *(number(each, 2) for each in matrix[at]),
        ]
        for at, name in enumerate(CLASSES)
    ]
    section.display(f"Every class, against {by}", ["Class", *labels], rows, folded=True)


def error_report(run: JobRun, study: Study) -> Findings:
    findings, keys, results = Findings(), _references(study), []
    kinds = [
        (
            "reference",
            "Against a reference",
            "+".join(study.names[each] for each in keys),
            list(_against_references(study, keys)),
        ),
        ("fixed", "What raters fixed", POST_EDIT, list(_against_post_edits(study))),
    ]
    for done, (key, title, against, cases) in enumerate(kinds if any(each[3] for each in kinds) else []):
        run.report(done / 2.5, title)
        section = findings.section(f"errors-{key}", title, "errors", "error-profiles", "error-words")
        if cases and (found := _count(findings, study, against, cases)).cases:
            _profile(findings, study, section, found)
            results.append(found)
        else:
            section.sentence = (
                "No ratings have been submitted yet."
                if done
                else "There is no reference with a translation to compare."
            )
    if results and keys and results[0].against != POST_EDIT:
        scope = (
            "the documents that have been judged"
            if study.has_judgements
            else f"the first {len(study.sources):,} segments"
        )
        findings.sections[0].note += (
            f" This covers {scope}. A difference from {listed(study.names[each] for each in keys)} counts "
            "as an "
            "error even where it is a good alternative."
        )
    if results and np.isfinite(study.ratings.scores).any():
        section = findings.section("errors-categories", "Errors and the rubric", "error-correlations")
        for found in reversed(results):
            _relate(findings, study, section, found)
        section.sentence = (
            section.sentence or "The scores or the errors are all the same, so they have no correlation."
        )
    return findings
