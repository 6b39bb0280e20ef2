"""The severities and categories of errors, with their weights, as an indented list."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from annotation.common.cleaning import clean_name
from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key

SEVERITIES = "Severities"
MOST_SEVERITIES = 5
MOST_CATEGORIES = 300
HEAVIEST = 1000
# Such as “25”, or “minor 0.1”.
WEIGHT = re.compile(r"(?P<severity>.*?)\s*(?P<weight>\d+(?:[.,]\d+)?)")

WMT_TYPOLOGY = """\
Severities
  Minor: 1
  Major: 5
Accuracy
  Addition
  Omission
  Mistranslation
  Untranslated text
Fluency
  Punctuation: minor 0.1
  Spelling
  Grammar
  Register
  Inconsistency
  Display
Terminology
  Inappropriate for context
  Inconsistent use of terminology
Style
  Awkward
Locale convention
  Address format
  Currency format
  Date format
  Name format
  Telephone format
  Time format
Other
Source issue: 0
Non-translation: 25
"""


@dataclass(frozen=True)
class Typology:
    # By severity, mildest first. A severity is known by its name in lower case.
    severities: Mapping[str, float]
    # By category, as in “Fluency/Grammar”, the weight of each severity.
    categories: Mapping[str, Mapping[str, float]]

    def weight(self, severity: str, category: str) -> float:
        """An error that is not graded yet weighs nothing."""
        return self.categories.get(category, self.severities).get(severity, 0)

    def includes(self, other: "Typology") -> bool:
        return (
            other.severities.keys() <= self.severities.keys()
            and other.categories.keys() <= self.categories.keys()
        )


@dataclass
class _Line:
    place: str
    # The names from the top level down to its own.
    path: list[str]
    # What stands after the colon, on this line and those above it in the tree.
    weights: list[str]


def _lines(typed: str) -> Iterator[_Line]:
    above: list[tuple[int, _Line]] = []
    for number, text in enumerate(typed.expandtabs(4).splitlines(), 1):
        if not text.strip():
            continue
        place = f"Line {number}"
        indent = len(text) - len(text.lstrip())
        name, _, weights = text.strip().lstrip("-*• ").partition(":")
        if not name.strip() or "/" in name:
            raise BadInput(place, "It needs a name without a slash. Indent a subcategory under its category.")
        while above and above[-1][0] >= indent:
            above.pop()
        parent = above[-1][1] if above else _Line(place, [], [])
        own_weights = [weights.strip()] if weights.strip() else []
        line = _Line(place, [*parent.path, clean_name(name)], [*parent.weights, *own_weights])
        above.append((indent, line))
        yield line


def _stated_weights(line: _Line) -> Iterator[tuple[str, float]]:
    """Each with its severity, which is empty if the weight is for all of them."""
    for stated in line.weights:
        for piece in re.split(r";|,(?!\d)", stated):
            match = WEIGHT.fullmatch(piece.strip())
            weight = float(match["weight"].replace(",", ".")) if match else HEAVIEST + 1
            if not match or weight > HEAVIEST:
                raise BadInput(
                    line.place, f"{quoted(piece)} is no weight from 0 to {HEAVIEST}, such as 5 or minor 0.1."
                )
            yield name_key(match["severity"]), weight


def _severities(lines: list[_Line]) -> dict[str, float]:
    severities = {}
    for line in lines:
        weights = dict(_stated_weights(line))
        if list(weights) != [""] or len(line.path) != 2:
            raise BadInput(line.place, "Give a severity one weight, as in Major: 5.")
        severities[name_key(line.path[1])] = weights[""]
    if not 1 <= len(severities) <= MOST_SEVERITIES:
        raise Refused(
            f"Under a line {quoted(SEVERITIES)}, list 1 to {MOST_SEVERITIES} of them, as in Major: 5."
        )
    return dict(sorted(severities.items(), key=lambda severity: severity[1]))


def _category_weights(line: _Line, severities: Mapping[str, float]) -> dict[str, float]:
    weights = dict(severities)
    for severity, weight in _stated_weights(line):
        if severity and severity not in severities:
            raise BadInput(
                line.place, f"The severities are {listed(severities)}, and not {quoted(severity)}."
            )
        weights.update(dict.fromkeys([severity] if severity else severities, weight))
    return weights


@lru_cache(64)
def read_typology(typed: str) -> Typology:
    """Only a category with nothing under it can be chosen. It takes over the weights of those above it."""
    lines = list(_lines(typed))
    parents = {tuple(line.path[:-1]) for line in lines}
    leaves = [line for line in lines if tuple(line.path) not in parents]
    of_severities = [line for line in leaves if name_key(line.path[0]) == name_key(SEVERITIES)]
    severities = _severities(of_severities)
    categories: dict[str, dict[str, float]] = {}
    for line in leaves:
        if line in of_severities:
            continue
        category = clean_name("/".join(line.path))
        if name_key(category) in map(name_key, categories):
            raise BadInput(line.place, f"{quoted(category)} is there twice.")
        categories[category] = _category_weights(line, severities)
        if len(categories) > MOST_CATEGORIES:
            break
    if not 1 <= len(categories) <= MOST_CATEGORIES:
        raise Refused(f"A typology has 1 to {MOST_CATEGORIES} categories.")
    return Typology(severities, categories)


# For protocols whose spans have a severity and no category.
MINOR_AND_MAJOR = Typology({"minor": 1, "major": 5}, {})
