"""Marking errors in a browser, as a rater's hand does."""

import json

# Asks the browser where a letter is drawn, and shares no code with the page.
MIDDLE_OF_LETTER = """(element, offset) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
        const letters = [...node.data];
        if (offset >= letters.length) {
            offset -= letters.length;
            continue;
        }
        const range = new Range();
        range.setStart(node, letters.slice(0, offset).join("").length);
        range.setEnd(node, letters.slice(0, offset + 1).join("").length);
        const box = [...range.getClientRects()].find((box) => box.width);
        return box && [box.x + box.width / 2, box.y + box.height / 2];
    }
}"""


def text_at(page, position=1, column=1):
    """Column 0 is the source."""
    row = page.locator(".segment").nth(position - 1)
    return row.locator("> *").nth(column).locator(".shown-text").first


def point_at(text, offset):
    """None for a letter that takes no room, such as a line break."""
    text.scroll_into_view_if_needed()
    return text.evaluate(MIDDLE_OF_LETTER, offset)


def point_of(text, words):
    return point_at(text, text.text_content().index(words))


def click_word(text, words):
    text.page.mouse.click(*point_of(text, words))


def drag(text, first, last, by_letter=False):
    """From the letter at one offset to that at another."""
    page = text.page
    start, end = point_at(text, first), point_at(text, last)
    if by_letter:
        page.keyboard.down("Alt")
    page.mouse.move(*start)
    page.mouse.down()
    if start != end:
        # No hand goes straight, and two narrow letters are nearer than a click may slip.
        page.mouse.move(start[0], start[1] + 5)
        page.mouse.move(*end)
    page.mouse.up()
    if by_letter:
        page.keyboard.up("Alt")


def drag_over(text, words, by_letter=False):
    start = text.text_content().index(words)
    drag(text, start, start + len(words) - 1, by_letter)


def grade_button(page, severity, category=""):
    if category:
        return page.get_by_label(f"{severity.title()}: {category}", exact=True)
    return page.locator("#mark-severities button", has_text=severity.title())


def stored_spans(grid, position=1, column=1, parts=("text", "severity")):
    """None if the text is not answered."""
    value = grid.settled().get(f"spans/{position}/{column}")
    return value and [tuple(span[part] for part in parts) for span in json.loads(value)]
