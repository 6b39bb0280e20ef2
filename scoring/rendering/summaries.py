"""What is best, how sure that is and what to do next: for the first page of results, and for a client."""

import base64
from dataclasses import dataclass

from django.template.loader import render_to_string

from scoring.models import Report
from scoring.rendering import figure_files
from scoring.rendering.packages import embedded_styles
from scoring.rendering.sections import Row


@dataclass(frozen=True)
class Summary:
    """Of one judgement."""

    # Its first section in the ranking report, with the headline, the figure and the table.
    section: Row
    how_sure: str
    next_steps: list[str]


def summaries_of(ranking: Report) -> list[Summary]:
    sections = {section["key"]: section for section in ranking.sections}
    return [
        Summary(sections[stored["section"]], stored["how_sure"], stored["next_steps"])
        for stored in ranking.settings.get("summary", [])
        if stored["section"] in sections
    ]


def for_a_client(ranking: Report, summary: Summary, *, is_current: bool) -> str:
    """One HTML file, which prints on two pages."""
    [svg] = figure_files.as_svgs(ranking.project, summary.section["figures"])
    context = {
        "project": ranking.project,
        "report": ranking,
        "summary": summary,
        "is_current": is_current,
        "svg": base64.b64encode(svg).decode(),
        "css": embedded_styles(),
        "is_file": True,
    }
    return render_to_string("scoring/client_summary.html", context)
