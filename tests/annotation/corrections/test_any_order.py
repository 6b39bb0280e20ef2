"""In any order of drawing pages, saving and correcting, a stored score knows the wordings that it saw."""

import itertools

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.projects.save_protocol import SaveBatch
from annotation.rating.grid.blind_page import grid_for_rater
from annotation.rating.grid.submitting import save_changes
from annotation.rating.models import SegmentRating
from tests.support import studies
from tests.support.corrections import correct, number_of, wording, work_on

# Few wordings, so that corrections often lead back to an earlier one.
CORRECTIONS = st.tuples(st.sampled_from(["A.", "B.", "C."]), st.sampled_from([None, "Beta"]), st.booleans())
# A number saves on one of the pages drawn so far.
STEPS = st.lists(st.just("draw") | st.integers(0, 5) | CORRECTIONS, min_size=4, max_size=14)


@pytest.fixture
def work(project):
    rater = studies.add_translator(project)
    studies.assign(project)
    return work_on(rater)


def stored_wordings(project):
    """None if the cell is empty."""
    rating = SegmentRating.objects.first()
    if rating is None:
        return None
    return rating.seen_source or wording(project), rating.seen_text or wording(project, "Beta")


@settings(max_examples=40)
@given(steps=STEPS)
def test_a_score_is_of_the_wordings_on_its_page(project, work, steps):
    number = number_of(work, "Beta")
    field = f"score/2/{number}/overall"
    writers = (f"writer-{count:03}" for count in itertools.count())
    with transaction.atomic():
        pages = [grid_for_rater(project, work)]
        expected = None
        for step in steps:
            if step == "draw":
                pages.append(grid_for_rater(project, work))
            elif isinstance(step, int):
                page = pages[step % len(pages)]
                sent = studies.batch([(field, studies.values_of(work).get(field), step)], next(writers))
                batch = SaveBatch.model_validate(sent | {"last_correction": page["last_correction"]})
                [answer] = save_changes(work.member, work.key, batch)["answers"]
                shown = page["segments"][1]["source"], page["segments"][1]["texts"][number - 1]
                if answer["outcome"] == "saved":
                    expected = shown
                else:
                    assert shown != (wording(project), wording(project, "Beta"))
            else:
                text, translation, rate_again = step
                is_changed = correct(project, text, translation, rate_again)["count"]
                if is_changed and rate_again and expected and expected[bool(translation)] != text:
                    expected = None
            assert stored_wordings(project) == expected
        transaction.set_rollback(True)
