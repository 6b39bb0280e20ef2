"""The table of what each campaign wants and has."""

from collections.abc import Iterator

from annotation.exchange.tables.registry import Row, Selection, Table
from annotation.rating.campaigns.coverage import Survey
from annotation.rating.campaigns.summaries import summarise


def coverage(selection: Selection) -> Iterator[Row]:
    yield [
        "campaign",
        "document",
        "translation",
        "wanted",
        "counted",
        "open",
        "short",
        "first_segment",
        "last_segment",
    ]
    campaigns = list(selection.project.campaigns.all())
    if not campaigns:
        return
    survey = Survey(selection.project)
    for campaign in campaigns:
        summary = summarise(campaign, survey)
        for covered in summary.coverage.passages:
            document = survey.documents.names[covered.document]
            for translation, places in covered.places.items():
                yield [
                    campaign.name,
                    document,
                    summary.translations[translation],
                    places.wanted,
                    places.counted,
                    places.open,
                    places.short,
                    covered.passage[0],
                    covered.passage[-1],
                ]


COVERAGE = Table(
    "coverage",
    "The ratings that are wanted, counted and open, a row per campaign, passage and translation.",
    coverage,
)
