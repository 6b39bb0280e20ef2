"""What every part of the REST API shares: who is calling, reading requests, errors and pages."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from pydantic import BaseModel, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView, exception_handler

from annotation.common import limits
from annotation.common.cleaning import UNSTORABLE
from annotation.common.errors import NotSignedIn, Refused, TooLarge
from annotation.common.phrasing import quoted
from annotation.common.sameness import name_key

DEFAULT_PAGE = 100
LARGEST_PAGE = 1000

Parsed = TypeVar("Parsed", bound=BaseModel)
Named = TypeVar("Named", bound=Model)


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    """The exception handler that the settings give to DRF."""
    if isinstance(error, NotSignedIn):
        headers = {"WWW-Authenticate": "Bearer"}
        return Response(
            {"detail": "Sign in, or send a token as `Authorization: Bearer TOKEN`."}, 401, headers=headers
        )
    if isinstance(error, Refused):
        return Response({"detail": str(error), **error.particulars}, error.status)
    return exception_handler(error, context)


def query_number(request: Request, name: str) -> int | None:
    value = request.query_params.get(name)
    if value is None:
        return None
    if not (value.isascii() and value.isdecimal() and len(value) < 16):
        raise Refused(f"{name} must be a whole number.")
    return int(value)


def query_names(request: Request, name: str) -> list[str]:
    values = request.query_params.getlist(name)
    has_bad_name = any(UNSTORABLE.search(value) or len(value) > limits.NAME_CHARACTERS for value in values)
    if len(values) > 1000 or has_bad_name:
        raise Refused(f"{name} is too long, or holds a character that no name can have.")
    return values


def query_flag(request: Request, name: str) -> bool:
    value = request.query_params.get(name, "false").lower()
    if value not in ("true", "1", "", "false", "0"):
        raise Refused(f"{name} must be true or false.")
    return value not in ("false", "0")


def by_name(objects: Iterable[Named], noun: str, attribute: str = "name") -> Callable[[str], Named]:
    """A function that finds one of the objects by its name, or refuses."""
    known = {name_key(getattr(instance, attribute)): instance for instance in objects}

    def find(name: str) -> Named:
        if name_key(name) not in known:
            raise Refused(f"The project has no {noun} {quoted(name)}.")
        return known[name_key(name)]

    return find


class ApiView(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The address says what comes back, whatever a client claims to accept."""
        return super().perform_content_negotiation(request, force=True)

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        response["Cache-Control"] = "no-store"
        return super().finalize_response(request, response, *args, **kwargs)

    def content(self) -> bytes:
        if int(self.request.META.get("CONTENT_LENGTH") or 0) > limits.SAVE_BYTES:
            raise TooLarge
        return self.request._request.body

    def body(self, model: type[Parsed]) -> Parsed:
        try:
            return model.model_validate_json(self.content() or b"{}")
        except ValidationError as error:
            fault = error.errors()[0]
            field = ".".join(map(str, fault["loc"]))
            raise Refused(f"{field}: {fault['msg']}." if field else f"{fault['msg']}.") from None

    def next_rows(self, rows: QuerySet[Any, Any]) -> tuple[list[Any], str | None]:
        """Those of the page that is asked for, and the address of the page after it.

        Pages go by id, so that rows which arrive meanwhile neither repeat nor hide others.
        """
        size = min(query_number(self.request, "limit") or DEFAULT_PAGE, LARGEST_PAGE)
        after = query_number(self.request, "after") or 0
        # One more than fits, to learn whether another page follows.
        fetched = list(rows.filter(pk__gt=after).order_by("pk")[: size + 1])
        if len(fetched) <= size:
            return fetched, None
        last = fetched[size - 1]
        last_id = last["id"] if isinstance(last, dict) else last.pk
        return fetched[:size], replace_query_param(self.request.build_absolute_uri(), "after", last_id)

    def page(self, rows: QuerySet[Any, Any], shape: Callable[[Any], Any] = lambda row: row) -> Response:
        shown, next_page = self.next_rows(rows)
        return Response({"results": list(map(shape, shown)), "next": next_page})
