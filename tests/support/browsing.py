"""Driving Chromium."""

import shutil

from playwright.sync_api import expect

from tests.support.tools import require

CHROMIUM_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
PASSWORD = "a sample password"

expect.set_options(timeout=15_000)


def chromium_path():
    """The headless shell is the same engine, and opens pages much sooner."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    [name] = require("Chromium", *names)
    return shutil.which(name)


class Browser:
    """Notes every script error and every violation of the content security policy."""

    def __init__(self, chromium):
        self.chromium, self.contexts, self.faults = chromium, [], []

    def device(self, **options):
        """A page with cookies and storage of its own."""
        context = self.chromium.new_context(**{"viewport": {"width": 1366, "height": 768}, **options})
        context.set_default_timeout(20_000)
        context.on("weberror", lambda error: self.faults.append(str(error.error)))
        context.on("console", lambda line: "Content Security" in line.text and self.faults.append(line.text))
        self.contexts.append(context)
        return context.new_page()

    def close(self):
        for context in self.contexts:
            context.close()


def start(page, link):
    page.goto(link)
    page.get_by_role("button", name="Start").click()
    page.wait_for_selector("#rows input:focus")
    return page


def field(page, name):
    return page.locator(f'[name="{name}"]')


def shown_scores(page, prefix="score/1/1/"):
    return page.eval_on_selector_all(f'input[name^="{prefix}"]', "inputs => inputs.map(each => each.value)")


def cursor(page):
    return page.evaluate("document.activeElement.name")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page):
    expect(page.locator("#saving-state")).to_have_text("Saved")


def cut_off(page):
    page.context.route("**/values/", lambda route: route.abort())


def silence(page):
    """Unlike `cut_off`, this also stops the save that a page sends as it goes."""
    page.evaluate("window.fetch = () => new Promise(() => {}); undefined")


def stop_catching_up(page):
    """Keeps a page as stale as it is between two of its polls, however slow the machine. A reload ends it."""
    page.evaluate("""() => {
        Object.defineProperty(document, "hidden", {value: true});
        addEventListener("storage", (event) => event.stopImmediatePropagation(), true);
    }""")


def create_owner(page, link):
    page.goto(link)
    page.get_by_label("Your name").fill("Sample Owner")
    page.get_by_label("User name").fill("owner")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
