from playwright.sync_api import expect

from annotation.projects.members.links import find_link
from annotation.projects.models import Kind, Project
from tests.support import studies
from tests.support.studies import url


def test_enter_in_a_field_or_on_a_checkbox_presses_no_button_that_is_guarded(site):
    project = studies.make_project()
    project.translations.update(kind=Kind.NOT_STATED)
    page = site.signed_in(studies.account_for(project))
    expect(page.get_by_role("heading", name="Projects")).to_be_visible()
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.url))
    page.goto(url("delete-project", project))
    page.get_by_label("Type the project’s name").fill(project.name)
    page.keyboard.press("Enter")
    page.goto(url("texts", project))
    page.get_by_role("checkbox", name="Alpha").press("Enter")
    page.get_by_role("button", name="Machine", exact=True).click()
    expect(page.locator("#kinds")).to_have_count(0)
    assert len(sent) == 1
    assert set(Project.objects.get().translations.values_list("kind", flat=True)) == {Kind.MACHINE}


def test_a_double_click_and_a_reload_keep_the_link(site):
    project = studies.make_project([])
    member = studies.add_translator(project)
    page = site.signed_in(studies.account_for(project))
    expect(page.get_by_role("heading", name="Projects")).to_be_visible()
    page.goto(url("person", project, member.pk))
    # By script, since a late second click of the mouse would land on the next page.
    button = page.get_by_role("button", name="Make a new link")
    button.evaluate("button => { setTimeout(() => button.click()); setTimeout(() => button.click(), 10); }")
    link = page.locator("#link-1").input_value()
    page.wait_for_load_state()
    page.reload()
    expect(page.locator("#link-1")).to_have_value(link)
    assert find_link(link.split("/")[-2])
    assert member.links.count() == 1
