import json
from pathlib import Path

import pytest

from annotation.common.words import pieces_of

# tests/static/js/text/diff.test.js holds the browser to the same cases.
CASES = json.loads((Path(__file__).parents[2] / "support" / "word_cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_text_is_cut_into_words_as_in_the_browser(case):
    text = "".join(case["pieces"])
    assert pieces_of(text) == case["pieces"]
