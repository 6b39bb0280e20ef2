import pytest

from annotation.common.errors import Refused
from tests.support.files import read_all

ENGLISH = (
    "The government has decided that the new bridge will not be opened before the end of the year. "
    "Many people who live nearby have complained about the noise of the work."
)
GERMAN = (
    "Die Regierung hat entschieden, dass die neue Brücke nicht vor dem Ende des Jahres eröffnet wird. "
    "Viele Menschen, die in der Nähe wohnen, haben sich über den Lärm der Arbeiten beschwert."
)


def test_the_script_shows_which_column_is_the_source():
    [(_, source, _)] = read_all({"a.tsv": "It is raining.\tИдёт дождь.\n"}, ("ru", "en"))
    assert source == "Идёт дождь."


def test_columns_that_seem_to_go_the_other_way_are_asked_about():
    with pytest.raises(Refused, match="No header names the source"):
        read_all({"a.tsv": f"{ENGLISH}\t{GERMAN}\n"}, ("de", "en"))
    assert read_all({"a.tsv": f"{GERMAN}\t{ENGLISH}\n"}, ("de", "en"))[0][1] == GERMAN


def test_a_header_that_is_not_understood_does_not_make_the_first_column_the_source():
    with pytest.raises(Refused, match="No header names the source"):
        read_all({"a.csv": "Käännös,Lähde\nIt rains.,Sataa.\n"}, ("fi", "en"), header_row=1)


def test_a_column_in_the_sources_language_is_asked_about():
    with pytest.raises(Refused, match="Answer with --column Umfeld=note"):
        read_all({"a.tsv": "source\tUmfeld\tA\n" + f"Ja.\t{GERMAN}\t{ENGLISH}\n" * 2}, ("de", "en"))
