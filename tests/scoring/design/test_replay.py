import json
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.common.errors import Refused
from ortolan.file_commands import simulate
from scoring.design.aims import AIMS
from scoring.design.estimates import estimate
from scoring.design.meetings import Meetings
from scoring.design.replay import passage_scores, replay
from scoring.design.screens import Screens


def study(qualities, passages=60, seed=1):
    """Passages of uneven length and very uneven difficulty."""
    generator = np.random.default_rng(seed)
    return [
        generator.normal(0, 5)
        + np.array(qualities)
        + generator.normal(0, 1, (generator.integers(1, 6), len(qualities)))
        for _ in range(passages)
    ]


@settings(max_examples=40)
@given(
    st.sampled_from(list(AIMS)), st.integers(1, 8), st.integers(1, 6), st.integers(1, 12), st.floats(0.01, 1)
)
def test_a_budget_is_never_exceeded_and_all_of_it_gives_the_true_order(
    aim, translations, per_screen, passages, share
):
    table = study(range(translations), passages)
    part, whole = replay(passage_scores(table), aim, per_screen, [share, 1], random.Random(1))
    segments = np.vstack(table)
    assert part.judgements <= share * segments.size + 1e-6
    assert sorted(part.order) == list(range(translations))
    assert (whole.judgements, whole.order) == (segments.size, np.argsort(-segments.mean(axis=0)).tolist())


def test_even_screens_let_all_pairs_meet_about_equally_and_show_none_alone():
    screens = Screens([[1] * 70 for _ in range(7)], 3, Meetings(), random.Random(1))
    sizes = Counter()
    while screen := screens.propose([0] * 7):
        screens.note(screen)
        sizes[len(screen.translations)] += 1
        assert max(map(sum, screens.short)) - min(map(sum, screens.short)) <= 1
    assert sizes == {3: 70, 2: 140}
    assert len(screens.meetings.counts) == 21
    assert max(screens.meetings.counts.values()) - min(screens.meetings.counts.values()) <= 4


def test_a_translation_that_was_judged_only_on_easy_passages_gains_nothing_by_it():
    scores = passage_scores(study([0, 1, 2]))
    is_judged = np.ones(scores.means.shape, bool)
    is_judged[scores.means.mean(axis=1) < 2, 0] = False
    assert np.argsort([prospect.mean for prospect in estimate(scores, is_judged)]).tolist() == [0, 1, 2]


def test_aiming_at_the_best_finds_it_more_often_than_spreading_the_budget():
    table = study([0.1, 0, *[-1.5] * 18], passages=120)
    means = np.vstack(table).mean(axis=0)
    best = 0
    for passage in table:
        passage[:, best] += means[1] + 0.08 - means[best]
    scores = passage_scores(table)
    found = {
        aim: sum(
            next(replay(scores, aim, 3, [0.15], random.Random(run))).order[0] == best for run in range(40)
        )
        for aim in ("even", "best")
    }
    assert found["best"] >= found["even"] + 5


def test_the_command_prints_a_line_for_each_budget_and_run(tmp_path, capsys):
    lines = [
        f"d{document},{segment},{name},{score + document}"
        for document in range(10)
        for segment in (1, 2)
        for name, score in (("A", 1), ("B", 9), ("C", 5))
    ]
    path = tmp_path / "scores.csv"
    path.write_text("\n".join(["document,segment,translation,score", *lines]))
    arguments = [
        "--scores",
        str(path),
        "--aim",
        "even",
        "--per-screen",
        "3",
        "--budget",
        "30%",
        "1",
        "--runs",
        "2",
    ]
    simulate.main([*arguments, "--format", "jsonl"])
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(row["budget"], row["run"], row["judgements"]) for row in rows] == [
        (0.3, 1, 18),
        (1, 1, 60),
        (0.3, 2, 18),
        (1, 2, 60),
    ]
    assert {tuple(row["order"]) for row in rows} == {("B", "C", "A")}
    path.write_text("\n".join(["document,segment,translation,score", *lines[1:]]))
    with pytest.raises(Refused, match="not complete: d0, segment 1 lacks A"):
        simulate.main(arguments)


def test_the_command_sums_up_how_often_each_budget_finds_the_best(tmp_path, capsys):
    lines = [f"d{document},1,{name},{score}" for document in range(10) for name, score in ("A1", "B9")]
    path = tmp_path / "scores.csv"
    path.write_text("\n".join(["document,segment,translation,score", *lines]))
    simulate.main(f"--scores {path} --aim even --per-screen 2 --budget 0.01 0.3 --runs 4".split())
    assert capsys.readouterr().err.splitlines() == [
        "On the whole table, B has the highest mean.",
        "A budget of 1% bought no screen in 4 of 4 runs, so their order is random.",
        "A budget of 30% puts it first in 4 of 4 runs.",
    ]
