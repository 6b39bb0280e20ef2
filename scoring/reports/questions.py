"""What can be asked about a metric, in names that pages know without loading the numeric libraries."""

from typing import Annotated, Literal

from pydantic import Field

from annotation.common.api_bodies import Body, Name
from annotation.rating.scope import ExpertiseName

METRIC_LABELS = {"bleu": "BLEU", "chrf": "chrF", "chrf++": "chrF++", "ter": "TER"}
STATISTICS = {
    "kendall_b": "Kendall τ",
    "pearson": "Pearson r",
    "spearman": "Spearman ρ",
    "kendall_b_by_segment": "Kendall τ by segment",
    "acc_eq_by_segment": "Accuracy with ties, by segment",
    "wmt12_tau": "WMT12 τ",
    "system_pearson": "System Pearson r",
    "system_spearman": "System Spearman ρ",
    "system_pairwise_accuracy": "System pairwise accuracy",
    "system_soft_pairwise_accuracy": "System soft pairwise accuracy",
}
COMBINES = {
    "native": "The metric’s own rule",
    "mean": "Mean of the single scores",
    "best": "Best of the single scores",
}

ERROR_CLASSES = {
    "missing": "Missing",
    "extra": "Extra",
    "untranslated": "Untranslated",
    "lexical": "Wrong word",
    "tag": "Part of speech",
    "inflection": "Inflection",
    "order": "Order",
    "short_order": "Near order",
    "long_order": "Far order",
    "punctuation": "Punctuation",
}


def group_name(expertise: str) -> str:
    """What the post-edits by raters of one expertise are called as a reference."""
    return "post-edits by " + {"layman": "laymen", "": "other raters"}.get(expertise, f"{expertise}s")


class Question(Body):
    metric: Annotated[Name, Field(description=", ".join(METRIC_LABELS))]
    references: Annotated[
        list[Name],
        Field(
            min_length=1, max_length=50, description="Translations, or “post-edits by students” and the like."
        ),
    ]
    combine: Literal["native", "mean", "best"] = "native"
    judgement: Annotated[
        Name, Field(description="A category of the rubric, or a set of imported judgements.")
    ]
    standardised: bool = False
    expertise: ExpertiseName | None = None
    statistic: Annotated[Name, Field(description=", ".join(STATISTICS))] = "kendall_b"
    other_metric: Annotated[Name | None, Field(description="To compare with.")] = None
    other_references: Annotated[list[Name], Field(max_length=50, description="To compare with.")] = []
