"""Tables of the wordings that texts have had, and of the ratings that went with them."""

from collections.abc import Iterator

from annotation.exchange.tables.registry import Row, Selection, Table
from annotation.projects.models import Correction
from annotation.rating.models import OutdatedRating


def corrections(selection: Selection) -> Iterator[Row]:
    yield ["document", "segment", "translation", "old", "new", "rate_again", "corrected_by", "time"]
    stored = Correction.objects.filter(segment__document__project=selection.project)
    rows = stored.values_list(
        "segment__document__name",
        "segment__position",
        "translation__name",
        "old",
        "new",
        "rate_again",
        "actor",
        "at",
    )
    for *text, rate_again, actor, at in rows.iterator():
        yield [*text, int(rate_again), actor, at.isoformat(timespec="seconds")]


def outdated_ratings(selection: Selection) -> Iterator[Row]:
    categories = selection.project.rubric.keys
    yield ["document", "segment", "translation", "rater", *categories, "source", "text", "post_edit", "time"]
    stored = OutdatedRating.objects.filter(column__translation__project=selection.project).order_by("id")
    rows = stored.values_list(
        "column__assignment__document__name",
        "position",
        "column__translation__name",
        "column__assignment__member__pseudonym",
        "scores",
        "source",
        "text",
        "post_edit",
        "outdated_at",
    )
    for *whose, scores, source, text, post_edit, at in rows.iterator():
        edited = text if post_edit is None else post_edit
        yield [*whose, *map(scores.get, categories), source, text, edited, at.isoformat(timespec="seconds")]


CORRECTIONS = Table(
    "corrections",
    "Every correction of a source or text: old and new wording, who and when. For coordinators only.",
    corrections,
    is_rare=True,
    has_names=True,
)
OUTDATED_RATINGS = Table(
    "outdated-ratings",
    "Ratings that do not count, since their text was corrected and had to be rated again.",
    outdated_ratings,
    is_rare=True,
)
