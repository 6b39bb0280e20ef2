from decimal import Decimal
from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
def duration(minutes: float | None) -> str:
    if not minutes:
        return "–"
    hours, rest = divmod(round(minutes), 60)
    return f"{hours:,} h {rest:02} min" if hours else f"{rest or '<1'} min"


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


@register.filter
def plain(number: Decimal) -> str:
    """With no more decimals than it has."""
    return f"{number.normalize():,f}"


def _cell(cell: str | dict[str, Any], is_first: bool) -> SafeString:
    if isinstance(cell, str):
        return format_html('<th scope="row"><bdi>{}</bdi></th>' if is_first else "<td>{}</td>", cell)
    interval = format_html("<small>{}</small>", cell["range"]) if cell.get("range") else ""
    return format_html(
        '<td class="estimate{}">{}{}</td>', " best" * bool(cell.get("best")), cell["text"], interval
    )


@register.filter
def table_rows(rows: list[list[Any]]) -> SafeString:
    """A report has thousands of cells, for which the template language is too slow."""
    cells = (
        format_html_join("", "{}", ([_cell(cell, at == 0)] for at, cell in enumerate(row))) for row in rows
    )
    return format_html_join("", "<tr>{}</tr>", ([each] for each in cells))
