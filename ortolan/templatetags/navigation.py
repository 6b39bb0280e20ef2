from django import template
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def tab(context: template.Context, label: str, *pages: str) -> str:
    """A link to the first of the pages, marked as current on all of them."""
    is_current = context["request"].resolver_match.url_name in pages
    return format_html(
        '<a href="{}" aria-current="{}">{}</a>',
        reverse(pages[0], args=[context["project"].slug]),
        "page" if is_current else "false",
        label,
    )
