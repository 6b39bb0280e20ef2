"""The one way in which files change a project."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial

from django.apps import apps
from django.db import transaction

from annotation.common.bulk_writes import refresh_statistics
from annotation.common.errors import Refused
from annotation.common.languages import language_name
from annotation.common.phrasing import listed, quoted
from annotation.common.sameness import name_key
from annotation.common.scratch_database import scratch_database
from annotation.exchange.archives.contents import PARTS
from annotation.exchange.archives.restoring import restore_project
from annotation.exchange.formats.bundle import Bundle, in_file
from annotation.exchange.formats.choices import Choices, TargetProject
from annotation.exchange.formats.recognising import described
from annotation.exchange.formats.stated_languages import may_be
from annotation.exchange.importing.audit_entries import log_import
from annotation.exchange.importing.context import ImportContext
from annotation.exchange.importing.corrections import corrected_sources, store_corrections
from annotation.exchange.importing.judgements import store_judgements, store_post_edits
from annotation.exchange.importing.own_translations import remark_on_own_translations
from annotation.exchange.importing.placement import Placement
from annotation.exchange.importing.ratings import store_ratings
from annotation.exchange.importing.summaries import ImportSummary
from annotation.exchange.importing.texts import store_texts
from annotation.exchange.importing.workbooks import store_sheets
from annotation.projects.audit_log import COMMAND
from annotation.projects.lifecycle import lock_unless_closed
from annotation.projects.models import Correction, Project, Segment
from annotation.projects.signals import Data, data_changed
from annotation.rating.campaigns.unplanned_work import file_unplanned_work

SAMPLED_LINES = 50
MANY_ROWS = 1000
# Storing so many takes about a tenth of a second.
ROWS_THAT_STALL = 5000


def as_target(project: Project) -> TargetProject:
    segments = Segment.objects.filter(document__project=project)

    def has_sources(lines: Sequence[str]) -> bool:
        sample = set(filter(None, lines[:: 1 + len(lines) // SAMPLED_LINES]))
        known = set(segments.filter(source__in=sample).values_list("source", flat=True))
        earlier = Correction.objects.filter(segment__in=segments, translation=None, old__in=sample)
        known.update(earlier.values_list("old", flat=True))
        return 2 * len(known) > len(sample)

    documents = project.documents.values_list("name", "former_names")
    document_names = frozenset(name for present, former in documents for name in (present, *former))

    return TargetProject(
        project.source_language,
        project.target_language,
        project.rubric,
        has_sources if segments.exists() else None,
        document_names,
        frozenset(project.translations.values_list("name", flat=True)),
        segment_count=segments.count(),
    )


def check_languages(project: Project, languages: tuple[str, str]) -> None:
    if not all(map(may_be, languages, (project.source_language, project.target_language))):
        stated = (
            f"{way} {language_name(language)}"
            for way, language in zip(("from", "into"), languages, strict=True)
            if language
        )
        raise Refused(f"It is {' '.join(stated)}, and the project is {project.language_pair}.")


def _import_bundle(
    project: Project,
    file_name: str,
    bundle: Bundle,
    choices: Choices,
    actor: str,
    tell: Callable[[str], None],
) -> ImportSummary:
    bundle = replace(bundle, remarks=list(bundle.remarks))
    added = Counter[str]()
    corrections = None
    rater = None
    with in_file(file_name):
        check_languages(project, bundle.languages)
        tell(f"Placing the segments of {file_name}")
        if bundle.archive:
            restore_project(project, bundle.archive, added, bundle.remarks)
        else:
            placement = Placement(project, bundle, file_name, added, corrects=choices.correct)
            context = ImportContext(project, file_name, bundle, choices, placement, added, actor)
            tell(f"Storing the contents of {file_name}")
            differences = [*corrected_sources(context), *store_texts(context)]
            corrections = store_corrections(context, differences)
            store_ratings(context)
            rater = store_sheets(context)
            file_unplanned_work(apps, project.pk)
            store_judgements(context)
            store_post_edits(context)
            remark_on_own_translations(context)
    return ImportSummary(
        file_name, described(bundle), added, bundle.remarks, bundle.warnings, corrections, rater
    )


def _announce(project: Project, summaries: list[ImportSummary], actor: str) -> None:
    log_import(project, summaries, actor)
    if sum(summary.added.total() for summary in summaries) >= MANY_ROWS:
        refresh_statistics(Project, *(part.model for part in PARTS))


def _is_large(bundle: Bundle) -> bool:
    judgements = sum(map(len, bundle.judgements.values())) + len(bundle.named_judgements)
    texts = len(bundle.segments) * (1 + len(bundle.translations))
    return bundle.archive is not None or judgements + texts + 100 * len(bundle.ratings) >= ROWS_THAT_STALL


@contextmanager
def all_or_nothing(bundles: Sequence[tuple[str, Bundle]], *, dry_run: bool) -> Iterator[None]:
    """A dry run is the same import, rolled back. A large one is kept out of the way of people's saves."""
    needs_scratch = dry_run and any(_is_large(bundle) for _, bundle in bundles)
    with scratch_database() if needs_scratch else nullcontext(), transaction.atomic():
        yield
        transaction.set_rollback(dry_run)


def import_bundles(
    project: Project,
    bundles: Sequence[tuple[str, Bundle]],
    choices: Choices | None = None,
    *,
    dry_run: bool = False,
    actor: str = COMMAND,
    progress: Callable[[float, str], None] = lambda share, step: None,
) -> list[ImportSummary]:
    """Adds all that the files hold, or nothing."""
    choices = choices or Choices()
    known = {name_key(name) for _, bundle in bundles for name in bundle.translations}
    if unknown := [name for name in (*choices.names, *choices.kinds) if name_key(name) not in known]:
        raise Refused(f"The files have no translation called {listed(map(quoted, unknown))}.")
    summaries = []
    with all_or_nothing(bundles, dry_run=dry_run):
        lock_unless_closed(project)
        for index, (name, bundle) in enumerate(bundles):
            # Reading the files was the first half.
            share_done = 0.5 + index / len(bundles) / 2
            tell = partial(progress, share_done)
            summaries.append(_import_bundle(project, name, bundle, choices, actor, tell))
        if not dry_run and any(summary.changes for summary in summaries):
            _announce(project, summaries, actor)
            # A workbook is a rater's submission, and those keep coming.
            is_work = all(bundle.sheets for _, bundle in bundles)
            data_changed.send(Project, project=project, what=[Data.RATINGS] if is_work else list(Data))
    return summaries
