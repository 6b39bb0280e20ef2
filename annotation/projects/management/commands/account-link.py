from argparse import ArgumentParser
from typing import Any

from django.urls import reverse

from annotation.projects import accounts, addresses, passwords
from annotation.projects.audit import COMMAND, record
from annotation.projects.commands import OrtolanCommand
from annotation.projects.errors import Refused
from annotation.projects.models import User
from annotation.projects.text import name_key
from annotation.projects.wording import listed, quoted


class Command(OrtolanCommand):
    help = "Print a link that sets a forgotten password or, at first, creates the owner."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", nargs="?", metavar="USERNAME", help="default: the owner")

    def handle(self, *args: Any, **options: Any) -> None:
        typed = options["username"]
        if not typed and (token := accounts.setup_token()):
            self.tell("This link creates the owner's account. It works once.")
            self.stdout.write(addresses.site_address() + reverse("setup", args=[token]))
            return
        user = User.objects.filter(**{"username": name_key(typed)} if typed else {"is_owner": True}).first()
        if user is None:
            known = listed(User.objects.order_by("username").values_list("username", flat=True), 30)
            raise Refused(f"There is no account {quoted(typed)}. The accounts are: {known or 'none'}.")
        record(None, COMMAND, f"Made a link to reset the password of account {user.pk}.")
        self.tell(f"This link sets a new password for {user.username}. It works once, for a day.")
        self.stdout.write(passwords.reset_link(user))
