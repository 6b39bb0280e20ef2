"""Which rows belong to a project. It is read from the models' foreign keys, so that none is forgotten."""

from collections.abc import Collection
from typing import Any

from django.apps import apps
from django.db import connection

from annotation.common.bulk_writes import refresh_statistics
from annotation.projects.models import Project


def paths_to_project(models: Collection[Any]) -> dict[Any, str]:
    """For each model whose rows belong to a project, the lookup of its id. A model comes after its owner.

    The models may be those of a migration state.
    """
    paths = {model: "pk" for model in models if model._meta.label == Project._meta.label}
    while True:
        keys = [
            field
            for model in models
            for field in model._meta.concrete_fields
            if model not in paths and field.related_model in paths
        ]
        if not keys:
            return paths
        # A key that may be empty would miss rows, so it serves only once there is no other.
        required = [key for key in keys if not key.null]
        for key in required or keys[:1]:
            paths.setdefault(key.model, f"{key.name}__{paths[key.related_model]}")


def owned_models() -> dict[Any, str]:
    """`paths_to_project` for the present models."""
    return paths_to_project(apps.get_models(include_auto_created=True))


def lock_rows(project: Project) -> None:
    """Until the transaction ends, no save or result can be added: each refers to a row locked here."""
    for model, path in owned_models().items():
        if model is Project or hasattr(model, "project_id"):
            rows = model._base_manager.filter(**{path: project.pk}).order_by()
            list(rows.select_for_update().values_list("pk"))


def delete_rows(project: Project) -> None:
    """Needs a transaction, at whose end the foreign keys are checked.

    Django's own delete would load every row, and stop at keys that protect texts from being removed singly.
    """
    quote = connection.ops.quote_name
    paths = owned_models()
    refresh_statistics(*paths)
    with connection.cursor() as cursor:
        for model, path in reversed(paths.items()):
            key = model._meta.get_field("id" if model is Project else path.partition("__")[0])
            owner = key.related_model or Project
            owners = owner._base_manager.filter(**{paths[owner]: project.pk}).order_by().values("pk")
            selection, parameters = owners.query.sql_with_params()
            table = quote(model._meta.db_table)
            cursor.execute(f"DELETE FROM {table} WHERE {quote(key.column)} IN ({selection})", parameters)
