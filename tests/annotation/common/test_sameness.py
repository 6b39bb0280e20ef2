import pytest

from annotation.common.sameness import is_same_translation


def translation(segments, changed=()):
    return {segment: "Something else." if segment in changed else f"Text {segment}." for segment in segments}


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        pytest.param(translation(range(9)), translation(range(9)), True, id="a copy"),
        pytest.param(translation(range(9)), translation([4]), True, id="one holds all of the other"),
        pytest.param(translation(range(6)), translation(range(3, 12)), True, id="half is shared"),
        pytest.param(translation(range(9)), translation(range(6, 15)), False, id="a third is shared"),
        pytest.param(translation([1, 2]), translation([2, 3]), False, id="one segment could be chance"),
        pytest.param(translation(range(9)), translation(range(9), [8]), False, id="one segment differs"),
        pytest.param(translation([1]), translation([2]), False, id="nothing is shared"),
        pytest.param({}, {}, False, id="both are empty"),
        pytest.param({1: "Dobr\u00fd den."}, {1: " Dobry\u0301  den."}, True, id="spaces and accents"),
    ],
)
def test_two_translations_are_the_same_by_one_rule_in_either_order(one, other, is_same):
    assert is_same_translation(one, other) is is_same
    assert is_same_translation(other, one) is is_same
