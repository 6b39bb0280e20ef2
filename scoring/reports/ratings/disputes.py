"""The texts on whose overall score raters differ most."""

from dataclasses import dataclass

from annotation.rating.models import Comment
from scoring.reports.study import Study

MOST_LISTED = 100


@dataclass(frozen=True)
class DisputedText:
    document: str
    segment: int
    translation: str
    source: str
    text: str
    standard_deviation: float
    # Lowest first.
    scores: list[float]
    # Each after its rater's pseudonym.
    comments: list[str]


def disputed_texts(study: Study) -> list[DisputedText]:
    scored = study.ratings.of.assign(score=study.ratings.scores[:, study.overall]).dropna(subset="score")
    by_text = scored.groupby(["segment", "translation"])
    deviations = by_text["score"].std().dropna().sort_values(ascending=False, kind="stable")[:MOST_LISTED]
    stored = Comment.objects.filter(assignment__document__project=study.project).exclude(text="")
    comments = {
        (assignment, position): text
        for assignment, position, text in stored.values_list("assignment", "position", "text").iterator()
    }
    disputed = []
    for segment, translation, deviation in deviations[deviations > 0].reset_index().itertuples(index=False):
        ratings = by_text.get_group((segment, translation)).sort_values("score")
        document, position = study.place(segment)
        said = [
            f"{rater}: {comments[assignment, position]}"
            for rater, assignment in zip(ratings["rater"], ratings["assignment"], strict=True)
            if (assignment, position) in comments
        ]
        disputed.append(
            DisputedText(
                document=document,
                segment=position,
                translation=study.names[translation],
                source=study.sources[segment],
                text=study.texts[translation][segment],
                standard_deviation=deviation,
                scores=ratings["score"].tolist(),
                comments=said,
            )
        )
    return disputed
