from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.urls import reverse

from annotation.common import site_address
from annotation.common.commands import OrtolanCommand
from annotation.common.errors import Refused
from annotation.projects.accounts import sign_up
from ortolan.sample import project as sample
from ortolan.serving import built_in_worker, web_server
from ortolan.serving.starting import add_address_arguments, open_site
from ortolan.serving.threads import keep_to_this_core


class Command(OrtolanCommand):
    help = "Run the web server and a worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="load the sample project on the first run")
        add_address_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        listener, site = open_site(options["host"], options["port"], options["url"])
        lines = [f"Ortolan is at {site}/ and keeps its data in {settings.DATA_DIR}"]
        setup_token = sign_up.setup_token()
        if setup_token:
            lines += [
                "",
                "Create the owner's account (this link works once):",
                f"  {site}{reverse('setup', args=[setup_token])}",
            ]
        sample_token = self.sample_token(first_run=setup_token is not None) if options["demo"] else None
        if sample_token:
            lines += [
                "",
                "Try the grid as a translator, in the sample project:",
                f"  {site_address.link_address(site, sample_token)}",
            ]
        built_in_worker.start_worker()
        self.stdout.write("\n".join([*lines, "", "Stop with Ctrl+C."]))
        self.stdout.flush()
        keep_to_this_core()
        web_server.serve(listener, processes=1)
        built_in_worker.stop_worker()
        web_server.exit_at_once()

    def sample_token(self, *, first_run: bool) -> str | None:
        """Once there is an owner, a sample that they have deleted stays away."""
        loaded_before = settings.DATA_DIR / "sample-loaded"
        if loaded_before.exists() and not first_run:
            return None
        try:
            token = sample.try_out_token(sample.ensure_sample())
        except Refused as refusal:
            self.tell(f"No sample project: {refusal}")
            return None
        loaded_before.touch()
        return token
