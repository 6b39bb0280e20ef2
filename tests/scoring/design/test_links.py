import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.design.links import comparable_groups
from scoring.stats.adjusted_means import AdjustedMeans, ScoreRows


@settings(max_examples=150)
@given(st.sets(st.tuples(st.integers(0, 3), st.integers(0, 2), st.integers(0, 3)), min_size=1, max_size=12))
def test_the_groups_are_those_that_the_ranking_will_find(judgements):
    passages, raters, translations = np.array(sorted(judgements)).T
    translations = np.unique(translations, return_inverse=True)[1]
    work = [
        {rater: translations[(passages == passage) & (raters == rater)].tolist() for rater in range(3)}
        for passage in range(4)
    ]
    fitted = AdjustedMeans(ScoreRows(np.zeros(len(raters)), translations, passages, passages, raters)).groups
    expected = [np.flatnonzero(fitted == group).tolist() for group in set(fitted)]
    assert sorted(comparable_groups(range(len(fitted)), work)) == sorted(expected)
