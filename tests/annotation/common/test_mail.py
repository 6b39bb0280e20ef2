import ssl
import subprocess
from collections import namedtuple

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from annotation.common.errors import Refused
from annotation.common.mail import send_letters
from ortolan import installation
from tests.support import services
from tests.support.tools import require

Person = namedtuple("Person", "name email")
PEOPLE = [Person(f"Sample {number}", f"sample{number}@example.org") for number in range(5)]


class TiringServer:
    """Hangs up with 421 after so many letters on one connection."""

    def __init__(self):
        self.letters_per_connection = 2
        self.received = []
        self.connections = 0

    async def handle_MAIL(self, server, session, envelope, address, options):
        if not hasattr(session, "letters"):
            session.letters = 0
            self.connections += 1
        if session.letters >= self.letters_per_connection:
            return "421 Too many messages in this session"
        session.letters += 1
        envelope.mail_from = address
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.received += [(envelope.mail_from, recipient) for recipient in envelope.rcpt_tos]
        return "250 OK"


@pytest.fixture
def server(settings, tmp_path, monkeypatch):
    """It takes mail only after STARTTLS and a sign-in."""
    require("OpenSSL", "openssl", probe="version")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=sample -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)
    controller = Controller(
        handler := TiringServer(),
        "127.0.0.1",
        services.free_port(),
        server_hostname="localhost",
        tls_context=context,
        require_starttls=True,
        auth_required=True,
        authenticator=lambda *arguments: AuthResult(success=arguments[-1] == (b"apikey", b"pa#ss/word")),
    )
    controller.start()
    address = f"smtp+tls://apikey:pa%23ss%2Fword@127.0.0.1:{controller.port}"
    for name, value in installation.mail_settings(address, "", "https://rate.example.org").items():
        setattr(settings, name, value)
    yield handler
    controller.stop()


def test_every_letter_arrives_once_though_the_server_hangs_up_midway(server):
    delivery = send_letters("Work", dict.fromkeys(PEOPLE, "A letter."))
    assert (delivery.sent, delivery.failed) == (PEOPLE, {})
    assert server.received == [("ortolan@rate.example.org", person.email) for person in PEOPLE]


def test_a_server_that_takes_nothing_is_not_tried_for_each_letter(server):
    server.letters_per_connection = 0
    delivery = send_letters("Work", dict.fromkeys(PEOPLE, "A letter."))
    assert list(delivery.failed) == PEOPLE
    assert "takes no more letters for now. It said “Too many messages" in delivery.summary
    assert server.connections == 1


@pytest.mark.parametrize("password", ["sec#ret", "12#secret", "sec/ret", "sec?ret", "se@c#ret", "sec[ret"])
def test_a_password_that_breaks_the_address_is_named_as_the_cause_but_not_shown(password):
    with pytest.raises(Refused, match=r"EMAIL_URL cannot be read.*%23") as refusal:
        installation.mail_settings(f"smtp://user:{password}@mail.example.org:587", "", "")
    assert "ret" not in str(refusal.value)


@pytest.mark.parametrize("variable", ["EMAIL_URL", "REDIS_URL"])
def test_the_command_prints_no_part_of_such_a_password(tmp_path, variable):
    scheme = "smtp" if variable == "EMAIL_URL" else "redis"
    site = services.Installation(tmp_path, **{variable: f"{scheme}://user:hunter#two@127.0.0.1:1"})
    stopped = site.attempt("status")
    assert stopped.stderr.startswith(f"Error: {variable} cannot be read")
    assert "hunter" not in stopped.stdout + stopped.stderr


@pytest.mark.parametrize(
    ("user", "stated", "sender"),
    [("lab%40example.org", "", "lab@example.org"), ("apikey", "Lab <a@example.org>", "Lab <a@example.org>")],
)
def test_the_sender_is_the_stated_one_or_else_a_user_name_that_is_an_address(user, stated, sender):
    found = installation.mail_settings(f"smtp://{user}:secret@mail.example.org", stated, "")
    assert found["DEFAULT_FROM_EMAIL"] == sender


def test_a_stated_sender_must_be_an_address():
    with pytest.raises(Refused, match="EMAIL_FROM must be an e-mail address"):
        installation.mail_settings("smtp://mail.example.org", "The lab", "")
