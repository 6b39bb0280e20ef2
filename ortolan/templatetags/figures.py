from decimal import Decimal

from django import template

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
