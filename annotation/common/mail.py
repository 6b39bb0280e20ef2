"""Sending e-mail. Letters hold personal links, so they are sent at once and never stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from smtplib import SMTPDataError, SMTPRecipientsRefused
from typing import Any, Generic, Protocol, TypeVar

from django.contrib import messages
from django.core.mail import EmailMessage, get_connection

from annotation.common.phrasing import counted, listed


class Recipient(Protocol):
    """Anyone with a name and an address. The address is empty if they have none."""

    # Strings, which the type checker cannot see behind Django's fields.
    name: Any
    email: Any


AnyRecipient = TypeVar("AnyRecipient", bound=Recipient)


@dataclass
class Delivery(Generic[AnyRecipient]):
    sent: list[AnyRecipient] = field(default_factory=list)
    failed: list[AnyRecipient] = field(default_factory=list)
    reason: str = ""

    @property
    def level(self) -> int:
        """The level at which a page shows the summary."""
        return messages.WARNING if self.failed else messages.SUCCESS

    @property
    def summary(self) -> str:
        sent = f"E-mailed {counted(len(self.sent), 'person', 'people')}."
        return f"{sent} The e-mail to {listed(self.failed)} failed: {self.reason}" if self.failed else sent


def send_letters(subject: str, letters: Mapping[AnyRecipient, str]) -> Delivery[AnyRecipient]:
    """Sends to those who have an address. A mail server that fails loses nothing but the letters."""
    delivery = Delivery[AnyRecipient]()
    addressed = [recipient for recipient in letters if recipient.email]
    if not addressed:
        return delivery
    try:
        with get_connection() as connection:
            for recipient in addressed:
                body = f"Hello {recipient.name},\n\n{letters[recipient]}\n"
                try:
                    EmailMessage(subject, body, to=[recipient.email], connection=connection).send()
                    delivery.sent.append(recipient)
                except (SMTPRecipientsRefused, SMTPDataError, ValueError) as error:
                    delivery.reason = str(error)
    except OSError as error:
        delivery.reason = str(error) or type(error).__name__
    delivery.failed = [recipient for recipient in addressed if recipient not in delivery.sent]
    return delivery
