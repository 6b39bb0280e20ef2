from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.db import transaction

from annotation.exchange.formats.bundle import Bundle, in_file
from annotation.exchange.formats.decoding import check_size
from annotation.exchange.formats.layout import Choices, ColumnRole, Documents
from annotation.exchange.formats.reading import read_file
from annotation.exchange.importing.commit import check_languages, import_bundle
from annotation.projects.commands import OrtolanCommand, add_project_argument
from annotation.projects.errors import Refused
from annotation.projects.languages import clean_language
from annotation.projects.models import STATED_KINDS, Project
from annotation.projects.projects import ProjectDetails, create_project, find_project
from annotation.projects.text import name_key
from annotation.projects.wording import listed, quoted


def settings_by_name(option: str, pairs: list[str], allowed: list[str]) -> dict[str, str]:
    settings = {}
    for pair in pairs:
        name, equals, value = pair.rpartition("=")
        if not equals or value.strip().lower() not in allowed:
            raise Refused(f"{option} {quoted(pair)}: give a name, = and one of {listed(allowed)}.")
        settings[name] = value.strip().lower()
    return settings


def with_kinds(bundles: list[tuple[str, Bundle]], kinds: dict[str, str]) -> list[tuple[str, Bundle]]:
    known = {name_key(name) for _, bundle in bundles for name in bundle.translations}
    if unknown := [name for name in kinds if name_key(name) not in known]:
        raise Refused(f"--kind: no translation is called {listed(map(quoted, unknown))}.")
    wanted = {name_key(name): kind for name, kind in kinds.items()}
    return [
        (
            file,
            replace(
                each, translations={n: wanted.get(name_key(n), kind) for n, kind in each.translations.items()}
            ),
        )
        for file, each in bundles
    ]


class Command(OrtolanCommand):
    help = "Add files to a project, creating it if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project_argument(parser)
        add = parser.add_argument
        add("files", nargs="+", type=Path, metavar="FILE", help="CSV, TSV, XLSX, or the ORT study's JSON")
        add("--source-lang", metavar="L", help="needed for a new project whose file does not say")
        add("--target-lang", metavar="L")
        add(
            "--column",
            action="append",
            default=[],
            metavar="NAME=ROLE",
            help=f"one of {', '.join(ColumnRole)}",
        )
        add(
            "--kind",
            action="append",
            default=[],
            metavar="NAME=KIND",
            help=f"one of {', '.join(dict(STATED_KINDS))}",
        )
        add("--documents", choices=[each.value for each in Documents], help="how a table marks its documents")
        add("--header-row", type=int, metavar="N", help="the row of the column names; 0 if there is none")
        add("--sheet", metavar="NAME", help="default: the one with the most text")
        add("--dry-run", action="store_true", help="check and summarise, but change nothing")

    def handle(self, *args: Any, **options: Any) -> None:
        source, target = (
            clean_language(options[key]) if options[key] else "" for key in ("source_lang", "target_lang")
        )
        roles = settings_by_name("--column", options["column"], [role.value for role in ColumnRole])
        choices = Choices(
            roles={name: ColumnRole(role) for name, role in roles.items()},
            header_row=options["header_row"],
            documents=options["documents"] and Documents(options["documents"]),
            sheet=options["sheet"],
        )
        project = find_project(options["project"])
        bundles = []
        for path in options["files"]:
            with in_file(path.name):
                check_size(path.stat().st_size)
                language = project.source_language if project else source
                bundles.append((path.name, read_file(path.name, path.read_bytes(), choices, language)))
        bundles = with_kinds(bundles, settings_by_name("--kind", options["kind"], list(dict(STATED_KINDS))))
        # Whole documents first, then rated passages of them, then text that has to be found among those.
        bundles.sort(
            key=lambda each: (bool(each[1].named_judgements), bool(each[1].judgements), bool(each[1].ratings))
        )

        with transaction.atomic():
            project = project or self.new_project(options["project"], source, target, bundles)
            with in_file("The language pair given"):
                check_languages(
                    project, (source or project.source_language, target or project.target_language)
                )
            summaries = [import_bundle(project, name, bundle) for name, bundle in bundles]
            transaction.set_rollback(options["dry_run"])
        for summary in summaries:
            self.stdout.write("\n".join(summary.lines()))
        self.tell(
            "This was a dry run: nothing was changed."
            if options["dry_run"]
            else f"Imported into {project.slug}."
        )

    def new_project(self, name: str, source: str, target: str, bundles: list[tuple[str, Bundle]]) -> Project:
        stated = next((bundle.languages for _, bundle in bundles if bundle.languages), ("", ""))
        if not (source or stated[0]) or not (target or stated[1]):
            raise Refused(f"The project {quoted(name)} is new, so give its --source-lang and --target-lang.")
        return create_project(ProjectDetails(name, source or stated[0], target or stated[1]))
