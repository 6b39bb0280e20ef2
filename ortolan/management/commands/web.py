import logging
from argparse import ArgumentParser
from typing import Any

from annotation.common.commands import OrtolanCommand
from annotation.projects.accounts import sign_up
from ortolan.file_commands.arguments import at_least
from ortolan.serving import web_server
from ortolan.serving.starting import add_address_arguments, open_site, require_redis

logger = logging.getLogger(__name__)


class Command(OrtolanCommand):
    help = "Run the web server alone, in several processes. Needs REDIS_URL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)
        parser.add_argument("--processes", type=at_least(1), default=2, metavar="N", help="default: 2")

    def handle(self, *args: Any, **options: Any) -> None:
        require_redis()
        listener, site = open_site(options["host"], options["port"], options["url"])
        logger.info("Ortolan is at %s/", site)
        if sign_up.setup_token():
            logger.info("There is no owner yet. `ortolan account-link` prints the link that creates one.")
        web_server.serve(listener, options["processes"])
