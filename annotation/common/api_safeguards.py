"""What stands in the API for a page's preview and its question: dry runs and confirmations."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypedDict

from django.db import transaction
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import query_flag
from annotation.common.api_schema import Flag, Method, documented
from annotation.common.errors import Conflict


class Effects(TypedDict):
    # In sentences.
    effects: list[str]


class DeletionPreview(Effects):
    # None if the deletion needs none.
    confirmation: str | None


@contextmanager
def undone_if(is_dry_run: bool) -> Iterator[None]:
    """A dry run is the real change, rolled back, so that its refusals are the real ones."""
    with transaction.atomic():
        yield
        if is_dry_run:
            transaction.set_rollback(True)


def check_confirmed(given: str | None, expected: str | None) -> None:
    if expected is None or given == expected:
        return
    if given is None:
        raise Conflict("This must be confirmed. Ask with `dry_run` first, and send its `confirmation` back.")
    raise Conflict("That confirmation is not for things as they stand now. Ask with `dry_run` again.")


def documented_deletion(summary: str, *, is_confirmed: bool = False) -> Callable[[Method], Method]:
    query: dict[str, str] = {"dry_run": Flag("true only says what would happen, with the status 200.")}
    if is_confirmed:
        query["confirmation"] = "As the dry run gave it. Without it, nothing is deleted."
    return documented(summary, status=204, other_answers={200: DeletionPreview}, query=query)


def deletion(
    request: Request,
    delete: Callable[[], object],
    effect: str,
    *,
    confirmation: str | None = None,
    can_be_rolled_back: bool = True,
) -> Response:
    """The answer to a DELETE. With a `confirmation`, the request must repeat that."""
    if query_flag(request, "dry_run"):
        if can_be_rolled_back:
            with undone_if(is_dry_run=True):
                delete()
        return Response(DeletionPreview(effects=[effect], confirmation=confirmation))
    check_confirmed(request.query_params.get("confirmation"), confirmation)
    delete()
    return Response(status=204)
