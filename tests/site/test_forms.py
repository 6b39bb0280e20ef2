"""What holds for every form of every page."""

import copy
import itertools
import re

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.projects.models import Event, Kind, Member, Project, ProjectState
from annotation.projects.ownership import owned_models
from tests.support.forms import buttons_of, forms_of, label_of, request_for
from tests.support.studies import text_of
from tests.support.urls import ALLOWED
from tests.support.world import World

# Enter sends a form from any of these, a checkbox included.
FIELDS = ".//input[not(@type = 'hidden' or @type = 'submit' or @type = 'button')] | .//select"
DESTRUCTIVE = re.compile(
    r"(?i)delete|remove|erase|anonymise|revoke|reopen|take back|undo|discard|retire|close\b"
)
# A panel is told of each new link, in the history of its round. An address can always be ended.
ALLOWED_WHILE_CLOSED = {"person: Make a new link", "open-link: Revoke"}
WORK_MODELS = [
    model
    for model in owned_models()
    if model._meta.app_label in ("projects", "rating", "consensus")
    and model.__name__ not in ("Project", "Member", "Link", "Event", "Digest", "PoolState")
]


@pytest.fixture
def pages(db):
    """Each page that someone can open, as its name, their client and the answer."""
    world = World()
    world.project.translations.create(name="Unstated")
    world.project.translations.create(name="System", kind=Kind.MACHINE)
    visits = [(name, "owner", reverse(name)) for name in ("new-project", "tokens", "password", "status")]
    visits += [(name, "stranger", reverse(name)) for name in ("sign-in", "forgotten")]
    for name, allowed in ALLOWED.items():
        if not name.startswith("api-"):
            visits.append((name, "owner" if "owner" in allowed else "rater", world.address(name)))
    opened = []
    for name, visitor, address in visits:
        client = world.clients[visitor]
        response = client.get(address)
        if response.status_code == 200 and "html" in response["Content-Type"]:
            opened.append((name, client, response))
    return opened


def fault_of_default_button(form):
    buttons = buttons_of(form)
    if not form.xpath(FIELDS) or not buttons or buttons[0].get("formmethod") == "dialog":
        return None
    default = buttons[0]
    classes = default.get("class", "").split()
    asks_first = "data-confirm" in default.attrib or "data-confirm" in form.attrib
    if "danger" in classes or asks_first or DESTRUCTIVE.match(label_of(default)):
        return f"Enter presses the destructive “{label_of(default)}”"
    if len(buttons) > 1 and "primary" not in classes and "hidden" not in default.attrib:
        return f"Enter presses “{label_of(default)}”, which is not the form's main button"
    return None


def test_enter_presses_a_harmless_main_button_or_none(pages):
    """To mend a form, put its main button or parts/no_default_button.html first."""
    forms = [(name, form) for name, _, response in pages for form in forms_of(response)]
    assert sum(bool(form.xpath(FIELDS)) for _, form in forms) > 15
    faults = [(name, fault_of_default_button(form)) for name, form in forms]
    assert [(name, fault) for name, fault in faults if fault] == []


def presses(pages):
    """Each button once, as its page's name and its label, the client, and the request that it sends.

    What is sent meanwhile is rolled back before the next.
    """
    pressed = set()
    for name, client, response in pages:
        for button in (button for form in forms_of(response) for button in buttons_of(form)):
            address, data = request_for(response, button)
            if button.get("formmethod") or (address, label_of(button)) in pressed:
                continue
            pressed.add((address, label_of(button)))
            cookies = copy.deepcopy(client.cookies)
            with transaction.atomic():
                yield f"{name}: {label_of(button)}", client, (address, data)
                transaction.set_rollback(True)
            client.cookies = cookies
    assert len(pressed) > 30


def test_every_button_acts_once_however_often_it_is_pressed(pages):
    for button, client, request in presses(pages):
        assert "csrfmiddlewaretoken" in request[1], button
        cookies = copy.deepcopy(client.cookies)
        first = client.post(*request)
        # The second click leaves before the first is answered.
        client.cookies = cookies
        with CaptureQueriesContext(connection) as queries:
            second = client.post(*request)
        assert second.status_code == first.status_code, button
        if first.status_code < 400 and not first.streaming:
            assert (second.content, second.get("Location")) == (first.content, first.get("Location"))
            others = [query["sql"] for query in queries if not re.search("sentform|SAVEPOINT", query["sql"])]
            assert others == [], button


def stored_work():
    """Texts, assignments, ratings and rounds."""
    return [list(model._base_manager.order_by("pk").values_list()) for model in WORK_MODELS]


def test_every_button_that_changes_the_work_or_the_people_writes_to_the_audit_log(pages):
    def stored():
        return stored_work(), list(Member.objects.values_list()), list(Project.objects.values_list())

    before = stored()
    changing = {}
    for button, client, request in presses(pages):
        events = set(Event.objects.values_list("pk"))
        client.post(*request)
        if stored() != before:
            changing[button] = bool(set(Event.objects.values_list("pk")) - events)
    assert len(changing) > 10
    assert [button for button, is_logged in changing.items() if not is_logged] == []


def test_no_button_changes_the_work_of_a_project_that_was_closed_after_its_page_was_opened(pages):
    Project.objects.update(state=ProjectState.CLOSED)
    before = stored_work()
    changing = []
    for button, client, request in presses(pages):
        client.post(*request)
        if stored_work() != before:
            changing.append(button)
    assert set(changing) <= ALLOWED_WHILE_CLOSED


def test_every_page_of_a_project_says_that_it_is_paused_or_closed(pages):
    for state, (name, client, response) in itertools.product(["paused", "closed"], pages):
        Project.objects.update(state=state)
        said = re.compile(rf"This project is {state}|has {state} this project|Project {state}")
        # The others are files to hand on, or have no project.
        if name in ALLOWED and "css/base.css" in text_of(response) and name != "client-summary":
            page = client.get(response.request["PATH_INFO"], follow=True)
            assert said.search(text_of(page)), name
