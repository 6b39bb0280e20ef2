"""Taking a rater's workbook back, by the rules of the grid.

Newer work from the browser stays, unless the coordinator says otherwise.
"""

from collections import defaultdict
from typing import NamedTuple

from django.db import transaction

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed, quoted
from annotation.exchange.formats.bundle import FilledSheet
from annotation.exchange.formats.choices import WithdrawnWork
from annotation.exchange.formats.questions import Answer, Question
from annotation.exchange.formats.workbook.layout import from_cell_text
from annotation.exchange.importing.context import ImportContext
from annotation.exchange.importing.merging import NOUNS, AssignmentMerge, is_same_value
from annotation.exchange.importing.workbook_matching import SheetMatch, SheetMatcher
from annotation.projects.models import Member, Project, ProjectState
from annotation.projects.save_protocol import Value
from annotation.projects.texts.wordings import PRESENT, TextKey
from annotation.rating.campaigns.eligibility import check_may_resume
from annotation.rating.grid.field_keys import SCORE_KINDS, parse_key
from annotation.rating.models import Assignment, AssignmentStatus

# Raters miss a cell here and there, and cannot be asked for it as the grid would. Of a sheet's scores:
STRAY_SHARE = 0.1
MOST_STRAYS = 20


class _SheetValue(NamedTuple):
    """What a cell says of a field. None is a blank cell, or an unedited text."""

    cell: str
    value: Value
    # What it held when the workbook was sent out.
    sent: Value


def _shown(value: Value) -> str:
    if value is None:
        return "nothing"
    return quoted(f"{value:g}" if isinstance(value, float | int) else value)


class _SheetImport:
    """One sheet on its way into its assignment."""

    def __init__(self, context: ImportContext, sheet: FilledSheet, match: SheetMatch) -> None:
        self.context = context
        self.sheet = sheet
        self.merge = AssignmentMerge(context.project, match.assignment, context.added)
        self.assignment = self.merge.assignment
        numbers = [self.merge.column_numbers.get(translation, 0) for translation in match.translation_ids]
        self.keys = {
            field: field.grid_key(match.first_position, numbers)
            for field in (*sheet.entries, *sheet.score_cells, *sheet.untouched)
        }
        if any(self.keys[field] not in self.merge.sheet.fields for field in sheet.entries):
            raise Refused("The rater's work on this document has other translations or another passage.")
        self.most_strays = min(MOST_STRAYS, STRAY_SHARE * len(self.merge.sheet.score_keys()))
        self._note_wordings(match, numbers)

    def _note_wordings(self, match: SheetMatch, numbers: list[int]) -> None:
        """Tells the assignment where the workbook has texts that have been corrected since."""
        history = self.context.history_for(self.assignment)
        passage = self.context.placement.contents[self.assignment.document_id][match.first_position - 1 :]
        for translation_id, number, cells in zip(
            match.translation_ids, numbers, self.sheet.columns, strict=True
        ):
            for segment, source, cell in zip(passage, self.sheet.sources, cells, strict=False):
                seen = history.seen(TextKey(segment.pk, translation_id), source, from_cell_text(cell))
                if cell and seen != PRESENT:
                    self.merge.sheet.seen[segment.position, number] = seen

    def _remark(self, remark: str, cell: str = "") -> None:
        place = f"{self.sheet.name}, {cell}" if cell else self.sheet.name
        self.context.bundle.remarks.append(f"{place}: {remark}")

    def _remark_on_outdated(self, cells: list[str]) -> None:
        if cells:
            self._remark(
                f"Not taken, since the text has been corrected and is to be rated again: {listed(cells, 30)}."
            )

    def _differing_values(self) -> dict[str, _SheetValue]:
        """By field key, where the assignment has something else."""
        sheet = self.sheet
        values = {
            self.keys[field]: _SheetValue(cell, None, sheet.sent.get(field))
            for field, cell in sheet.untouched.items()
        }
        for field, entry in sheet.entries.items():
            values[self.keys[field]] = _SheetValue(entry.cell, entry.value, sheet.sent.get(field))
        stored = self.merge.sheet.fields
        if outdated := [key for key in values if self.merge.sheet.is_outdated(key)]:
            self._remark_on_outdated([values[key].cell for key in outdated if values[key].value is not None])
        return {
            key: in_sheet
            for key, in_sheet in values.items()
            if key in stored and key not in outdated and not is_same_value(in_sheet.value, stored[key])
        }

    def _changes(self, set_by_files: set[str]) -> dict[str, _SheetValue]:
        """A cell that is as it was sent out says nothing about what was done in the browser since."""
        changes = {
            key: in_sheet
            for key, in_sheet in self._differing_values().items()
            if key in set_by_files or not is_same_value(in_sheet.value, in_sheet.sent)
        }
        cleared = [
            key for key in changes if changes[key].value is None and parse_key(key).kind in SCORE_KINDS
        ]
        if len(cleared) <= self.most_strays or self.context.choices.overwrite:
            return changes
        # It is more likely an older copy of the workbook than a change of mind.
        self._remark(
            f"{counted(len(cleared), 'score')} that the project has are blank here, and stay: "
            f"{listed((changes[key].cell for key in cleared), 30)}. Overwriting would remove them."
        )
        return {key: in_sheet for key, in_sheet in changes.items() if key not in cleared}

    def _take_values(self) -> None:
        set_by_files = self.merge.fields_set_by_files()
        # What was submitted in the browser is closed. What a workbook has submitted, it may correct.
        is_open = self.assignment.is_open or bool(set_by_files)
        for key, (cell, value, sent) in self._changes(set_by_files).items():
            stored = self.merge.sheet.read(key)
            is_as_sent = is_same_value(stored, sent)
            if (is_as_sent and is_open) or key in set_by_files or self.context.choices.overwrite:
                self.merge.write(key, value)
                if value is None:
                    self._remark(f"The {NOUNS[parse_key(key).kind]} {_shown(stored)} is removed.", cell)
                elif value == "":
                    self._remark("The text was emptied.", cell)
                continue
            change = "Clearing it" if value is None else _shown(value)
            cause = "the work has been submitted" if is_as_sent else f"the project has {_shown(stored)}"
            self._remark(f"{change} is not taken, since {cause}. Overwriting would replace it.", cell)

    def _remark_on_missing(self, missing: list[str], *, is_finished: bool) -> None:
        remark = f"{counted(len(missing), 'score is', 'scores are')} missing"
        cells = {self.keys[field]: cell for field, cell in self.sheet.score_cells.items()}
        where = listed(dict.fromkeys(cells[key] for key in missing if key in cells), 30)
        if not is_finished:
            self._remark(
                f"{remark}, so it is unfinished unless you accept it as it is (--accept-unfinished)."
            )
        else:
            self._remark(f"{remark}: {where}." if where else f"{remark}.")

    def _is_to_rate_again(self, key: str) -> bool:
        """Such a score is missing for a reason, and is no stray."""
        field = parse_key(key)
        return (
            self.merge.sheet.is_outdated(key)
            or field.position in self.merge.sheet.columns[field.column].outdated
        )

    def store(self) -> Assignment:
        self._take_values()
        merge = self.merge
        missing = list(merge.sheet.missing_answers())
        has_scores = len(missing) < len(merge.sheet.score_keys())
        is_accepted = self.context.choices.accept_unfinished and has_scores
        is_all_but_done = len(missing) <= self.most_strays and not any(map(self._is_to_rate_again, missing))
        is_finished = is_all_but_done or is_accepted
        if missing and (merge.changes or self.assignment.is_open):
            self._remark_on_missing(missing, is_finished=is_finished)
        merge.store(submit=is_accepted or (is_finished and bool(merge.changes)))
        has_lost_scores = any(change["field"] in missing for change in merge.changes)
        if has_lost_scores and not is_finished:
            _resume(self.assignment)
        return Assignment.objects.select_related("document", "member").get(pk=self.assignment.pk)


def _resume(assignment: Assignment) -> None:
    check_may_resume(assignment)
    Assignment.objects.filter(pk=assignment.pk).update(status=AssignmentStatus.STARTED, submitted_at=None)


def _withdrawal(sheet: FilledSheet, match: SheetMatch) -> str:
    """The sheet, and who else has its work."""
    assignment = match.assignment
    others = Member.objects.filter(
        assignments__in=Assignment.objects.filter(
            document=assignment.document_id, columns__translation__in=match.translation_ids
        ).exclude(status=AssignmentStatus.WITHDRAWN)
    ).exclude(pk=assignment.member_id)
    holders = listed(others.distinct(), 4)
    whose = f"now with {holders}" if holders else "now with no one"
    return f"{sheet.name} ({assignment.document.name}, {whose})"


def _ask_about_withdrawn(rater: Member, withdrawals: list[str]) -> Question:
    return Question(
        f"Since it was sent out, work was taken from {rater.name}: {listed(withdrawals, 20)}. "
        "Should those sheets count all the same?",
        [
            Answer(label="Skip those sheets", option="withdrawn", value=WithdrawnWork.SKIP),
            Answer(label="Count them too", option="withdrawn", value=WithdrawnWork.COUNT),
        ],
    )


def _whose_work_counts(assignments: list[Assignment]) -> str:
    rater = assignments[0].member
    documents = defaultdict(list)
    for assignment in assignments:
        if assignment.exercise_id:
            outcome = "Practice or a check, which is in no result"
        elif assignment.is_open:
            outcome = "In progress, and neither counted nor paid yet"
        elif assignment.document.is_retired:
            outcome = "Submitted, but not counted while the document is retired"
        elif rater.is_left_out:
            outcome = "Submitted, but not counted while they are left out"
        else:
            outcome = "Submitted, and counted"
        documents[outcome].append(assignment.document.name)
    outcomes = (f"{outcome}: {listed(names, 20)}." for outcome, names in documents.items())
    return " ".join([f"It is the work of {rater.label}.", *outcomes])


def _check_is_open(project: Project) -> None:
    state = Project.objects.values_list("state", flat=True).get(pk=project.pk)
    if state != ProjectState.OPEN:
        raise Refused(f"The project is {state}, so it takes no rater's work. Reopen it under Settings first.")


def store_sheets(context: ImportContext) -> Member | None:
    """Returns whose workbook it is, if anything of it was taken."""
    if not context.bundle.sheets:
        return None
    _check_is_open(context.project)
    matcher = SheetMatcher(context)
    remarks = context.bundle.remarks
    filled = [sheet for sheet in context.bundle.sheets if sheet.entries or sheet.sent]
    problems = []
    withdrawals = []
    taken = []
    for sheet in filled:
        try:
            # Matching a sheet may add an assignment, which must go if the sheet is not taken.
            with transaction.atomic():
                match = matcher.match(sheet)
                if match.is_withdrawn and context.choices.withdrawn != WithdrawnWork.COUNT:
                    withdrawals.append(_withdrawal(sheet, match))
                    transaction.set_rollback(True)
                    continue
                if match.is_withdrawn:
                    _resume(match.assignment)
                taken.append(_SheetImport(context, sheet, match).store())
                context.added["restored assignment"] += match.is_withdrawn
        except Refused as refusal:
            problems.append(f"{sheet.name}: {refusal}")
    if problems and len(problems) == len(filled):
        raise Refused(problems[0])
    if withdrawals and context.choices.withdrawn is None:
        raise _ask_about_withdrawn(matcher.rater(), withdrawals)
    if taken:
        remarks.insert(0, _whose_work_counts(taken))
    if withdrawals:
        remarks.insert(0, f"Skipped, since the work was taken back or reassigned: {listed(withdrawals, 20)}.")
    remarks += [f"{problem} Nothing of it is taken." for problem in problems]
    if empty := len(context.bundle.sheets) - len(filled):
        remarks.append(f"{counted(empty, 'sheet has', 'sheets have')} nothing filled in.")
    if not taken:
        return None
    context.added["rater"] += matcher.is_new_rater
    context.rater_ids.add(taken[0].member_id)
    return taken[0].member
