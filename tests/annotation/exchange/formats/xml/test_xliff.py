from tests.support.files import read_all


def test_xliff_as_a_cat_tool_segments_it():
    marks = (
        '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2"><g id="1">{}</g><x id="2"/></mrk>'.format
    )
    content = f"""<xliff version="1.2">
        <file original="a.docx" source-language="en-US" target-language="de-DE"><body>
        <trans-unit translate="no"><source>Code</source></trans-unit>
        <trans-unit><source>One. Two.</source><seg-source>{marks("One.", "Two.")}</seg-source>
        <target>{marks("Eins.", "Zwei.")}</target><alt-trans><target>No.</target></alt-trans></trans-unit>
        </body></file></xliff>"""
    assert read_all({"X.sdlxliff": content}) == [
        ("a.docx", "One.", {"X": "Eins."}),
        ("a.docx", "Two.", {"X": "Zwei."}),
    ]
