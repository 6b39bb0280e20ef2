from argparse import ArgumentParser
from typing import Any

from annotation.common.commands import OrtolanCommand, add_project_argument
from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.projects.lifecycle import project_called
from annotation.projects.members.finding import translators
from annotation.projects.models import Project, Translation
from annotation.rating.campaigns.handing_out import MOST_COLUMNS, Design, hand_out, whole_documents


def chosen_translations(project: Project, names: list[str] | None) -> list[Translation]:
    known = {name_key(translation.name): translation for translation in project.translations.all()}
    if not known:
        raise Refused("The project has no translations. Import some first.")
    choice = listed((quoted(translation.name) for translation in known.values()), most=30)
    if names is None and len(known) > MOST_COLUMNS:
        raise Refused(
            f"At most {MOST_COLUMNS} translations fit the grid. With --translations, choose from {choice}."
        )
    for name in names or ():
        if name_key(name) not in known:
            raise Refused(f"There is no translation {quoted(name)}. The project has {choice}.")
    return [known[name_key(name)] for name in names or known]


class Command(OrtolanCommand):
    help = "Hand out a project's documents to its translators."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project_argument(parser)
        parser.add_argument("--translations", nargs="+", metavar="NAME", help="default: all, if six or fewer")
        parser.add_argument("--raters-per-document", type=int, metavar="N", help="default: every translator")
        parser.add_argument(
            "--segments", type=int, metavar="N", help="rate only each document's first N segments"
        )
        parser.add_argument(
            "--allow-gaps", action="store_true", help="show a translation even where it lacks some segments"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        project = project_called(options["project"])
        if options["segments"] is not None and options["segments"] < 1:
            raise Refused("--segments must be 1 or more.")
        design = Design(
            translations=chosen_translations(project, options["translations"]),
            raters=translators(project),
            passages={
                document_id: whole[: options["segments"]]
                for document_id, whole in whole_documents(project).items()
            },
            raters_per_document=options["raters_per_document"],
            allow_gaps=options["allow_gaps"],
        )
        handout = hand_out(project, design)
        self.stdout.write("\n".join([handout.headline, *handout.remarks]))
