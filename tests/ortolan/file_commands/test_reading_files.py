from pathlib import Path

import pytest

from annotation.common.errors import Refused
from ortolan.file_commands.reading import read_parallel

CASE = Path(__file__).parents[2] / "cases" / "stray-byte"


def test_a_character_that_is_cut_off_is_refused_with_its_line():
    with pytest.raises(Refused, match=r"hyp\.txt, line 3: It cannot be read as UTF-8"):
        read_parallel([str(CASE / "ref.txt"), str(CASE / "hyp.txt")])
