import re

from scoring.rendering.figures import render
from scoring.rendering.sections import dot
from scoring.stats.uncertainty import Estimate


def names_drawn(*groups):
    panels = [{"title": "", "dots": [dot(name, Estimate(1, 0, 2, 9)) for name in group]} for group in groups]
    svg = render({"kind": "dots", "axis": "Score", "panels": panels}, "svg").decode()
    return re.findall(r"System-(\w)", svg)


def test_panels_share_their_labels_only_if_they_have_the_same():
    first = ["System-A", "System-B"]
    assert names_drawn(first, first) == ["A", "B"]
    assert names_drawn(first, ["System-C", "System-D"]) == ["A", "B", "C", "D"]
