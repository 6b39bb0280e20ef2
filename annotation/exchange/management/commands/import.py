import shlex
from argparse import ArgumentParser
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from annotation.common.commands import OrtolanCommand, add_project_argument
from annotation.common.errors import Refused
from annotation.common.languages import clean_language
from annotation.common.phrasing import listed, quoted
from annotation.exchange.formats.bundle import Bundle, in_file
from annotation.exchange.formats.choices import TargetProject
from annotation.exchange.formats.files import File
from annotation.exchange.formats.recognising import FileReader
from annotation.exchange.importing.bundles import all_or_nothing, as_target, check_languages, import_bundles
from annotation.exchange.importing.options import FLAGS, PAIRS, VALUES, choices_from
from annotation.exchange.importing.texts import TextIsFixed
from annotation.projects.lifecycle import ProjectDetails, create_project, find_project
from annotation.projects.models import Kind, Project

# Steps are told for files that take long enough for anyone to wonder.
QUIET_BELOW_BYTES = 5_000_000


def _files(paths: list[Path]) -> list[File]:
    """By their own names, unless two share one. A folder's name may say what a file holds."""
    counts = Counter(path.name for path in paths)
    files = []
    for path in paths:
        file = File.at(path)
        if counts[path.name] > 1 or path.parent.name in ("translations", "systems"):
            file = replace(file, name=f"{path.parent.name}/{path.name}")
        files.append(file)
    return files


def _target_project(project: Project | None, source: str, target: str) -> TargetProject:
    """A language that was given goes before the project's own, since it may be more exact."""
    if project is None:
        return TargetProject(source, target)
    with in_file("The language pair given"):
        check_languages(project, (source, target))
    known = as_target(project)
    return replace(
        known,
        source_language=source or known.source_language,
        target_language=target or known.target_language,
    )


def _new_project(name: str, source: str, target: str, bundles: list[tuple[str, Bundle]]) -> Project:
    """A language that was not given is the first that a file states."""
    for _, bundle in bundles:
        stated_source, stated_target = bundle.languages
        source = source or stated_source
        target = target or stated_target
    if not source or not target:
        raise Refused(f"The project {quoted(name)} is new, so give its --source-lang and --target-lang.")
    return create_project(ProjectDetails(name, source, target))


def _unstated(project: Project, bundles: list[tuple[str, Bundle]]) -> list[str]:
    """The project's translations whose kind is still not stated, if the files brought any translation."""
    if not any(bundle.translations for _, bundle in bundles):
        return []
    return list(project.translations.filter(kind=Kind.NOT_STATED).values_list("name", flat=True))


class Command(OrtolanCommand):
    help = "Add files to a project, creating it if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project_argument(parser)
        add = parser.add_argument
        add("files", nargs="+", type=Path, metavar="FILE", help="the format is recognised")
        add("--source-lang", metavar="L", help="needed for a new project whose files do not say")
        add("--target-lang", metavar="L")
        for name, (shape, meaning) in PAIRS.items():
            add(f"--{name}", action="append", default=[], metavar=shape, help=meaning)
        for name, (shape, meaning) in VALUES.items():
            add(f"--{name.replace('_', '-')}", metavar=shape, help=meaning)
        for name, meaning in FLAGS.items():
            add(f"--{name.replace('_', '-')}", action="store_true", help=meaning)

    def handle(self, *args: Any, **options: Any) -> None:
        source = clean_language(options["source_lang"]) if options["source_lang"] else ""
        target = clean_language(options["target_lang"]) if options["target_lang"] else ""
        choices = choices_from(options)
        project = find_project(options["project"])
        target_project = _target_project(project, source, target)
        is_large = sum(path.stat().st_size for path in options["files"]) >= QUIET_BELOW_BYTES
        tell = self.tell if is_large else lambda step: None
        bundles = FileReader(choices, target_project, tell).read(_files(options["files"]))
        try:
            with all_or_nothing(bundles, dry_run=options["dry_run"]):
                project = project or _new_project(options["project"], source, target, bundles)
                summaries = import_bundles(project, bundles, choices, progress=lambda share, step: tell(step))
                unstated = _unstated(project, bundles)
        except Refused as refusal:
            if name := refusal.particulars.get(TextIsFixed.KEY):
                raise Refused(
                    f"{refusal} --rename '{name}={refusal.particulars['free_name']}' adds it."
                ) from None
            raise
        for summary in summaries:
            self.stdout.write("\n".join(summary.lines()))
        if unstated:
            self.tell(
                f"Kind not stated: {listed(map(quoted, unstated), 20)}. Import again with --kind "
                f"{shlex.quote(f'{unstated[0]}=human')} (or machine, or post-edited), or say it under Texts."
            )
        self.tell(
            "This was a dry run: nothing was changed."
            if options["dry_run"]
            else f"Imported into {project.slug}."
        )
