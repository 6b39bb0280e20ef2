from argparse import ArgumentParser
from typing import Any

from django.urls import reverse

from annotation.common import site_address
from annotation.common.commands import OrtolanCommand
from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.projects.accounts import password_reset, sign_up
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.models import User


class Command(OrtolanCommand):
    help = "Print a link that sets a forgotten password or, at first, creates the owner."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", nargs="?", metavar="USERNAME", help="default: the owner")

    def handle(self, *args: Any, **options: Any) -> None:
        username = options["username"]
        if not username and (token := sign_up.setup_token()):
            self.tell("This link creates the owner's account. It works once.")
            self.stdout.write(site_address.site_address() + reverse("setup", args=[token]))
            return
        if username:
            user = User.objects.filter(username=name_key(username)).first()
        else:
            user = User.objects.filter(is_owner=True).first()
        if user is None:
            known = listed(User.objects.order_by("username").values_list("username", flat=True), 30)
            raise Refused(f"There is no account {quoted(username)}. The accounts are: {known or 'none'}.")
        log_event(None, COMMAND, f"Made a link to reset the password of account {user.pk}.")
        self.tell(f"This link sets a new password for {user.username}. It works once, for a day.")
        self.stdout.write(password_reset.reset_link(user))
