"""Figures as files.

SVG is kept, since pages show it; Matplotlib is loaded only when something must be drawn.
"""

import hashlib
import json
from collections.abc import Sequence

from annotation.projects.models import Project
from scoring.models import Drawing
from scoring.rendering.sections import Row

MEDIA_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf", "png": "image/png"}


def digest(figure: Row) -> str:
    return hashlib.sha256(json.dumps(figure, sort_keys=True).encode()).hexdigest()


def _draw_and_keep(project: Project, figure: Row, file_format: str) -> bytes:
    from scoring.rendering.figures import render

    content = render(figure, file_format)
    if file_format == "svg":
        drawing = Drawing(project=project, digest=digest(figure), svg=content)
        Drawing.objects.bulk_create([drawing], ignore_conflicts=True)
    return content


def as_svgs(project: Project, figures: Sequence[Row]) -> list[bytes]:
    drawings = project.drawings.filter(digest__in=[digest(figure) for figure in figures])
    kept = {key: bytes(svg) for key, svg in drawings.values_list("digest", "svg")}
    return [kept.get(digest(figure)) or _draw_and_keep(project, figure, "svg") for figure in figures]


def drawn(project: Project, figure: Row, file_format: str) -> bytes:
    if file_format == "svg":
        return as_svgs(project, [figure])[0]
    return _draw_and_keep(project, figure, file_format)
