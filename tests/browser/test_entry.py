import pytest
from playwright.sync_api import expect

from annotation.projects.rubric import Rubric
from tests.support import studies
from tests.support.browsing import cursor, field, press, shown_scores

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


def row(grid, prefix="score/1/1/"):
    """The translation's scores, once they are the same on the page and in the database."""
    stored = grid.settled()
    shown = shown_scores(grid.page, prefix)
    assert shown == [
        f"{stored[prefix + key]:g}" if prefix + key in stored else "" for key in grid.project.rubric.keys
    ]
    return " ".join(score or "_" for score in shown)


def test_nothing_is_filled_in_and_the_cursor_is_in_the_first_empty_cell(grid):
    assert (set(shown_scores(grid.page, "score/")), cursor(grid.page)) == ({""}, "score/1/1/spelling")
    grid.type("t44")
    grid.page.reload()
    expect(field(grid.page, "score/1/2/grammar")).to_be_focused()


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("5 , 7 0 4", "5.7 0 4 _ _ _ _"),
        ("0 . 5 6 . 0 . 5", "0.5 6 0.5 _ _ _ _"),
        ("6 4 , 5 Space", "6 4.5 4.5 4.5 4.5 4.5 4.5"),
        ("3 t", "3 6 6 6 6 6 6"),
        ("7 , 5 9 Escape 4", "4 _ _ _ _ _ _"),
        ("6 , 5 Delete 5 , 5", "5.5 _ _ _ _ _ _"),
        ("5 , 7 5 4 m NumpadSubtract 9", "5.75 4 5.9 _ _ _ _"),
        ("5 Tab 4 , 2 Tab Tab 3", "5 4.2 _ 3 _ _ _"),
        ("1 2 3 Backspace Backspace 4", "1 4 _ _ _ _ _"),
        ("1 , Backspace 2", "1 2 _ _ _ _ _"),
        ("1 2 3 ArrowLeft Delete Home 5", "5 _ 3 _ _ _ _"),
        ("1 2 , 5 t Control+z Control+z 4", "1 4 _ _ _ _ _"),
        ("1 t Control+z Control+z Control+y Control+Shift+Z", "1 6 6 6 6 6 6"),
        ("5 , 2 ArrowLeft F2 5 Tab 1", "5.25 1 _ _ _ _ _"),
        ("5 ArrowLeft F2 7 Enter Escape", "5 _ _ _ _ _ _"),
    ],
)
def test_keys(grid, keys, expected):
    press(grid.page, *keys.split())
    assert row(grid) == expected


def test_moving_about(grid):
    for keys, expected in [
        ("5 Enter", "score/2/1/spelling"),
        ("ArrowDown ArrowDown ArrowDown", "total/1/spelling"),
        ("ArrowLeft", "score/3/3/overall"),
        ("Shift+Enter Shift+Tab", "score/2/3/pragmatics"),
        ("e Escape c Tab", "score/2/3/pragmatics"),
        ("Control+End n", "score/1/1/terminology"),
        ("Control+End Tab", ""),
    ]:
        press(grid.page, *keys.split())
        assert cursor(grid.page) == expected


def test_a_refused_score_says_why_at_its_cell_and_holds_the_cursor(grid):
    page = grid.page
    grid.type("57")
    expect(page.locator("#remark")).to_have_text("7 is not between 0 and 6.")
    grid.type("43")
    field(page, "score/1/3/style").click()
    press(page, "Shift+Tab")
    refused = field(page, "score/1/1/terminology")
    expect(refused).to_be_focused()
    expect(refused).to_have_value("743")
    cell = refused.bounding_box()
    assert 0 < page.locator("#callout").bounding_box()["y"] - cell["y"] - cell["height"] < 10
    page.get_by_role("button", name="Clear it").click()
    grid.type("243")
    assert row(grid) == "5 2 4 3 _ _ _"


def test_the_quick_rule_explains_itself_until_it_is_known_and_offers_the_second_decimal(grid):
    page = grid.page
    grid.type("5.754")
    expect(page.locator("#callout")).to_contain_text(
        "This score is 5.7. After one decimal the cursor moves on"
    )
    page.get_by_role("button", name="Make it 5.75").click()
    grid.type("3.2")
    page.get_by_role("button", name="Got it").click()
    page.reload()
    grid.type("1.25")
    expect(page.locator("#remark")).to_be_empty()
    page.locator("#outcome").get_by_role("button", name="Make it 1.25").click()
    assert row(grid) == "5.75 4 3.2 1.25 _ _ _"


@pytest.mark.parametrize(
    "keys",
    [
        [("ř", "Digit5"), (",", "Comma"), ("ý", "Digit7"), ("é", "Digit0"), ("+", "Digit1"), ("t", "KeyT")],
        [("(", "Digit5"), (",", "KeyM"), ("è", "Digit7"), ("à", "Digit0"), ("&", "Digit1"), ("t", "KeyT")],
        [
            ("5", "Numpad5"),
            (",", "NumpadDecimal"),
            ("7", "Numpad7"),
            ("0", "Numpad0"),
            ("1", "Numpad1"),
            ("+", "NumpadAdd"),
        ],
        [("5", "Digit5"), ("ת", "Comma"), ("7", "Digit7"), ("0", "Digit0"), ("1", "Digit1"), ("א", "KeyT")],
    ],
    ids=["Czech", "French", "keypad", "Hebrew"],
)
def test_digits_need_no_shift_on_other_keyboards(grid, keys):
    devtools = grid.page.context.new_cdp_session(grid.page)
    for key, code in keys:
        devtools.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code, "text": key})
    assert row(grid) == "5.7 0 1 6 6 6 6"


def test_a_scale_to_100_waits_for_a_separator(site):
    grid = site.grid(rubric=Rubric.from_lines("A\nB\nC\nD\nE", 0, 100))
    press(grid.page, *"85 100", "Tab", "7", "Tab", *"0 580")
    expect(grid.page.locator("#remark")).to_have_text("580 is not between 0 and 100.")
    press(grid.page, "Escape", *"12,5")
    assert row(grid) == "85 100 7 0 12.5"


def test_pasting_rows_is_all_or_nothing(site):
    grid = site.grid(device=CLIPBOARD)
    for text in ("5,25\t\t4\r\n1\t2\t3\r\n", "1 2 nine", "\t".join("1" * 22)):
        grid.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        press(grid.page, "Control+v")
    expect(grid.page.locator("#remark")).to_contain_text("Nothing was pasted")
    press(grid.page, "Control+c", "ArrowRight")
    grid.page.locator(".source-text").first.click()
    press(grid.page, "Control+v")
    assert (row(grid), row(grid, "score/2/1/")) == ("5.25 5.25 4 _ _ _ _", "1 2 3 _ _ _ _")


def test_identical_translations_are_marked_and_one_key_copies_their_scores(site):
    grid = site.grid(
        [["source", "A", "B", "C"], ["Ja.", "Yes.", "Yes.", "Yes."], ["Nein.", "No.", "Nope.", "Nay."]]
    )
    expect(grid.page.locator(".twins")).to_have_text(
        ["Same text as 2, 3", "Same text as 1, 3", "Same text as 1, 2"]
    )
    grid.type("12ts")
    assert (row(grid, "score/1/2/"), cursor(grid.page)) == ("1 2 6 6 6 6 6", "score/1/3/spelling")


def test_a_twins_label_does_nothing_and_its_button_says_what_it_replaced(site):
    grid = site.grid([["source", "A", "B"], ["Ja.", "Yes.", "Yes."]])
    grid.type("t3 ")
    grid.page.get_by_text("Same text as 2").click()
    assert (row(grid), row(grid, "score/1/2/")) == ("6 6 6 6 6 6 6", "3 3 3 3 3 3 3")
    grid.page.get_by_role("button", name="Copy scores here").first.click()
    assert (row(grid), row(grid, "score/1/2/")) == ("3 3 3 3 3 3 3", "3 3 3 3 3 3 3")
    grid.page.reload()
    outcome = grid.page.locator("#outcome")
    expect(outcome).to_contain_text("Replaced 7 scores in Segment 1, Translation 1.")
    outcome.get_by_role("button", name="Undo").click()
    assert row(grid) == "6 6 6 6 6 6 6"


def test_the_keypad_does_what_the_keys_do_and_stays_where_it_is(grid):
    keypad = grid.page.locator("#keypad")
    place = keypad.bounding_box()
    for key in (
        "4",
        "Decimal point",
        "5",
        "Next",
        "Next",
        "3",
        "2",
        "Backspace",
        "Top",
        "Undo",
        "Redo",
        "Top",
    ):
        keypad.get_by_role("button", name=key, exact=True).click()
    field(grid.page, "score/1/1/overall").click()
    keypad.get_by_role("button", name="Clear").click()
    field(grid.page, "score/1/1/grammar").dblclick()
    for key in ("Decimal point", "2", "5"):
        keypad.get_by_role("button", name=key, exact=True).click()
    grid.page.locator("#progress").click()
    assert (row(grid), cursor(grid.page)) == ("4.5 _ 3.25 6 6 6 _", "score/1/1/overall")
    assert keypad.bounding_box() == place


def test_touch_alone_will_do_on_a_tablet(site):
    grid = site.grid(
        studies.sample_rows(1, 3, list("ABCD")),
        {"has_touch": True, "viewport": {"width": 768, "height": 1024}},
    )
    field(grid.page, "score/2/4/terminology").tap()
    for key in ("5", "3", "Decimal point", "5"):
        grid.page.locator("#keypad").get_by_role("button", name=key, exact=True).tap()
    field(grid.page, "score/2/4/meaning").tap()
    grid.page.get_by_role("button", name="Repeat").tap()
    assert row(grid, "score/2/4/") == "_ 5 3.5 3.5 3.5 3.5 3.5"


def test_submit_says_what_is_missing_then_points_out_slips_without_blocking(grid):
    page = grid.page
    grid.type("5t" + "2 " + "teEdited.")
    press(page, "Escape", *"t" * 8)
    press(page, "Control+Enter")
    expect(page.locator("#submitting")).to_contain_text("Whole passage, Translation 3: all")
    press(page, "Enter", "t", "Control+Enter")
    expect(page.locator(".findings li")).to_contain_text(
        [
            "1: the top score overall, though Spelling is 5",
            "2: Spelling is 2, but the text is not edited",
            "3: edited, though every",
        ]
    )
    press(page, "Enter")
    expect(page.get_by_text("That was all of it")).to_be_visible()
    page.get_by_role("link", name="doc1").click()
    expect(page.locator("#closed")).to_contain_text("has been submitted")
    grid.type("0")
    assert row(grid) == "5 6 6 6 6 6 6"
