from typing import Any

from annotation.common import site_address
from annotation.common.commands import OrtolanCommand
from ortolan.sample.project import ensure_sample, try_out_token


class Command(OrtolanCommand):
    help = "Create the sample project, and print a link to try its grid."

    def handle(self, *args: Any, **options: Any) -> None:
        project = ensure_sample()
        self.tell(f"The sample project is {project.slug}; its ratings are simulated. Try the grid at:")
        self.stdout.write(site_address.link_address(site_address.site_address(), try_out_token(project)))
