"""Whether a campaign's raters can be asked what its design says."""

from annotation.common.cleaning import check_text
from annotation.common.errors import Refused
from annotation.projects.models import OutsidePostEdit
from annotation.rating.campaigns.design import Design, Task
from annotation.rating.judgements import suggestion_sets
from annotation.rating.models import Campaign, Column, ProtocolName, Suggesting
from annotation.rating.protocols.protocol import PROTOCOLS
from annotation.rating.protocols.typology import WMT_TYPOLOGY, read_typology


def _check_typology(campaign: Campaign, task: Task, *, has_work: bool) -> None:
    try:
        typology = read_typology(task.typology or WMT_TYPOLOGY)
    except Refused as refusal:
        raise Refused(f"In the typology: {refusal}") from None
    if has_work and not typology.includes(PROTOCOLS[campaign.protocol].typology(campaign)):
        raise Refused(
            "Work is out, so no severity or category can be removed or renamed. "
            "You can add some, and change weights."
        )


def _has_post_edits(campaign: Campaign) -> bool:
    own = Column.objects.of(campaign.project).counted().ratings().exclude(post_edit=None)
    return own.exists() or OutsidePostEdit.objects.filter(translation__project=campaign.project).exists()


def _check_suggestions(campaign: Campaign, task: Task) -> None:
    if not PROTOCOLS[task.protocol].has_spans:
        raise Refused("Only a protocol with error spans can have suggestions.")
    has_spans = suggestion_sets(campaign.project).filter(pk=task.suggestion_set_id or 0).exists()
    if task.suggesting == Suggesting.IMPORTED and not has_spans:
        raise Refused("Those imported judgements have no error spans to suggest.")
    is_newly_chosen = task.suggesting != campaign.suggesting
    if task.suggesting == Suggesting.POST_EDITS and is_newly_chosen and not _has_post_edits(campaign):
        raise Refused("The project has no submitted or imported post-edits to suggest errors from.")


def check_task(campaign: Campaign, design: Design) -> None:
    """`campaign` still has the design that is stored."""
    task = design.task
    has_work = campaign.pk is not None and campaign.assignments.exists()
    if has_work and task.protocol != campaign.protocol:
        label = ProtocolName(campaign.protocol).label
        raise Refused(f"Work is out, so the protocol stays {label}. Start a new campaign for another.")
    suggestions = (task.suggesting, task.suggestion_set_id)
    if has_work and campaign.suggesting and suggestions != (campaign.suggesting, campaign.suggestion_set_id):
        raise Refused("Work is out, so the suggestions stay: the report compares raters' marks with them.")
    check_text(task.guidelines)
    check_text(task.typology)
    if PROTOCOLS[task.protocol].has_typology:
        _check_typology(campaign, task, has_work=has_work)
    if task.suggesting:
        _check_suggestions(campaign, task)
    if not 0 <= task.percent_unsuggested < 100:
        raise Refused("The share without suggestions must be from 0 to 99 percent.")
    if task.reference_id in design.translations:
        raise Refused("The reference that is shown cannot also be rated: raters would know it.")
    if task.hides_source and task.reference_id is None:
        raise Refused("Choose the reference that stands in place of the source.")
