import io
import json

import pandas as pd
import pytest

from tests.support import studies
from tests.support.studies import account_client, enter, make_project, table, url

ODD = [
    "a, b",
    'say "so"',
    "two\nlines",
    "a\u2028b",
    "NA",
    "007",
    "- Hello.",
    "=1+1",
    "'tis",
    "@x",
    "<b>",
    "_x000D_",
]


def download(project, name, extension, query=""):
    response = account_client(project).get(url("download", project, name, extension) + query)
    return b"".join(response.streaming_content)


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_odd_texts_survive_export_and_import(db, extension):
    project = make_project([["document", "source", "=A"], *(["-doc", f"{text}", text] for text in ODD)])
    copy = make_project([], "Copy")
    studies.import_file(copy, download(project, "segments", extension), f"segments.{extension}")
    assert [row["=A"] for row in table(copy, "segments")] == ODD
    assert table(copy, "segments") == table(project, "segments")


def test_ratings_stand_under_their_translations_names_and_missing_is_not_zero(project):
    assignment = studies.first_work(project)
    number = assignment.columns.get(translation__name="Beta").number
    enter(
        assignment,
        {f"score/2/{number}/style": 0, f"edit/2/{number}": "=SUM(A1)", "comment/2": "Hm.", "active": 90},
    )
    assert download(project, "segment-ratings", "jsonl") == b""
    content = download(project, "segment-ratings", "csv", "?unfinished")
    assert content.startswith(b"\xef\xbb\xbfdocument,segment,translation,rater,expertise,spelling,")
    frame = pd.read_csv(io.BytesIO(content))
    [row] = frame.dropna(subset="style").to_dict("records")
    assert (row["translation"], row["segment"], row["style"], row["column"]) == ("Beta", 2, 0, number)
    assert (row["post_edit"], row["comment"], row["status"]) == ("'=SUM(A1)", "Hm.", "started")
    assert (frame["post_edit"] == frame["text"]).sum() == 8
    [line, *_] = download(project, "document-ratings", "jsonl", "?unfinished").splitlines()
    assert [json.loads(line)[key] for key in ("overall", "minutes", "active_minutes")] == [None, None, 1.5]
