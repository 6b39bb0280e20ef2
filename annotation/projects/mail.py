"""E-mail to members. Letters hold personal links, so they are sent at once and never stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from smtplib import SMTPDataError, SMTPRecipientsRefused

from django.core.mail import EmailMessage, get_connection

from annotation.projects.models import Member
from annotation.projects.wording import counted, listed


@dataclass
class Delivery:
    sent: list[Member] = field(default_factory=list)
    failed: list[Member] = field(default_factory=list)
    reason: str = ""

    @property
    def summary(self) -> str:
        sent = f"E-mailed {counted(len(self.sent), 'person', 'people')}."
        return f"{sent} The e-mail to {listed(self.failed)} failed: {self.reason}" if self.failed else sent


def send_letters(subject: str, letters: Mapping[Member, str]) -> Delivery:
    """Sends to those who have an address. A mail server that fails loses nothing but the letters."""
    delivery = Delivery()
    addressed = [member for member in letters if member.email]
    if not addressed:
        return delivery
    try:
        with get_connection() as connection:
            for member in addressed:
                body = f"Hello {member.name},\n\n{letters[member]}\n"
                try:
                    EmailMessage(subject, body, to=[member.email], connection=connection).send()
                    delivery.sent.append(member)
                except (SMTPRecipientsRefused, SMTPDataError, ValueError) as error:
                    delivery.reason = str(error)
    except OSError as error:
        delivery.reason = str(error) or type(error).__name__
    delivery.failed = [member for member in addressed if member not in delivery.sent]
    return delivery


def invitation(member: Member, inviter: str, link: str) -> str:
    project = member.project
    return (
        f"{inviter} invites you to {project.name} ({project.language_pair}) in Ortolan. "
        f"This is your personal link:\n\n{link}\n\nKeep it to yourself: it signs in as you."
    )
