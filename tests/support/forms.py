"""Sending a page's form as a browser does, with the page's own token."""

from lxml import html

from tests.support.studies import text_of


def forms_of(response):
    """Those that change something."""
    page = html.fromstring(text_of(response))
    return [form for form in page.forms if form.method == "POST"]


def buttons_of(form):
    """Those that send the form, in the page's order."""
    buttons = form.xpath("//button[not(@type) or @type = 'submit'] | //input[@type = 'submit']")
    return [button for button in buttons if _form_of(button) is form]


def _form_of(button):
    owners = button.xpath("id(@form)") if button.get("form") else button.xpath("ancestor::form")
    return owners[0] if owners else None


def label_of(button):
    return " ".join(button.text_content().split())


def request_for(response, button, **entries):
    """The address and the data that a click on the button sends."""
    form = _form_of(button)
    data = {}
    for name, value in form.form_values():
        data.setdefault(name, []).append(value)
    if button.get("name"):
        data[button.get("name")] = [button.get("value", "")]
    address = button.get("formaction") or form.get("action") or response.request["PATH_INFO"]
    return address, data | entries


def filled_in(response, label, **entries):
    """As `request_for`, for the only button with that label."""
    [button] = [
        button for form in forms_of(response) for button in buttons_of(form) if label_of(button) == label
    ]
    return request_for(response, button, **entries)


def click(client, response, label, **entries):
    return client.post(*filled_in(response, label, **entries), follow=True)
