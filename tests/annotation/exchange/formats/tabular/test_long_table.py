import pytest

from annotation.common.errors import Refused
from tests.support.files import bundles, read_all


def test_a_long_table_brings_its_reference_and_scores():
    [bundle] = bundles(
        {"da.csv": "source;reference;system;hypothesis;score\nOne.;Eins.;X;Ein.;0,5\nOne.;Eins.;Y;1.;NA\n"}
    )
    assert bundle.segments[0].texts == {"reference": "Eins.", "X": "Ein.", "Y": "1."}
    assert [(each.translation, each.score) for each in bundle.judgements["da", None, False]] == [("X", 0.5)]


def test_systems_in_different_orders_are_refused():
    files = {"t.csv": "source,system,text\nA.,X,a\nB.,X,b\nB.,Y,b\nA.,Y,a\n"}
    with pytest.raises(Refused, match="different orders"):
        read_all(files)


def with_segment_ids(*ids):
    """Two systems' texts of two sources."""
    rows = ["One.,X,Eins.", "One.,Y,Ein.", "Two.,X,Zwei.", "Two.,Y,Zwo."]
    lines = [f"doc,{segment_id},{row}" for segment_id, row in zip(ids, rows, strict=True)]
    return {"t.csv": "\n".join(["document,segment,source,system,text", *lines])}


@pytest.mark.parametrize("spoiled", ["", "n/a", "about 1"])
def test_a_row_that_has_lost_its_segments_number_is_refused(spoiled):
    with pytest.raises(Refused, match=r"row 3: .*source of segment 1 \(row 2\)"):
        read_all(with_segment_ids("1", spoiled, "2", "2"))


@pytest.mark.parametrize("spelling", ["01", "\N{FULLWIDTH DIGIT ONE}"])
def test_a_segments_number_may_be_spelled_in_two_ways(spelling):
    [bundle] = bundles(with_segment_ids(spelling, "1", "2", "2"))
    assert [segment.texts for segment in bundle.segments] == [
        {"X": "Eins.", "Y": "Ein."},
        {"X": "Zwei.", "Y": "Zwo."},
    ]


def test_a_source_may_recur_under_an_id_that_is_no_number():
    [bundle] = bundles(
        {"t.csv": "segment,source,system,text\n1,Yes.,X,Ja.\n1a,Yes.,X,Doch.\n2,No.,X,Nein.\n"}
    )
    assert [segment.texts["X"] for segment in bundle.segments] == ["Ja.", "Doch.", "Nein."]
