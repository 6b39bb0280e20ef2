import pytest

from annotation.common.errors import Refused
from annotation.rating.protocols.typology import WMT_TYPOLOGY, read_typology

HEAD = "Severities\n  Major: 5\n  Minor: 1\n"


@pytest.mark.parametrize(
    ("severity", "category", "weight"),
    [
        ("major", "Accuracy/Mistranslation", 5),
        ("minor", "Style/Awkward", 1),
        ("minor", "Fluency/Punctuation", 0.1),
        ("major", "Fluency/Punctuation", 5),
        ("minor", "Non-translation", 25),
        ("major", "Source issue", 0),
    ],
)
def test_the_default_weights_are_wmts(severity, category, weight):
    assert read_typology(WMT_TYPOLOGY).weight(severity, category) == weight


def test_a_list_as_people_type_it():
    typed = "- severities:\r\n\t- MAJOR: 10\r\n\t- minor : 0,5\r\n\r\n"
    typed += "Style: 2\r\n    * Tone\r\n    * Wit: Minor 0; major 3\r\n"
    typology = read_typology(typed)
    assert list(typology.severities.items()) == [("minor", 0.5), ("major", 10)]
    assert typology.categories == {
        "Style/Tone": {"minor": 2, "major": 2},
        "Style/Wit": {"minor": 0, "major": 3},
    }


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Style", "Under a line “Severities”"),
        (HEAD, "1 to 300 categories"),
        ("Severities\n  Major\nStyle", "Line 2: Give a severity one weight"),
        (HEAD + "Style: critical 9", "Line 4: The severities are minor and major"),
        (HEAD + "Style: heavy", "Line 4: “heavy” is no weight"),
        (HEAD + "Style\nstyle", "Line 5: “style” is there twice"),
        (HEAD + "Style/Tone", "Line 4: It needs a name without a slash"),
    ],
)
def test_a_faulty_list_is_refused_at_its_line(typed, message):
    with pytest.raises(Refused, match=message):
        read_typology(typed)
