"""A project with a row in every model that can belong to one."""

import uuid
from decimal import Decimal

from django.db import models
from django.utils import timezone

from annotation.projects.ownership import owned_models


def _some_value(field):
    if field.choices:
        return field.choices[0][0]
    values = {
        models.BooleanField: False,
        models.IntegerField: 1,
        models.FloatField: 1.5,
        models.DecimalField: Decimal("1.5"),
        models.DateTimeField: timezone.now(),
        models.JSONField: {"sample": [1]},
        models.BinaryField: bytes(range(256)),
        models.UUIDField: uuid.uuid4(),
    }
    return next((value for kind, value in values.items() if isinstance(field, kind)), uuid.uuid4().hex[:8])


def fill_every_model(project):
    """Gives each model that has no row yet a made-up one, with every key to another model set."""
    paths = owned_models()

    def row_of(model):
        if row := model._base_manager.filter(**{paths[model]: project.pk}).first():
            return row
        values = {}
        for field in model._meta.concrete_fields:
            if field.related_model in paths and field.related_model is not model:
                values[field.name] = row_of(field.related_model)
            elif not (field.primary_key or field.null or field.has_default()):
                values[field.name] = _some_value(field)
        return model._base_manager.create(**values)

    for model in paths:
        row_of(model)
