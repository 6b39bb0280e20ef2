from argparse import ArgumentParser
from typing import Any

from annotation.common.commands import OrtolanCommand, add_project_argument
from annotation.jobs.running import run_and_wait
from annotation.projects.lifecycle import project_called
from scoring.models import MAIN_KINDS
from scoring.reports import requesting


class Command(OrtolanCommand):
    help = "Bring a project's results up to date, wait for them, and print the findings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        project = project_called(options["project"])
        for kind in MAIN_KINDS:
            run_and_wait(project, kind, self.tell)
            sections = requesting.find(project, kind).sections
            lines = [
                f"  {', '.join(filter(None, [each['tab'], each['title']]))}: {each['sentence']}"
                for each in sections
            ]
            self.stdout.write("\n".join([kind.label, *(lines or ["  Nothing has been judged yet."])]))
