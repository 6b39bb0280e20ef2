from argparse import ArgumentParser
from typing import Any

from annotation.projects import addresses, members
from annotation.projects.commands import OrtolanCommand, add_project_argument
from annotation.projects.errors import Refused
from annotation.projects.models import Expertise, Role
from annotation.projects.projects import project_called
from annotation.projects.wording import listed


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
        site = addresses.clean_address(options["url"]) if options["url"] else addresses.site_address()
        roles, expertise = options["role"], options["expertise"]
        if member := members.find_member(project, options["name"]):
            if (
                not member.roles
                or set(roles or ()) - set(member.roles)
                or expertise not in ("", member.expertise)
            ):
                known_as = listed(filter(None, [*member.roles, member.expertise])) or "a rater"
                raise Refused(
                    f"{member.name} is already in this project as {known_as}. Change that under People."
                )
            token = members.issue_link(member, replace=False)
            self.tell(f"{member.name} is already in this project. This link works beside any earlier one.")
        else:
            roles = roles or [Role.TRANSLATOR]
            [(member, token)] = members.invite(project, [members.Person(options["name"], roles, expertise)])
            self.tell(
                f"Invited {member.name} as {listed(member.roles)}, with the pseudonym {member.pseudonym}."
            )
        self.stdout.write(addresses.link_address(site, token))
