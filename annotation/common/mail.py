"""Sending e-mail. Letters hold personal links, so they are sent at once and never stored."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from smtplib import (
    SMTPAuthenticationError,
    SMTPDataError,
    SMTPNotSupportedError,
    SMTPRecipientsRefused,
    SMTPResponseException,
    SMTPSenderRefused,
)
from ssl import SSLError
from typing import Any, Generic, Protocol, TypeVar

from django.contrib import messages
from django.core.mail import EmailMessage, get_connection

from annotation.common.phrasing import counted, listed, quoted

# The answer of a mail server that is about to hang up.
CLOSING = 421


class Recipient(Protocol):
    """Anyone with a name and an address. The address is empty if they have none."""

    # Strings, which the type checker cannot see behind Django's fields.
    name: Any
    email: Any


AnyRecipient = TypeVar("AnyRecipient", bound=Recipient)


@dataclass
class Delivery(Generic[AnyRecipient]):
    sent: list[AnyRecipient] = field(default_factory=list)
    # With the reason, in words.
    failed: dict[AnyRecipient, str] = field(default_factory=dict)

    @property
    def level(self) -> int:
        """The level at which a page shows the summary."""
        return messages.WARNING if self.failed else messages.SUCCESS

    @property
    def summary(self) -> str:
        sentences = [f"E-mailed {counted(len(self.sent), 'person', 'people')}."]
        for reason in dict.fromkeys(self.failed.values()):
            recipients = [recipient for recipient in self.failed if self.failed[recipient] == reason]
            sentences.append(f"The e-mail to {listed(recipients)} failed: {reason}")
        return " ".join(sentences)


def _quoting(answer: bytes | str) -> str:
    text = answer.decode(errors="replace") if isinstance(answer, bytes) else answer
    return f"It said {quoted(text, 200)}."


def _in_words(error: OSError | ValueError) -> str:
    match error:
        case SMTPRecipientsRefused():
            [(_, answer)] = error.recipients.values()
            return f"the mail server refused the address. {_quoting(answer)}"
        case SMTPResponseException() if error.smtp_code == CLOSING:
            return f"the mail server takes no more letters for now. {_quoting(error.smtp_error)}"
        case SMTPAuthenticationError():
            return "the mail server did not accept Ortolan's user name and password. Tell the server's owner."
        case SMTPSenderRefused():
            return (
                f"the mail server refused Ortolan's own address as the sender. {_quoting(error.smtp_error)}"
            )
        case SMTPResponseException():
            return f"the mail server refused the letter. {_quoting(error.smtp_error)}"
        case SMTPNotSupportedError() | SSLError():
            return "the mail server does not speak as Ortolan is set up to. Tell the server's owner."
        case ValueError():
            return "no letter can be sent to an address that is written so."
        case _:
            return "the mail server could not be reached, or broke off. Try again later."


def _is_about_one_letter(error: OSError | ValueError) -> bool:
    if isinstance(error, SMTPRecipientsRefused):
        return all(code != CLOSING for code, _ in error.recipients.values())
    if isinstance(error, SMTPDataError):
        return error.smtp_code != CLOSING
    return isinstance(error, ValueError) and not isinstance(error, OSError)


def _send_while_connected(
    subject: str,
    letters: Mapping[AnyRecipient, str],
    waiting: deque[AnyRecipient],
    delivery: Delivery[AnyRecipient],
) -> None:
    """Takes each recipient off `waiting` once their letter is sent or refused."""
    with get_connection() as connection:
        while waiting:
            recipient = waiting[0]
            body = f"Hello {recipient.name},\n\n{letters[recipient]}\n"
            try:
                EmailMessage(subject, body, to=[recipient.email], connection=connection).send()
                delivery.sent.append(recipient)
            except (OSError, ValueError) as error:
                if not _is_about_one_letter(error):
                    raise
                delivery.failed[recipient] = _in_words(error)
            waiting.popleft()


def send_letters(subject: str, letters: Mapping[AnyRecipient, str]) -> Delivery[AnyRecipient]:
    """Sends to those who have an address. A mail server that fails loses nothing but the letters."""
    delivery = Delivery[AnyRecipient]()
    waiting = deque(recipient for recipient in letters if recipient.email)
    while waiting:
        count_before = len(waiting)
        try:
            _send_while_connected(subject, letters, waiting, delivery)
        except OSError as error:
            # Many servers take only so many letters on one connection, so go on while each one takes some.
            if len(waiting) == count_before:
                delivery.failed |= dict.fromkeys(waiting, _in_words(error))
                break
    return delivery
