from decimal import Decimal
from html import escape
from typing import Any

from django import template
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


def _cell(cell: str | dict[str, Any], is_first: bool) -> str:
    if isinstance(cell, str):
        return f'<th scope="row"><bdi>{escape(cell)}</bdi></th>' if is_first else f"<td>{escape(cell)}</td>"
    interval = f"<small>{escape(cell['range'])}</small>" if cell.get("range") else ""
    return f'<td class="estimate">{escape(cell["text"])}{interval}</td>'


@register.filter
def table_rows(rows: list[list[Any]]) -> SafeString:
    """A report has thousands of cells, for which the template language and format_html are too slow."""
    html = []
    for row in rows:
        cells = "".join(_cell(cell, column == 0) for column, cell in enumerate(row))
        html.append(f"<tr>{cells}</tr>")
    return SafeString("".join(html))
