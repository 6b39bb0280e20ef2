import pytest

from annotation.common.errors import Refused
from tests.support.files import bundles, case, read_all


def test_a_targets_own_language_is_checked():
    with pytest.raises(Refused, match="only English to French"):
        read_all(case("xliff", "xliff-target-xml-lang.xlf"), ("en", "de"))


def test_one_variant_of_a_language_is_read():
    files = case("xliff", "xliff-two-files-same-original.xlf")
    [(_, _, texts)] = read_all(files, ("en", "pt-BR"))
    assert list(texts.values()) == ["O ônibus está atrasado."]
    with pytest.raises(Refused, match="into pt-BR and pt-PT"):
        read_all(files, ("en", "pt"))


@pytest.mark.parametrize(
    ("name", "given", "stated"),
    [
        ("tmx-header-en-tuv-en-US.tmx", ("", ""), ("en-US", "de-DE")),
        ("tmx-srclang-all.tmx", ("", ""), ("en", "de")),
        ("tmx-nb-no.tmx", ("en", "nb"), ("en", "no")),
    ],
)
def test_a_wider_language_covers_a_narrower(name, given, stated):
    [bundle] = bundles(case("tmx", name), given)
    assert (bundle.languages, bundle.segments[0].source) == (stated, "It is raining.")


def test_a_document_of_the_reverse_direction_has_the_same_reference():
    rows = read_all(case("wmt", "wmtxml-reverse-direction.xml"), ("en", "de"))
    assert [texts for *_, texts in rows] == [{"A": "Es regnet."}, {"A": "Die Tür ist rot."}]
