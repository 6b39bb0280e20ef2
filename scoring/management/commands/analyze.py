from argparse import ArgumentParser
from typing import Any

from annotation.jobs.running import run_and_wait
from annotation.projects.commands import OrtolanCommand, add_project_argument
from annotation.projects.projects import project_called
from scoring import reports


class Command(OrtolanCommand):
    help = "Bring a project's results up to date, wait for them, and print the findings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        project = project_called(options["project"])
        for kind in reports.MAIN_KINDS:
            run_and_wait(project, kind, self.tell)
            sections = reports.find(project, kind).sections
            lines = [
                f"  {', '.join(filter(None, [each['tab'], each['title']]))}: {each['sentence']}"
                for each in sections
            ]
            self.stdout.write("\n".join([kind.label, *(lines or ["  Nothing has been judged yet."])]))
