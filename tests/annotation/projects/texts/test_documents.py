import pytest

from annotation.common.errors import Refused
from annotation.projects import signals
from annotation.projects.lifecycle import set_state
from annotation.projects.models import ProjectState
from annotation.projects.texts.documents import rename_document, set_retired
from tests.support import studies
from tests.support.corrections import work_on
from tests.support.studies import account_client, import_file, sample_rows, table, text_of, url


def test_files_with_a_former_name_find_the_document(project):
    document = project.documents.first()
    client = account_client(project)
    for name in ("Erste", "Zweite"):
        client.post(url("rename-document", project, document.pk), {"name": name})
    summary = import_file(project, sample_rows(names=[*studies.NAMES, "Delta"]))
    assert summary.changes == ["1 translation", "6 translated segments"]
    assert "“doc1” is now called “Zweite”." in summary.remarks
    import_file(project, "document,segment,system,score\nerste,1,Beta,70\n", "da.csv")
    assert table(project, "judgements")[0]["document"] == "Zweite"


def test_a_name_belongs_to_one_document(project):
    first, second = project.documents.all()
    with pytest.raises(Refused, match="Another document is called “doc2”"):
        rename_document(first, "DOC2")
    rename_document(first, "Erste")
    rename_document(second, "doc1")
    assert list(project.documents.values_list("name", "former_names")) == [("Erste", []), ("doc1", ["doc2"])]


def test_retiring_says_first_what_it_does_and_can_be_undone(project):
    rater = studies.add_translator(project)
    studies.assign(project)
    studies.rate(work_on(rater))
    document = project.documents.first()
    client = account_client(project)
    page = text_of(client.get(url("retire-document", project, document.pk)))
    assert "No longer counted: 9 segment ratings and 3 document ratings." in page
    assert len(table(project, "segment-ratings")) == 9

    page = text_of(client.post(url("retire-document", project, document.pk), follow=True))
    assert "This document is retired" in page
    assert table(project, "segment-ratings") == []
    assert [row["retired"] for row in table(project, "documents")] == [1, 0]
    assert "Retired, and so in no result: doc1." in import_file(project, sample_rows()).remarks
    client.post(url("bring-back-document", project, document.pk))
    assert len(table(project, "segment-ratings")) == 9


def test_retiring_is_signalled_once(project):
    heard = []

    def hear(document, actor, **_):
        heard.append((document.name, actor))

    signals.document_retired.connect(hear)
    for _ in range(2):
        set_retired(project.documents.first(), True, "Sample coordinator")
    signals.document_retired.disconnect(hear)
    assert heard == [("doc1", "Sample coordinator")]


def test_the_api_renames_and_retires(project):
    client = account_client(project)
    address = url("api-document", project, project.documents.first().pk)
    change = {"name": "Erste", "is_retired": True}
    preview = client.patch(address, change | {"dry_run": True}, "application/json").json()
    assert client.get(address).json()["name"] == "doc1"
    assert client.patch(address, change, "application/json").json() == preview
    assert client.get(address).json().items() >= change.items()


def test_a_closed_project_says_why_a_document_is_not_brought_back(project):
    project.documents.update(is_retired=True)
    set_state(project, ProjectState.CLOSED, "Sample")
    address = url("bring-back-document", project, project.documents.first().pk)
    assert "Reopen it first" in text_of(account_client(project).post(address, follow=True))
