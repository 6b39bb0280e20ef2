import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from lxml import html

from annotation.common.errors import Refused
from tests.support.studies import account_client, as_csv, make_project, sample_rows, table, text_of, url

UNREAD_RATERS = "source,system,mt,who,score\nEr kam.,X,He came.,1,80\nEr kam.,X,He came.,2,60\n"


class PreviewPage:
    """Sends the whole form, as a browser does."""

    def __init__(self, project, files):
        self.client = account_client(project)
        uploads = [
            SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())
            for name, content in files.items()
        ]
        self.address = self.client.post(url("upload", project), {"file": uploads}).url

    @property
    def form(self):
        return html.fromstring(text_of(self.client.get(self.address))).get_element_by_id("preview")

    @property
    def text(self):
        return re.sub(r"\s+", " ", " ".join(self.form.itertext()))

    def send(self, **fields):
        self.client.post(self.address, dict(self.form.form_values()) | fields)

    def press(self, label):
        [button] = [button for button in self.form.iter("button") if button.text_content() == label]
        self.send(**{button.get("name"): button.get("value", "")})


@pytest.fixture
def empty(db):
    return make_project([])


def test_the_preview_asks_and_then_shows_what_will_be_stored(empty):
    page = PreviewPage(empty, {"rated.csv": UNREAD_RATERS})
    assert "What is in “who”" in page.text
    page.press("Import")
    assert not empty.documents.exists()
    page.press("The raters")
    assert "rated Er kam. X 2 60" in page.text
    page.press("Import")
    assert [(row["segment"], row["score"]) for row in table(empty, "judgements")] == [(1, 80), (1, 60)]


def test_an_answer_holds_among_several_files(empty):
    page = PreviewPage(empty, {"rated.csv": UNREAD_RATERS, "more.csv": "source,Y\nEr kam.,He did come.\n"})
    page.press("The raters")
    page.press("Import")
    assert (len(table(empty, "texts")), len(table(empty, "judgements"))) == (2, 2)


def test_the_preview_asks_for_kinds_and_takes_none_for_granted(empty):
    page = PreviewPage(empty, {"a.csv": "source,A,B\nEr kam.,He came.,He come.\n"})
    assert "How were “ A ” , “ B ” made?".replace(" ", "") in page.text.replace(" ", "")
    page.send(**{"kind of column B": "machine"})
    page.press("Import")
    assert dict(empty.translations.values_list("name", "kind")) == {"A": "machine", "B": "not-stated"}


@pytest.mark.parametrize(
    ("field", "wrong", "right"),
    [("header_row", "99", "1"), ("separator", "pipe", "comma"), ("encoding", "utf-16", "utf-8")],
)
def test_no_choice_is_a_dead_end(empty, field, wrong, right):
    page = PreviewPage(empty, {"a.csv": as_csv(sample_rows())})
    page.send(**{field: wrong})
    assert "What will be added" not in page.text
    assert dict(page.form.form_values())[field] == wrong
    page.send(**{field: right})
    page.press("Import")
    assert len(table(empty, "segments")) == 6


def test_a_file_that_cannot_be_decoded_can_be_given_an_encoding(empty):
    page = PreviewPage(empty, {"a.csv": "source,A\nÃ¤ Ã¶ und é.,Three letters.\n".encode("cp1252")})
    assert "line 2: It cannot be read as UTF-8" in page.text
    page.send(encoding="cp1252")
    page.press("Import")
    assert table(empty, "segments")[0]["source"] == "Ã¤ Ã¶ und é."


def test_a_replacement_is_not_called_an_addition(project):
    rows = sample_rows()
    rows[1][2] = "Corrected."
    page = PreviewPage(project, {"texts.csv": as_csv(rows)})
    page.send(correct="on")
    assert "What will be replaced 1 replaced text" in page.text
    assert "What will be added" not in page.text


def test_the_api_names_its_own_options(empty):
    client = account_client(empty)
    address = url("api-imports", empty) + "?name=rated.csv&separator=,&encoding=latin-1"
    answer = client.post(address, UNREAD_RATERS, "text/csv")
    assert answer.status_code == 400
    assert "or column=who=rater or" in answer.json()["detail"]
    assert {"label": "The raters", "option": "column", "value": "who=rater"} in answer.json()["question"][
        "answers"
    ]
    assert client.post(address + "&column=who=rater", UNREAD_RATERS, "text/csv").json()["imported"]


def test_the_command_says_how_to_answer_and_how_to_state_kinds(empty, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("Ja, gut.;Yes.\nNein.;No, sir.\n")
    with pytest.raises(Refused, match="--separator comma or --separator semicolon"):
        call_command("import", empty.slug, str(path))
    told = io.StringIO()
    call_command("import", empty.slug, str(path), "--separator", ";", stdout=io.StringIO(), stderr=told)
    assert "--kind 'Column B=human'" in told.getvalue()


def test_googles_errors_by_page(db, data, settings):
    settings.LARGEST_IMPORT_IN_A_REQUEST = 10**7
    project = make_project([], languages=("en", "de"))
    page = PreviewPage(project, {"mqm_ted_ende.tsv": (data / "mqm/mqm_ted_ende.tsv").read_bytes()})
    assert "4,031 error spans" in page.text
    page.press("Import")
    assert len(table(project, "judgements")) == 7406


def test_import_looks_unavailable_while_a_question_is_open(empty):
    page = PreviewPage(empty, {"rated.csv": UNREAD_RATERS})
    assert page.form.get_element_by_id("confirm").get("class") == "unavailable"
    page.press("The raters")
    assert page.form.get_element_by_id("confirm").get("class") == "primary"


def test_the_preview_names_no_option_of_the_command(empty):
    page = PreviewPage(empty, {"a.tsv": 'source\tA\nJa.\t"Yes, please."\n'})
    assert "If they are part of the text, keep them." in page.text
    assert "--" not in page.text
