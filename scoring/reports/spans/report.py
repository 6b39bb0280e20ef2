"""Everything that the report on marked errors computes, for each campaign and imported set that has spans."""

from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

import numpy as np

from annotation.exchange.formats.tabular.error_table import is_source_issue
from annotation.rating.judgements import CampaignJudgement, JudgedText, campaign_judgements, marked_texts
from annotation.rating.protocols.marked_text import mildest_first
from scoring.reports.spans.agreement import SpanAgreements, agreements
from scoring.reports.spans.rates import SpanRates, rates_by_translation
from scoring.reports.spans.suggestions import SuggestionEffects, suggestion_effects
from scoring.reports.study import Study


@dataclass(frozen=True)
class SpanResults:
    judgement: str
    # Those that were marked, mildest first.
    severities: list[str]
    by_translation: dict[str, SpanRates]
    # Whether every translation was judged on the same segments, and equally often.
    is_even: bool
    # The named ones.
    raters: int
    agreements: SpanAgreements | None
    suggestions: SuggestionEffects | None


def _without_source_issues(judged: JudgedText) -> JudgedText:
    """They are no errors of the translation."""
    errors = [span for span in judged.spans or () if not is_source_issue(span.category)]
    return judged._replace(spans=errors)


def _is_even(judged_texts: list[JudgedText]) -> bool:
    by_translation = groupby(
        sorted(judged_texts, key=attrgetter("translation_id")), attrgetter("translation_id")
    )
    judged_places = {
        tuple(sorted((judged.segment_id, judged.last_position) for judged in own))
        for _, own in by_translation
    }
    return len(judged_places) == 1


def _analyse(study: Study, judged_texts: list[JudgedText], own: CampaignJudgement | None) -> SpanResults:
    units = np.array([study.unit_of[judged.segment_id] for judged in judged_texts], np.int64)
    marked = {span.severity for judged in judged_texts for span in judged.spans or ()}
    severities = mildest_first(marked, own.typology if own else None)
    has_suggestions = own is not None and bool(own.campaign.suggesting)
    return SpanResults(
        judgement=judged_texts[0].judgement,
        severities=severities,
        by_translation=rates_by_translation(judged_texts, units),
        is_even=_is_even(judged_texts),
        raters=len({judged.rater for judged in judged_texts} - {None}),
        agreements=agreements(judged_texts, units, severities),
        suggestions=suggestion_effects(own.campaign, judged_texts, units)
        if own and has_suggestions
        else None,
    )


def analyse_spans(study: Study) -> list[SpanResults]:
    own = {judgement.name: judgement for judgement in campaign_judgements(study.project)}
    # A text that has come since the study was read waits for the next report.
    known = (
        _without_source_issues(judged)
        for judged in marked_texts(study.project)
        if judged.segment_id in study.unit_of
    )
    return [
        _analyse(study, list(judged_texts), own.get(name))
        for name, judged_texts in groupby(known, attrgetter("judgement"))
    ]
