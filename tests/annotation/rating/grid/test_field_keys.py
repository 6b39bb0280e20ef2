import pytest

from annotation.projects.save_protocol import ACTIVE
from annotation.rating.grid.field_keys import FieldKind, GridField, parse_key


@pytest.mark.parametrize(
    ("key", "field"),
    [
        ("score/12/2/style", GridField(FieldKind.SCORE, position=12, column=2, category="style")),
        ("edit/12/2", GridField(FieldKind.EDIT, position=12, column=2)),
        ("comment/12", GridField(FieldKind.COMMENT, position=12)),
        ("total/2/style", GridField(FieldKind.TOTAL, column=2, category="style")),
        ("minutes", GridField(FieldKind.MINUTES)),
        (ACTIVE, GridField(FieldKind.ACTIVE)),
    ],
)
def test_a_key_is_built_and_parsed(key, field):
    assert field.key == key
    assert parse_key(key) == field


@pytest.mark.parametrize(
    "key", ["", "score", "score/1/2", "edit/one/2", "comment/1/2", "minutes/1", "rank/1"]
)
def test_other_keys_are_not_parsed(key):
    with pytest.raises(ValueError, match=r"no key|invalid literal"):
        parse_key(key)
