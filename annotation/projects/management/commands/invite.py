from argparse import ArgumentParser
from typing import Any

from annotation.common import site_address
from annotation.common.commands import OrtolanCommand, add_project_argument
from annotation.common.errors import Refused
from annotation.common.phrasing import listed
from annotation.projects.lifecycle import project_called
from annotation.projects.members import inviting
from annotation.projects.members.finding import find_member
from annotation.projects.members.links import issue_link
from annotation.projects.models import Expertise, Role


class Command(OrtolanCommand):
    help = "Add a person to a project and print their personal link."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project_argument(parser)
        parser.add_argument("name", metavar="NAME")
        parser.add_argument(
            "--role", choices=Role.values, action="append", help="default: translator; repeatable"
        )
        parser.add_argument("--expertise", choices=Expertise.values, default="")
        parser.add_argument("--url", help="the server's address (default: the one it last ran at)")

    def handle(self, *args: Any, **options: Any) -> None:
        project = project_called(options["project"])
        site = site_address.clean_address(options["url"]) if options["url"] else site_address.site_address()
        roles = options["role"] or []
        expertise = options["expertise"]
        if member := find_member(project, options["name"]):
            has_roles = member.roles and set(roles) <= set(member.roles)
            if not has_roles or expertise not in ("", member.expertise):
                known_as = listed(filter(None, [*member.roles, member.expertise])) or "a rater"
                raise Refused(
                    f"{member.name} is already in this project as {known_as}. Change that under People."
                )
            token = issue_link(member, replace=False)
            self.tell(f"{member.name} is already in this project. This link works beside any earlier one.")
        else:
            roles = roles or [Role.TRANSLATOR]
            [(member, token)] = inviting.invite(project, [inviting.Person(options["name"], roles, expertise)])
            self.tell(
                f"Invited {member.name} as {listed(member.roles)}, with the pseudonym {member.pseudonym}."
            )
        self.stdout.write(site_address.link_address(site, token))
