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
