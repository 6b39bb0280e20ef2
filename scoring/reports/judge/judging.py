"""The job that asks the judge, and stores its scores and spans as a metric's."""

from functools import partial
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Max

from annotation.common.bulk_writes import insert_rows
from annotation.common.errors import Refused
from annotation.common.limits import NAME_CHARACTERS
from annotation.jobs.running import JobRun, Superseded
from annotation.projects.lifecycle import lock_project
from annotation.projects.models import ErrorSpan, Judgement, Project
from annotation.projects.signals import Data
from scoring.judge.answers import Assessment, Reply
from scoring.judge.asking import Asking
from scoring.judge.prompts import JudgeTask
from scoring.judge.setups import JudgeSetup
from scoring.models import Judge, JudgeConsent, ReportKind
from scoring.reports.freshness import note_change, recompute
from scoring.reports.judge.workload import Cell, Workload, assessments, stored_replies, workload_of
from scoring.reports.judge_orders import JudgeOrder
from scoring.reports.references.library import Library
from scoring.reports.requesting import find
from scoring.reports.study import Study

SPAN_FIELDS = ("side", "start", "end", "severity", "category", "note")


def _library(run: JobRun) -> Library:
    return Library(run, Study(run.job.project, with_outside=True, all_texts=True))


def _judges(project: Project, workload: Workload, prompt: str) -> list[Judge]:
    """One for each reference. A setup that the project has had before keeps its number."""
    known = (
        judge for judge in project.judges.all() if JudgeSetup(**judge.setup).digest == workload.setup.digest
    )
    highest = project.judges.aggregate(highest=Max("number", default=0))["highest"]
    number = next((judge.number for judge in known), highest + 1)
    details = {"setup": workload.setup.model_dump(mode="json"), "prompt": prompt}
    judges = [
        project.judges.get_or_create(number=number, reference_id=reference, defaults=details)[0]
        for reference in workload.references
    ]
    for judge in judges:
        judge.translations.add(*workload.translations)
    return judges


def _store_reply(project: Project, key: str, reply: Reply) -> None:
    """An earlier attempt that failed may have cost tokens too."""
    values = {"outcome": reply.outcome, "content": reply.content}
    project.judge_replies.update_or_create(
        key=key,
        defaults=values | {"tokens": F("tokens") + reply.tokens},
        create_defaults=values | {"tokens": reply.tokens},
    )


class _StoredText(NamedTuple):
    """The columns of a Judgement that say what it is of."""

    translation_id: int
    segment_id: int
    last_position: int | None
    # Tells a run from its first segment, where both are scored.
    group: int


def _stored_as(cell: Cell, study: Study) -> _StoredText:
    run = study.positions(cell.segment)
    last_position = run[-1] if len(run) > 1 else None
    return _StoredText(cell.translation, study.keys[cell.segment], last_position, group=len(run))


def _store_scores(judge: Judge, setup: JudgeSetup, scored: dict[Cell, Assessment], study: Study) -> None:
    if judge.judgement_set is None:
        judge.judgement_set = judge.project.judgement_sets.create(
            name=judge.name[:NAME_CHARACTERS], is_metric=True, is_penalty=setup.task == JudgeTask.MQM
        )
        judge.judgement_set.references.set(filter(None, [judge.reference]))
        judge.save(update_fields=["judgement_set"])
    judgements = judge.judgement_set.judgements
    judgements.all().delete()
    by_text = {_stored_as(cell, study): assessment for cell, assessment in scored.items()}
    rows = ((judge.judgement_set_id, *text, assessment.score) for text, assessment in by_text.items())
    insert_rows(Judgement, ["judgement_set_id", *_StoredText._fields, "score"], rows)
    span_rows = [
        (judgement, *(getattr(span, name) for name in SPAN_FIELDS))
        for judgement, *text in judgements.values_list("pk", *_StoredText._fields)
        for span in by_text[_StoredText(*text)].spans
    ]
    insert_rows(ErrorSpan, ["judgement_id", *SPAN_FIELDS], span_rows)


def _publish(run: JobRun, judges: list[Judge], setup: JudgeSetup) -> None:
    """The texts are read anew, since they may have been corrected during a long run."""
    project = run.job.project
    run.announce(1, "Storing the scores")
    library = _library(run)
    replies = stored_replies(project)
    scored = {
        judge.pk: {
            cell: assessment
            for cell, assessment in assessments(library, judge, replies)
            if assessment.score is not None
        }
        for judge in judges
    }
    with transaction.atomic():
        lock_project(project)
        for judge in project.judges.filter(pk__in=scored):
            if scored[judge.pk]:
                _store_scores(judge, setup, scored[judge.pk], library.study)
        # First, since someone is waiting for it and the others can take long.
        recompute(find(project, ReportKind.JUDGE))
        note_change(project, [Data.JUDGEMENTS])


def _ask(run: JobRun, consent: JudgeConsent) -> None:
    project = run.job.project
    order = JudgeOrder(**consent.order)
    workload = workload_of(_library(run), order)
    if workload.key != consent.key:
        raise Refused("The texts or the service have changed since the preview, so no more was sent.")
    judges = _judges(project, workload, order.prompt)
    token_cap = min(consent.token_limit, workload.service.token_cap) - workload.spent
    asking = Asking(workload.service, workload.setup, token_cap, partial(_store_reply, project))
    total = len(workload.to_send)

    def is_wanted() -> bool:
        run.report(asking.done / total, f"The judge has answered {asking.done:,} of {total:,}")
        return JudgeConsent.objects.filter(pk=consent.pk).exists() and run.still_ours().exists()

    asking.ask_all(workload.to_send, is_wanted)
    if not run.still_ours().exists():
        raise Superseded
    _publish(run, judges, workload.setup)
    if asking.trouble:
        raise Refused(
            f"{asking.trouble} {asking.done:,} of {total:,} requests were made, and their answers are kept."
        )


def run_judge(run: JobRun) -> None:
    """A run that ends switches the judge off. One whose worker dies is resumed under the same consent."""
    consent = JudgeConsent.objects.filter(project=run.job.project).first()
    if consent:
        try:
            _ask(run, consent)
        except Refused:
            consent.delete()
            raise
    with run.finishing():
        if consent:
            consent.delete()
