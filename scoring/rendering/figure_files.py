"""Figures as files.

SVG is kept, since pages show it; Matplotlib is loaded only when something must be drawn.
"""

import hashlib
import json
from typing import Any

from annotation.projects.models import Project
from scoring.models import Drawing

MEDIA_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf", "png": "image/png"}


def digest(figure: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(figure, sort_keys=True).encode()).hexdigest()


def drawn(project: Project, figure: dict[str, Any], file_format: str) -> bytes:
    kept = project.drawings.filter(digest=digest(figure)).values_list("svg", flat=True)
    if file_format == "svg" and (found := kept.first()):
        return bytes(found)
    from scoring.rendering.figures import render

    content = render(figure, file_format)
    if file_format == "svg":
        Drawing.objects.bulk_create(
            [Drawing(project=project, digest=digest(figure), svg=content)], ignore_conflicts=True
        )
    return content
