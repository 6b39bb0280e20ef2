import pytest

from annotation.common.errors import Refused
from tests.support.files import read_all


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (
            {"a.jsonl": '{"source": "a"}\n\n{"source": "b\\ud83d"}'},
            "line 3, column A: .*half of a surrogate pair",
        ),
        ({"a.jsonl": '{"source": "a", "X": "b\\u0000"}'}, "line 1, column B: .*NUL"),
        ({"a.jsonl": '{"source": "a"}\n{"source": }'}, "line 2, column 12: This is not valid JSON"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else next(iter(value)),
)
def test_bad_files_name_the_place_and_the_cause(files, cause):
    with pytest.raises(Refused, match=cause):
        read_all(files)
