import pytest

from annotation.common.errors import Refused
from tests.support.files import read_all


def test_too_many_lines_are_refused():
    files = {"a.csv": "source,A" + "\n" * 2_000_001}
    with pytest.raises(Refused, match="limit of 2,000,000 lines"):
        read_all(files)
