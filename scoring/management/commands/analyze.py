from argparse import ArgumentParser
from typing import Any

from annotation.jobs.running import run_and_wait
from annotation.projects.commands import OrtolanCommand, add_project_argument
from annotation.projects.projects import project_called
from annotation.projects.wording import counted
from scoring.models import ANALYSIS, Results


class Command(OrtolanCommand):
    help = "Bring a project's results up to date, and wait for them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        project = project_called(options["project"])
        run_and_wait(project, ANALYSIS, self.tell)
        tables = Results.objects.get(project=project).tables
        for name in sorted(tables):
            self.stdout.write(f"{name}: {counted(len(tables[name]), 'row')}")
