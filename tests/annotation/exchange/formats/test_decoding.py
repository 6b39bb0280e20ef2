import pytest

from annotation.common.errors import Refused
from tests.support.files import read_all


def test_too_many_lines_are_refused():
    files = {"a.csv": "source,A" + "\n" * 2_000_001}
    with pytest.raises(Refused, match="limit of 2,000,000 lines"):
        read_all(files)


def test_one_bad_byte_does_not_turn_utf8_into_something_else():
    content = "source,A\nSchön groß.,Nice.\n".encode() + b"Caf\xe9.,Coffee.\nJa.,Yes.\n"
    with pytest.raises(Refused, match="line 3: It cannot be read as UTF-8"):
        read_all({"a.csv": content}, ("de", "en"))


def test_an_encoding_can_be_given():
    content = "source,A\nPrší.,Rain.\n".encode("cp852")
    assert read_all({"a.csv": content}, encoding="cp852") == [(None, "Prší.", {"A": "Rain."})]
    with pytest.raises(Refused, match="“rot13” is no known encoding"):
        read_all({"a.csv": content}, encoding="rot13")


@pytest.mark.parametrize(
    ("language", "text", "encoding"),
    [
        ("de", "Viele Grüße an die Väter.", "cp850"),
        ("cs", "Děkuji za kůň.", "cp852"),
        ("ru", "Идёт дождь.", "cp866"),
    ],
)
def test_the_code_pages_of_dos_are_recognised(language, text, encoding):
    content = f"source,A\nHello.,{text}\n".encode(encoding)
    assert read_all({"a.csv": content}, ("en", language)) == [(None, "Hello.", {"A": text})]
