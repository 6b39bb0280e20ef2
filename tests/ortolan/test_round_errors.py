"""A panel sees the errors marked in its drafts only if a coordinator shows them."""

from tests.support import studies
from tests.support.panels import Panel
from tests.support.studies import account_client, link_client, mark, rate, span, text_of, url


def test_a_panel_is_shown_the_marks_in_its_drafts_and_the_record_says_so(project):
    rater = studies.add_translator(project)
    studies.assign(project, protocol="esa")
    work = rater.assignments.get(document=project.documents.first())
    for name in ("Beta", "Gamma"):
        text = project.translations.get(name=name).texts.order_by("segment").first().text
        mark(work, 1, name, span(text, "x1y0" if name == "Beta" else "x2y0", "major", note="Secret."))
    rate(work)
    panel = Panel(project, documents=2)
    creator, coordinator = link_client(panel.members[0]), account_client(project)
    address = url("round-errors", project, panel.round.pk, panel.key)
    assert "x1y0" not in text_of(creator.get(address))

    shown = coordinator.post(url("show-round-errors", project, panel.round.pk), follow=True)
    assert "marks in 1 document" in text_of(shown)
    assert address in text_of(creator.get(url("round-text", project, panel.round.pk, panel.key)))
    page = text_of(creator.get(address))
    assert 'serious">x1y0</mark>' in page
    assert not any(secret in page for secret in ("x2y0", "Secret.", "Beta", rater.pseudonym))
    records = [
        text_of(coordinator.get(url("round-record", project, panel.round.pk, text.pk)))
        for text in panel.round.texts.order_by("pk")
    ]
    assert ["was shown the errors" in record for record in records] == [True, False]

    studies.assign(project, [panel.members[0]])
    assert "First finish rating" in text_of(creator.get(address))
