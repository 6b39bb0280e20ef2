"""Adding a file's entries to an assignment that may hold other work."""

from collections import Counter
from collections.abc import Mapping

from django.utils import timezone

from annotation.projects.models import Project, Save
from annotation.projects.save_protocol import Value
from annotation.rating.campaigns.pool.claims import accept_late_work
from annotation.rating.grid.field_keys import FieldKind, parse_key
from annotation.rating.grid.sheet import RatingSheet
from annotation.rating.models import Assignment, AssignmentStatus, Column

# In the history, in place of a page's id. It is too short to be one.
WRITER = "file"
NOUNS = {
    FieldKind.SCORE: "score",
    FieldKind.TOTAL: "score",
    FieldKind.EDIT: "post-edit",
    FieldKind.COMMENT: "comment",
    FieldKind.MINUTES: "stated time",
}


def is_same_value(one: Value, other: Value) -> bool:
    if isinstance(one, str) and isinstance(other, str):
        return one.strip() == other.strip()
    return one == other


class AssignmentMerge:
    """The caller holds a transaction."""

    def __init__(self, project: Project, assignment: Assignment, added: Counter[str]) -> None:
        # The same rows as a save locks, so that the two take turns.
        columns = Column.objects.select_related("assignment").select_for_update(of=("assignment", "self"))
        self.sheet = RatingSheet(list(columns.filter(assignment=assignment)), project)
        self.assignment = self.sheet.assignment
        self.added = added
        # By translation id.
        self.column_numbers = {column.translation_id: number for number, column in self.sheet.columns.items()}
        self.changes: list[dict[str, Value]] = []

    def fields_set_by_files(self) -> set[str]:
        """The fields that no one has changed in the browser since a file set them."""
        saves = Save.objects.filter(sheet=self.sheet.name).order_by("id").values_list("writer", "changes")
        last_writers = {}
        for writer, changes in saves:
            for change in changes:
                if change["outcome"] == "saved":
                    last_writers[change["field"]] = writer
        return {field for field, writer in last_writers.items() if writer == WRITER}

    def differences(self, incoming: Mapping[str, Value]) -> dict[str, Value]:
        """What the assignment has in the fields where the file has something else."""
        stored = {field: self.sheet.read(field) for field in incoming}
        return {field: value for field, value in stored.items() if not is_same_value(value, incoming[field])}

    def write(self, field: str, value: Value) -> None:
        old = self.sheet.read(field)
        self.sheet.write(field, value)
        self.changes.append(
            {"number": len(self.changes) + 1, "field": field, "old": old, "new": value, "outcome": "saved"}
        )
        noun = NOUNS[parse_key(field).kind]
        if value is None:
            noun = f"cleared {noun}"
        elif old is not None:
            noun = f"replaced {noun}"
        self.added[noun] += 1

    def store(self, *, submit: bool) -> None:
        self.sheet.store()
        if self.changes:
            Save.objects.create(
                member_id=self.assignment.member_id,
                sheet=self.sheet.name,
                writer=WRITER,
                last_number=len(self.changes),
                changes=self.changes,
            )
        if submit and self.assignment.is_open:
            if self.assignment.is_lapsed:
                accept_late_work(self.assignment)
            Assignment.objects.filter(pk=self.assignment.pk).update(
                status=AssignmentStatus.SUBMITTED, submitted_at=timezone.now()
            )
            self.added["submitted document"] += 1
        if submit or self.assignment.status == AssignmentStatus.SUBMITTED:
            self.sheet.clear_outdated()
