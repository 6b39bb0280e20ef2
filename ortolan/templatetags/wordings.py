"""Marking where two wordings differ, and saying which segments one is of."""

from html import escape

from django import template
from django.utils.safestring import SafeString
from rapidfuzz.distance import Indel

from annotation.common.joins import passage_in_words
from annotation.common.words import pieces_of

register = template.Library()
register.filter("positions", passage_in_words)


def _marked(text: str, other: str, element: str) -> SafeString:
    pieces = pieces_of(text)
    html = []
    for step in Indel.opcodes(pieces, pieces_of(other)):
        words = escape("".join(pieces[step.src_start : step.src_end]))
        html.append(words if step.tag == "equal" or not words else f"<{element}>{words}</{element}>")
    return SafeString("".join(html))


@register.filter
def with_deletions(old: str, new: str) -> SafeString:
    return _marked(old, new, "del")


@register.filter
def with_insertions(new: str, old: str) -> SafeString:
    return _marked(new, old, "ins")
