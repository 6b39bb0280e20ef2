import pytest

from tests.support.files import bundles, case, read_all, zipped


def pairs(files):
    return [(source, *texts.values()) for _, source, texts in read_all(files)]


def test_tracked_changes_are_accepted_and_listed():
    assert pairs(case("tracked-deletion", "edit.sdlxliff")) == [("Der Zug ist spät.", "The train is late.")]
    memoq = case("tracked-deletion", "edit.mqxliff")
    packed = zipped({"document.mqxliff": memoq["edit.mqxliff"], "skeleton.xml": "<skeleton/>"})
    for files in (memoq, {"edit.mqxlz": packed}, {"all.zip": zipped({"edit.mqxlz": packed})}):
        assert read_all(files) == [("note.docx", "The door is red.", {"edit": "Die Tür ist rot."})]
        assert "1 tracked deletion" in bundles(files)[0].remarks[0]


def test_placeholders_stay_visible():
    assert pairs(case("placeholder", "notice.xlf")) == [("Wir sind zu Hause.", "We're at home.")]
    assert pairs(case("placeholder", "line-break.tmx")) == [
        ("First line {1} second line", "Erste Zeile {1} zweite Zeile")
    ]
    assert pairs(case("xliff", "xliff-placeholders.xlf")) == [
        ("You owe %s euros.", "Sie schulden %s Euro."),
        ("Name Price", "Name Preis"),
        ("Press here.", "Hier."),
    ]


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ('One<x id="7"/>two', "One\ntwo"),
        ('Call <x id="locked1" xid="lockTU_1"/> now', "Call Acme now"),
        ('<x id="8"/> files were <bx id="9"/>lost<ex id="9"/>', "{8} files were lost"),
        ('Hi <ph id="1">&lt;mq:rxt displaytext="n" val="{name}" /&gt;</ph>!', "Hi {name}!"),
        ('A<ph id="1">&lt;mq:ch val="&#9;" /&gt;</ph>B', "A B"),
        ('<bpt id="1">{}</bpt>Bold<ept id="1">{}</ept> <ph id="2">&lt;img src="a"/&gt;</ph>', "Bold {2}"),
        ('un<mrk mtype="x-sdl-location" mid="a"/>broken', "unbroken"),
    ],
)
def test_the_codes_of_trados_and_memoq(source, shown):
    content = f"""<xliff version="1.2"><file original="a" source-language="en" target-language="de">
        <header><tag-defs><tag id="7"><ph name="br">&lt;br/&gt;</ph></tag></tag-defs></header><body>
        <trans-unit translate="no" id="lockTU_1"><source>Acme</source></trans-unit>
        <trans-unit id="1"><source>{source}</source></trans-unit></body></file></xliff>"""
    assert pairs({"a.xlf": content}) == [(shown,)]
