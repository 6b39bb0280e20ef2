from decimal import Decimal

import pytest
from django.utils import timezone

from annotation.common.plain_sql import ModelColumns, fetch
from annotation.projects.models import Member, Project
from annotation.rating.models import Assignment, Column
from tests.support.studies import first_work


@pytest.mark.parametrize("model", [Project, Member, Assignment, Column])
def test_a_row_is_read_as_the_orm_reads_it(project, model):
    first_work(project)
    Member.objects.update(rate=Decimal("12.3456"), former_names=["Žofie “Sample”"], is_left_out=True)
    Assignment.objects.update(submitted_at=timezone.now(), minutes=1.5, joined=[2])
    Column.objects.update(scores={"overall": 4.0, "style": 0})
    columns = ModelColumns(model, "stored")

    rows = fetch(f"SELECT {columns.sql} FROM {model._meta.db_table} stored ORDER BY id")

    def fields(instance):
        return {name: (value, type(value)) for name, value in vars(instance).items() if name != "_state"}

    assert rows
    assert [fields(columns.instance(row)) for row in rows] == list(map(fields, model.objects.order_by("id")))
