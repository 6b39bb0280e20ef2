import json
from operator import itemgetter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.common.joins import JOINED, as_one, in_whole_runs, runs_in, text_of_run
from tests import support

# tests/static/js/consensus/joins.test.js holds the browser to the same cases.
PROSE_CASES = json.loads((Path(support.__file__).parent / "prose_cases.json").read_text("utf-8"))


@pytest.mark.parametrize("case", PROSE_CASES, ids=itemgetter("whole"))
def test_parts_read_as_prose(case):
    assert as_one(case["parts"]) == case["whole"]


def test_a_run_has_a_text_only_if_it_is_whole():
    texts = {1: "One.", 2: "Two and three.", 3: JOINED, 5: ""}
    assert text_of_run(range(1, 4), texts) == "One. Two and three."
    assert text_of_run(range(5, 6), texts) == ""
    for cut_or_lacking in (range(1, 3), range(2, 3), range(3, 4), range(2, 5)):
        assert text_of_run(cut_or_lacking, texts) is None


@given(st.sets(st.integers(2, 12)), st.sets(st.integers(2, 12)))
def test_passages_cover_each_segment_once_and_cut_no_run(joined, cuts):
    passages = in_whole_runs(runs_in(range(1, 13), set(range(2, 13)) - cuts), joined)
    assert [position for passage in passages for position in passage] == list(range(1, 13))
    assert not {passage.start for passage in passages} & joined
