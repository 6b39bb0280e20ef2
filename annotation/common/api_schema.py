"""Describing endpoints for the OpenAPI schema."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypedDict, TypeVar, is_typeddict

from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.views import APIView

from annotation.common.api import DEFAULT_PAGE, LARGEST_PAGE
from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted


class Flag(str):
    """Explains a parameter that is true or false."""


class Number(str):
    """Explains a parameter that is a whole number."""


class Several(str):
    """Explains a parameter that may be repeated."""


PARAMETER_TYPES: dict[type, dict[str, Any]] = {
    str: {"type": "string"},
    Flag: {"type": "boolean"},
    Number: {"type": "integer", "minimum": 0},
    Several: {"type": "array", "items": {"type": "string"}},
}
PAGING = {
    "limit": Number(f"Rows per page: {DEFAULT_PAGE} by default, {LARGEST_PAGE} at most."),
    "after": Number("As in `next`."),
}

Method = TypeVar("Method", bound=Callable[..., Any])


class Problem(BaseModel):
    detail: str


@dataclass
class Shape:
    """Takes a TypedDict into the schema, under its own name."""

    typed_dict: Any


class ShapeExtension(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    target_class = Shape

    def get_name(self, auto_schema: Any, direction: Any) -> str:
        return str(self.target.typed_dict.__name__)

    def map_serializer(self, auto_schema: Any, direction: Any) -> Any:
        return resolve_type_hint(self.target.typed_dict)  # type: ignore[no-untyped-call]


def page_of(row: Any) -> Any:
    """The type of a list's answer."""
    return TypedDict(f"{row.__name__}Page", {"results": list[row], "next": str | None})  # type: ignore[operator]


def _refusing_misplaced_options(method: Any, parameters: Collection[str]) -> Any:
    """A change must not go ahead because its `dry_run` was misspelt, or put in the wrong place."""

    @wraps(method)
    def checked(view: APIView, request: Request, **arguments: Any) -> Any:
        if request.method not in SAFE_METHODS:
            if unknown := [quoted(name) for name in request.query_params if name not in parameters]:
                raise Refused(f"The address of this request cannot have {listed(unknown)}.")
            if request.method == "DELETE" and int(request.META.get("CONTENT_LENGTH") or 0):
                raise Refused("A DELETE has no body. Its options go in the address.")
        return method(view, request, **arguments)

    return checked


def documented(
    summary: str,
    body: type[BaseModel] | None = None,
    *,
    answer: Any = None,
    status: int = 200,
    other_answers: Mapping[int, Any] | None = None,
    media_type: str = "application/json",
    query: Mapping[str, str] | None = None,
    name: str | None = None,
    paged: Any = None,
    upload: bool = False,
) -> Callable[[Method], Method]:
    """Describes an endpoint in the OpenAPI schema. `query` explains each parameter, by name.

    `answer` is the type of what comes back, and `paged` that of each row in a list.
    """
    parameters = {**(query or {}), **(PAGING if paged else {})}
    if paged:
        answer = page_of(paged)
    if media_type != "application/json":
        answer = OpenApiTypes.BINARY
    answers = {status: answer, **(other_answers or {})}
    if body and "dry_run" in body.model_fields:
        answers.setdefault(200, answer)
    describe = extend_schema(
        operation_id=name,
        summary=summary,
        description="",
        request={"application/octet-stream": OpenApiTypes.BINARY} if upload else body,
        responses={
            (code, media_type): Shape(shape) if is_typeddict(shape) else shape
            for code, shape in answers.items()
        }
        | {"4XX": Problem},
        parameters=[
            OpenApiParameter(key, PARAMETER_TYPES[type(meaning)], description=meaning)
            for key, meaning in parameters.items()
        ],
    )
    return lambda method: describe(_refusing_misplaced_options(method, parameters))


def with_exact_unions(result: dict[str, Any], **_: Any) -> Any:
    """A hook in the settings, for how drf-spectacular writes the unions of type hints.

    It says `nullable`, which OpenAPI 3.1 lacks, and `oneOf`, which fails where a value fits two of the types.
    """

    def rewritten(part: Any) -> Any:
        if isinstance(part, list):
            return list(map(rewritten, part))
        if not isinstance(part, dict):
            return part
        rest = {key: rewritten(value) for key, value in part.items() if key != "nullable"}
        if "oneOf" in rest:
            rest["anyOf"] = rest.pop("oneOf")
        return {"anyOf": [rest, {"type": "null"}]} if part.get("nullable") else rest

    return rewritten(result)
