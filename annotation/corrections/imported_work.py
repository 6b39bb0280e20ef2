"""What corrections do to judgements, metric scores and post-edits that came from files."""

from collections import Counter, defaultdict
from functools import cache
from itertools import product, starmap

from annotation.common.bulk_writes import in_batches, update_rows
from annotation.corrections.changes import BATCH, TextChange
from annotation.corrections.ratings import changes_of_run, note_seen
from annotation.projects.models import Judgement, MetricReference, OutsidePostEdit, Project
from annotation.projects.texts.stored_joins import RunParts
from annotation.projects.texts.wordings import TextKey

SEEN_FIELDS = ["seen_source", "seen_text"]


class ChangedImports:
    """Making one stores nothing."""

    def __init__(self, project: Project, changes: list[TextChange]) -> None:
        self._changes = {change.key: change for change in changes}
        self._metric_ids = set(project.judgement_sets.filter(is_metric=True).values_list("pk", flat=True))
        # Translation ids by the id of a metric's set.
        self._references: dict[int, list[int]] = defaultdict(list)
        for reference in MetricReference.objects.filter(judgement_set__project=project):
            self._references[reference.judgement_set_id].append(reference.translation_id)
        self._judgements: list[Judgement] = []
        self._post_edits: list[OutsidePostEdit] = []
        self._of_earlier_wordings: list[Judgement] = []
        # How many judgements by people were made before each change.
        self.judgement_counts = Counter[TextKey]()
        # How many of each sort were made before any.
        self.judgements = 0
        self.metric_scores = 0
        for segment_ids in in_batches({change.segment.pk for change in changes}, BATCH):
            for judgement in Judgement.objects.filter(segment__in=segment_ids, last_position=None):
                self._add_judgement(judgement, [judgement.segment_id])
            for post_edit in OutsidePostEdit.objects.filter(segment__in=segment_ids):
                self._add_post_edit(post_edit)
        self._add_judgements_of_runs(project, changes)

    def _add_judgements_of_runs(self, project: Project, changes: list[TextChange]) -> None:
        changed = {
            (change.segment.document_id, change.segment.position): change.segment.pk for change in changes
        }
        parts_of = cache(RunParts)
        of_runs = Judgement.objects.filter(judgement_set__project=project).exclude(last_position=None)
        for judgement in of_runs.select_related("segment"):
            document = judgement.segment.document_id
            run = range(judgement.segment.position, (judgement.last_position or 0) + 1)
            if segment_ids := [
                changed[document, position] for position in run if (document, position) in changed
            ]:
                self._add_judgement(judgement, segment_ids, parts_of(document, run))

    def _changes_to(self, segment_ids: list[int], *translation_ids: int | None) -> list[TextChange]:
        keys = starmap(TextKey, product(segment_ids, translation_ids))
        return [self._changes[key] for key in keys if key in self._changes]

    def _add_judgement(
        self, judgement: Judgement, segment_ids: list[int], parts: RunParts | None = None
    ) -> None:
        """`segment_ids` are those of its segments that change, and `parts` are given if it is of a run."""
        own_changes = self._changes_to(segment_ids, None, judgement.translation_id)
        if parts:
            own_changes = list(changes_of_run(parts, judgement.translation_id, own_changes).values())
        earlier = {change.key for change in own_changes if note_seen(judgement, change)}
        references = self._references.get(judgement.judgement_set_id, ())
        earlier.update(change.key for change in self._changes_to(segment_ids, *references))
        if own_changes or earlier:
            self._judgements.append(judgement)
        if not earlier or judgement.is_outdated:
            return
        self._of_earlier_wordings.append(judgement)
        if judgement.judgement_set_id in self._metric_ids:
            self.metric_scores += 1
        else:
            self.judgements += 1
            self.judgement_counts.update(earlier)

    def _add_post_edit(self, post_edit: OutsidePostEdit) -> None:
        changes = self._changes_to([post_edit.segment_id], None, post_edit.translation_id)
        for change in changes:
            note_seen(post_edit, change)
        if changes:
            self._post_edits.append(post_edit)

    def store(self, *, rate_again: bool) -> None:
        """No one here can judge them again, so they stop counting until a file brings new ones."""
        if rate_again:
            for judgement in self._of_earlier_wordings:
                judgement.is_outdated = True
        update_rows(Judgement, self._judgements, [*SEEN_FIELDS, "is_outdated"])
        update_rows(OutsidePostEdit, self._post_edits, SEEN_FIELDS)
