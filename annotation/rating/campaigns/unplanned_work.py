"""Giving a campaign to assignments that came without one: from format 1, or in a file.

A migration runs this too, so it takes its models from a registry and uses none of their methods.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Any

from django.apps.registry import Apps
from django.db.models import Count

IMPORTED = "Imported ratings"
HANDED_OUT = "Campaign 1"


def _merged(passages: Iterable[tuple[int, int]]) -> list[list[int]]:
    """Those that overlap become one."""
    merged: list[list[int]] = []
    for first, last in sorted(passages):
        if merged and first <= merged[-1][1]:
            merged[-1][1] = max(last, merged[-1][1])
        else:
            merged.append([first, last])
    return merged


def _describe(apps: Apps, campaign: Any) -> None:
    """Works out the design from the campaign's assignments. It wants as many raters as most texts have."""
    columns = (
        apps.get_model("rating", "Column")
        .objects.filter(assignment__campaign=campaign, assignment__exercise=None)
        .order_by()
    )
    campaign.translations.set(set(columns.values_list("translation", flat=True)))
    campaign.allow_gaps = columns.exclude(gaps=[]).exists()
    texts = columns.exclude(assignment__status="withdrawn").values(
        "translation", "assignment__document", "assignment__first_segment"
    )
    frequencies = Counter(texts.annotate(raters=Count("pk")).values_list("raters", flat=True))
    campaign.raters_per_passage = max(
        frequencies, key=lambda raters: (frequencies[raters], raters), default=1
    )
    campaign.has_all_documents = False
    campaign.save()
    passages = defaultdict(set)
    for document, first, last in campaign.assignments.filter(exercise=None).values_list(
        "document", "first_segment", "last_segment"
    ):
        passages[document].add((first, last))
    campaign.documents.all().delete()
    named_document = apps.get_model("rating", "CampaignDocument")
    named_document.objects.bulk_create(
        named_document(campaign=campaign, document_id=document, passages=_merged(own))
        for document, own in passages.items()
    )


def _new_campaign(project: Any, name: str, **fields: bool) -> Any:
    taken = {taken_name.casefold() for taken_name in project.campaigns.values_list("name", flat=True)}
    names = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return project.campaigns.create(
        name=next(free for free in names if free.casefold() not in taken), **fields
    )


def file_unplanned_work(apps: Apps, project_id: int, *, may_be_handed_out: bool = False) -> None:
    """Format 1 does not say which work was handed out, so there a translator's work is taken to be."""
    assignments = apps.get_model("rating", "Assignment").objects
    unplanned = assignments.filter(member__project=project_id, campaign=None, exercise=None)
    roles = list(unplanned.values_list("member__roles", flat=True))
    if not roles:
        return
    project = apps.get_model("projects", "Project").objects.get(pk=project_id)
    if may_be_handed_out and any("translator" in own_roles for own_roles in roles):
        campaign = _new_campaign(project, HANDED_OUT)
    else:
        campaign = project.campaigns.filter(is_imported=True).first()
        campaign = campaign or _new_campaign(project, IMPORTED, is_imported=True, is_finished=True)
    unplanned.update(campaign=campaign)
    # Once work has been handed out in it, the design is the coordinator's.
    if not campaign.handouts.exists():
        _describe(apps, campaign)
