"""The categories that a project rates, and their scale."""

import re
from dataclasses import dataclass
from typing import Self, TypedDict

from annotation.common.cleaning import clean_name
from annotation.common.errors import Refused
from annotation.common.phrasing import quoted

MOST_CATEGORIES = 12
LONGEST_LABEL = 40
# Each category is a column of the ratings tables, beside these.
RESERVED_KEYS = frozenset(
    {"document", "segment", "translation", "rater", "expertise", "source", "text", "post_edit", "comment"}
    | {"column", "status", "minutes", "active_minutes", "first_segment", "last_segment", "assignment"}
    | {"corrected_source", "corrected_text", "source_parts", "text_parts"}
)


class CategoryJson(TypedDict):
    key: str
    label: str
    meaning: str


class RubricJson(TypedDict):
    categories: list[CategoryJson]
    lowest: int
    highest: int


@dataclass(frozen=True)
class Category:
    key: str
    label: str
    meaning: str


@dataclass(frozen=True)
class Rubric:
    categories: tuple[Category, ...]
    lowest: int = 0
    highest: int = 6

    @classmethod
    def from_json(cls, stored: RubricJson) -> Self:
        categories = tuple(Category(**category) for category in stored["categories"])
        return cls(categories, stored["lowest"], stored["highest"])

    def to_json(self) -> RubricJson:
        categories: list[CategoryJson] = [
            {"key": category.key, "label": category.label, "meaning": category.meaning}
            for category in self.categories
        ]
        return {"categories": categories, "lowest": self.lowest, "highest": self.highest}

    @classmethod
    def from_lines(cls, lines: str, lowest: int = 0, highest: int = 6) -> Self:
        """Reads one category per line, as `Name: what it means`."""
        categories: dict[str, Category] = {}
        for line in filter(str.strip, lines.splitlines()):
            label, _, meaning = line.partition(":")
            label = clean_name(label)
            # Spaces and ASCII punctuation become underscores.
            key = re.sub(r"[\s!-/:-@\[-`{-~]+", "_", label.casefold()).strip("_")
            if not key or len(label) > LONGEST_LABEL:
                raise Refused(f"Start {quoted(line)} with a short name and a colon.")
            if key in RESERVED_KEYS:
                raise Refused(f"The ratings tables already have a column {quoted(key)}. Rename the category.")
            if key in categories:
                raise Refused(f"The category {quoted(label)} is there twice.")
            categories[key] = Category(key, label, meaning.strip())
        if not 1 <= len(categories) <= MOST_CATEGORIES:
            raise Refused(f"A rubric has 1 to {MOST_CATEGORIES} categories.")
        if not 0 <= lowest < highest <= 100:
            raise Refused("The best score must be above the worst, and both between 0 and 100.")
        return cls(tuple(categories.values()), lowest, highest)

    def to_lines(self) -> str:
        return "\n".join(f"{category.label}: {category.meaning}".rstrip(": ") for category in self.categories)

    @property
    def keys(self) -> list[str]:
        return [category.key for category in self.categories]

    @property
    def overall(self) -> Category:
        """The category that sums the others up: the one called so, or else the last."""
        return next(
            (category for category in self.categories if category.key == "overall"), self.categories[-1]
        )

    def measures_like(self, other: Self) -> bool:
        """Whether scores given under one rubric are valid under the other."""
        return (set(self.keys), self.lowest, self.highest) == (set(other.keys), other.lowest, other.highest)

    def clean_score(self, score: object) -> float:
        if isinstance(score, bool) or not isinstance(score, (int, float)):
            raise Refused("A score must be a number.")
        if not self.lowest <= score <= self.highest:
            raise Refused(f"The score {score:.15g} is not between {self.lowest} and {self.highest}.")
        # As round(score, 2), which goes through decimal digits and takes five times as long.
        rounded = round(100 * score) / 100
        if abs(score - rounded) > 1e-9:
            raise Refused(f"The score {score} has more than two decimals.")
        return rounded


DEFAULT_RUBRIC = Rubric.from_lines("""
Spelling: Spelling, punctuation, capitals and typography follow the rules of the language.
Terminology: Terms and names are the ones used in the field, and stay the same throughout.
Grammar: Word forms, agreement, word order and sentence structure are correct.
Meaning: Everything in the source is there, with nothing added or distorted.
Style: It reads naturally, in a register that suits the kind of text.
Pragmatics: It works for its readers: tone, implications, units and cultural references come across.
Overall: Your judgement of the whole. It need not be the average of the others.
""")

DEFAULT_GUIDELINES = """\
Read the source passage first, with the text around it. Then rate each translation as a piece of work that \
is about to be published.

Give the top score when you would change nothing in that category, one step less for a blemish that few \
readers would notice, the middle of the scale for a clear fault, and the lowest when the text fails \
altogether. Use decimals if whole numbers are too coarse. Count a fault in the category where it belongs, \
and again in the overall score.

Edit each translation until you would accept it, changing as little as you can. Score the translation as it \
was delivered, not your edit. Leave alone what is correct but not how you would have put it.

Last, rate each translation of the passage as a whole. This is the place for what single segments do not \
show: consistent terms, links between sentences, an even tone.

The translations are in a different order in each document. Judge each on its own merits; two may well \
deserve the same score. Do not use machine translation or discuss the texts with other raters."""
