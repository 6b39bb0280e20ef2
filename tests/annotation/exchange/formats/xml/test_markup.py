import pytest

from annotation.common.errors import Refused
from tests.support.files import read_all

TMX = '{}<tmx><header srclang="en"/><body><tu><tuv xml:lang="en"><seg>{}</seg></tuv></tu></body></tmx>'


def test_xml_reads_nothing_from_outside(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden")
    (definitions := tmp_path / "outside.dtd").write_text('<!ENTITY e "hidden">')
    for doctype in (f'[<!ENTITY e SYSTEM "{secret.as_uri()}">]', f'SYSTEM "{definitions.as_uri()}"'):
        with pytest.raises(Refused, match="entity") as refusal:
            read_all({"a.tmx": TMX.format(f"<!DOCTYPE tmx {doctype}>", "&e;")})
        assert "hidden" not in str(refusal.value)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.tmx": TMX.format("", "<hi>" * 100 + "</hi>" * 100)}, "limit of 100"),
        ({"a.tmx": TMX.format("", "AT&T")}, "line 1: This is not valid XML"),
        ({"a.tmx": TMX.format("", "x" * 20_001)}, "limit is 20,000"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else next(iter(value)),
)
def test_bad_files_name_the_place_and_the_cause(files, cause):
    with pytest.raises(Refused, match=cause):
        read_all(files)
