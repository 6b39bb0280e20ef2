"""Driving the pages on which a panel works."""

SELECT = """(element, [first, last]) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const range = new Range();
    let node = walker.nextNode();
    while (!node.data.includes(first)) node = walker.nextNode();
    range.setStart(node, node.data.indexOf(first));
    while (!node.data.includes(last)) node = walker.nextNode();
    range.setEnd(node, node.data.indexOf(last) + last.length);
    getSelection().removeAllRanges();
    getSelection().addRange(range);
}"""
DELAY = """{
    const send = fetch;
    const halfway = () => new Promise((resolve) => setTimeout(resolve, %d / 2));
    window.fetch = async (...request) => {
        await halfway();
        const response = await send(...request);
        await halfway();
        return response;
    };
}"""


def enter(site, member, delay_ms=0, **device):
    """The page of the member's next work. With a delay, its scripts' requests take that much longer."""
    page = site.browser.device(**device)
    if delay_ms:
        page.add_init_script(DELAY % delay_ms)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(site.link(member))
    page.get_by_role("button", name="Start").click()
    page.wait_for_selector(".draft-row, .selected")
    return page


def select_from(page, selector, first, last):
    """Selects from the first words to the last, as a drag would."""
    page.locator(selector).evaluate(SELECT, [first, last])
