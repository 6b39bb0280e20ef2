from playwright.sync_api import expect

from tests.support.studies import account_for, make_project, table, url

RATED = "source,system,mt,who,score\nEr kam.,X,He came.,1,80\nEr kam.,X,He came.,2,60\nJa.,X,,1,0\n"


def test_a_question_is_answered_and_the_stored_rows_follow_each_choice(site):
    project = make_project([])
    page = site.signed_in(account_for(project))
    page.goto(url("upload", project))
    page.get_by_label("Files").set_input_files(
        {"name": "rated.csv", "mimeType": "text/csv", "buffer": RATED.encode()}
    )
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="The raters").click()
    expect(page.locator("#stored")).to_contain_text("empty output")
    page.get_by_label("Role of column E").select_option("penalty")
    expect(page.locator("#stored")).to_contain_text("penalty 80")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("status")).to_contain_text("Imported from rated.csv")
    assert [row["penalty"] for row in table(project, "judgements")] == [80, 60, 0]


def test_a_slow_click_on_import_counts_though_leaving_the_field_changes_the_preview(site):
    project = make_project([])
    page = site.signed_in(account_for(project))
    page.goto(url("upload", project))
    file = {"name": "texts.csv", "mimeType": "text/csv", "buffer": b"source,Alpha\nEr kam.,He came.\n"}
    page.get_by_label("Files").set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Name of column B").fill("A name that is long enough to take further lines " * 2)
    page.get_by_role("button", name="Import").click(delay=1000)
    expect(page.get_by_role("status")).to_contain_text("Imported from texts.csv")
