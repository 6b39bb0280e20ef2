"""Practice and checks in the protocols that have error spans."""

import pytest

from annotation.common.errors import Refused
from annotation.corrections.changes import TextCorrection
from annotation.corrections.correcting import correct_texts
from annotation.rating.exercises.typed_spans import read_typed_spans, spans_as_typed
from annotation.rating.grid.blind_page import grid_for_rater
from annotation.rating.models import Exercise
from annotation.rating.protocols.spans import is_in_place, read_spans
from annotation.rating.protocols.typology import WMT_TYPOLOGY, read_typology
from tests.support import studies
from tests.support.studies import account_client, add_translator, mark, rate, table, text_of, url

TEXT = "The cat\nsaw the other cat (2 times)."
MQM = read_typology(WMT_TYPOLOGY)


def test_expected_errors_are_typed_as_words_and_shown_again_as_typed():
    typed = "major Fluency/Grammar: cat (2)\nminor: cat saw\nmajor Accuracy/Omission: (omission)"
    spans = read_typed_spans(typed.upper().replace("CAT", "cat").replace("SAW", "saw"), TEXT, MQM)
    assert [(span.start, span.text) for span in spans] == [(22, "cat"), (4, "cat\nsaw"), (None, "")]
    assert spans_as_typed(spans, TEXT) == typed
    assert (read_typed_spans(" None ", TEXT, MQM), read_typed_spans("\n", TEXT, MQM)) == ([], None)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("major: cat", "2 times. Add which"),
        ("major: cat (3)", "does not have"),
        ("major: dog", "does not have “dog”"),
        ("cat", "with a severity and a colon"),
        ("major Wit: saw", "no category “wit”"),
    ],
)
def test_an_expected_error_that_is_unclear_is_refused(typed, message):
    with pytest.raises(Refused, match=message):
        read_typed_spans(typed, TEXT, MQM)


@pytest.mark.parametrize("protocol", ["grid", "da", "esa", "mqm"])
def test_practice_comes_ready_and_goes_only_with_work_of_its_protocol(project, protocol):
    client = account_client(project)
    rater, other = add_translator(project), add_translator(project)
    typed = {"purpose": "practice", "protocol": protocol, "with_faults": "on", "start": 1, "length": 3}
    typed |= {"document": project.documents.first().pk, "translations": project.translations.first().pk}
    address = client.post(url("exercises", project), typed).url
    planted = list(
        Exercise.objects.get().expectations.order_by("position").values("planted", "spans", "ranges")
    )
    assert "We doubled a word" in text_of(client.get(address))
    client.post(address, {"sent": ""})
    assert (
        list(Exercise.objects.get().expectations.order_by("position").values("planted", "spans", "ranges"))
        == planted
    )
    studies.assign(project, [rater], protocol=protocol)
    studies.assign(project, [other], protocol="grid-spans")
    [practice] = Exercise.objects.get().assignments.all()
    assert (practice.member, practice.protocol, practice.campaign.protocol) == (rater, protocol, protocol)
    rate(practice)
    feedback = grid_for_rater(project, practice)["feedback"]
    assert [bool(note["spans"]) for note in feedback] == [protocol in ("esa", "mqm")] * 3


@pytest.mark.parametrize("protocol", ["esa", "mqm"])
def test_a_check_knows_where_it_did_its_damage(project, protocol):
    translations = list(project.translations.all())
    check = studies.add_exercise(
        project.documents.first(), "check", range(1, 4), translations, protocol=protocol
    )
    attentive, elsewhere = add_translator(project), add_translator(project)
    studies.assign(project, protocol=protocol)
    category = {"category": "Other"} if protocol == "mqm" else {}
    for expectation in check.expectations.all():
        [damage] = read_spans(expectation.spans)
        assert is_in_place(damage, expectation.planted)
        starts = {attentive: damage.end - 1, elsewhere: 0}
        for rater, start in starts.items():
            span = {"start": start, "end": start + 1, "text": expectation.planted[start], "severity": "minor"}
            work = rater.assignments.get(exercise=check)
            assert (
                mark(work, expectation.position, expectation.translation.name, span | category)["outcome"]
                == "saved"
            )
    for rater in (attentive, elsewhere):
        for work in rater.assignments.all():
            rate(work)
    studies.analyse(project, "ratings")
    assert [(row["checks_passed"], row["checks"]) for row in table(project, "raters")] == [
        (3, 3),
        (0, 3),
    ]
    assert attentive.name in text_of(account_client(project).get(url("raters", project)))
    assert table(project, "error-spans") == []


def test_an_expected_error_stays_on_its_words_when_the_translation_is_corrected(project):
    alpha = project.translations.first()
    text = alpha.texts.order_by("segment").first()
    practice = studies.add_exercise(text.segment.document, "practice", range(1, 2), [alpha], protocol="esa")
    word = text.text.split()[1]
    account_client(project).post(
        url("exercise", project, practice.pk), {f"errors-1-{alpha.pk}": f"major: {word}"}
    )
    correct_texts(project, [TextCorrection(text.segment_id, alpha.pk, f"Now {text.text}")])
    work = studies.first_work(project, protocol="esa")
    rate(work)
    page = grid_for_rater(project, work)
    [expected] = page["feedback"][0]["spans"]
    assert page["segments"][0]["texts"][0][expected["start"] : expected["end"]] == word


def test_practice_of_two_segments_still_has_all_three_faults(project):
    translations = list(project.translations.all()[:2])
    practice = studies.add_exercise(
        project.documents.first(), "practice", range(1, 3), translations, with_faults=True
    )
    assert len({expectation.feedback for expectation in practice.expectations.all()}) == 3
