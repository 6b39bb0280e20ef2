"""The choices for the error analysis and the further metrics in the REST API."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Literal, TypedDict

from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api import by_name
from annotation.common.api_bodies import Body, Name, Names
from annotation.common.api_schema import documented
from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.exchange.api import file_in_body
from annotation.exchange.formats.files import File
from annotation.projects.access import ANALYSTS, accesses
from annotation.projects.api_access import ProjectView
from scoring.reports.method_choices import (
    MethodChoices,
    choices_of,
    choose_methods,
    installed_metrics,
    taggers,
)
from scoring.reports.preferences import DataSet, data_sets


class MethodsChange(Body):
    """What is not given stays as it is. `offered` in the answer has what can be chosen."""

    references: Annotated[Names, Field(description="For the error profiles. Empty chooses the best.")] = []
    tagger: Annotated[Name, Field(description="Empty for lemmas only.")] = ""
    metrics: Annotated[Names, Field(description="Neural and other metrics.")] = []
    scope: Annotated[Literal["", "pair", "target", "all"], Field(description="What TerrorCat trains on.")] = (
        ""
    )
    left_out: Annotated[Names, Field(description="The data sets that it does not train on.")] = []


class OfferedJson(TypedDict):
    """Each with its label."""

    tagger: dict[str, str]
    metrics: dict[str, str]
    left_out: dict[str, str]


class MethodsJson(TypedDict):
    references: list[str]
    tagger: str
    metrics: list[str]
    scope: str
    left_out: list[str]
    offered: OfferedJson


def _check_offered(field: str, chosen: Iterable[str], offered: Collection[str]) -> None:
    for name in chosen:
        if name not in offered:
            choices = listed(map(quoted, offered), 20) or "nothing"
            raise Refused(f"{field}: {quoted(name)} cannot be chosen. This server offers {choices}.")


class MethodsApiView(ProjectView):
    writers = ANALYSTS

    @cached_property
    def readable(self) -> list[DataSet]:
        return data_sets(accesses(self.request._request))

    def offered(self) -> OfferedJson:
        labels = {data_set.key: data_set.label for data_set in self.readable}
        return {"tagger": taggers(), "metrics": installed_metrics(), "left_out": labels}

    def methods_json(self) -> MethodsJson:
        project = self.access.project
        choices = choices_of(project)
        references = project.translations.filter(pk__in=choices.references)
        offered = self.offered()
        return {
            "references": [reference.name for reference in references],
            "tagger": choices.tagger,
            "metrics": choices.metrics,
            "scope": choices.scope,
            # Another member may have left out a data set of a project that this one cannot see.
            "left_out": [key for key in choices.left_out if key in offered["left_out"]],
            "offered": offered,
        }

    def choose(self, choices: MethodChoices, conllu_files: Sequence[tuple[int, File]] = ()) -> Response:
        choose_methods(self.access.project, choices, self.readable, self.access.actor, conllu_files)
        return Response(self.methods_json())


class MethodsView(MethodsApiView):
    @documented("The choices for the error analysis and the further metrics", answer=MethodsJson)
    def get(self, request: Request, **_: Any) -> Response:
        return Response(self.methods_json())

    @documented("Change those choices", MethodsChange, answer=MethodsJson)
    def patch(self, request: Request, **_: Any) -> Response:
        project = self.access.project
        change = self.body(MethodsChange)
        offered = self.offered()
        _check_offered("tagger", [change.tagger], offered["tagger"])
        _check_offered("metrics", change.metrics, offered["metrics"])
        _check_offered("left_out", change.left_out, offered["left_out"])
        changes = change.given(*MethodsChange.model_fields)
        if "references" in changes:
            translation_called = by_name(project.translations.all(), "translation")
            changes["references"] = sorted({translation_called(name).pk for name in change.references})
        return self.choose(replace(choices_of(project), **changes))


class ConlluView(MethodsApiView):
    @documented(
        "Add the CoNLL-U file that is the request's body, and take the parts of speech from such files",
        upload=True,
        answer=MethodsJson,
        query={"name": "The file's name."},
    )
    def post(self, request: Request, **_: Any) -> Response:
        return self.choose(choices_of(self.access.project), [file_in_body(request, "tags.conllu")])


project_urls = [
    path("methods/", MethodsView.as_view(), name="api-methods"),
    path("methods/conllu/", ConlluView.as_view(), name="api-conllu"),
]
