"""The sample project's round, with one document in each stage. Its panel is simulated."""

from annotation.consensus.actions import drafting, proposals, publishing, rounds, threads
from annotation.consensus.actions.sheets import save_changes
from annotation.consensus.actions.signatures import sign
from annotation.consensus.actor import Actor
from annotation.consensus.joins import JOINED_WORDING
from annotation.consensus.models import Fate, PanelRole, RoundText, Stage
from annotation.consensus.reading.working_text import working_text
from annotation.consensus.sheet_keys import wording_key
from annotation.projects.members import inviting
from annotation.projects.models import Expertise, Member, Project, TranslatedSegment
from annotation.projects.save_protocol import Change, SaveBatch

GUEST_CREATOR = "Sample creator A"
JOINED_SENTENCE = (
    "Experts, however, warn against setting up more and more hives, "
    "as wild bees would lose out in the competition for flowers."
)
COORDINATOR = Actor(coordinator="Sample coordinator")


def _write_draft(text: RoundText, author: Member, like: str, *, segments: int | None = None) -> None:
    """A copy of the translation `like`. With `segments`, it is only begun and not handed in."""
    copied = TranslatedSegment.objects.filter(translation__name=like, segment__document=text.document_id)
    wordings = copied.order_by("segment__position").values_list("segment__position", "text")[:segments]
    changes = [
        Change(number=position, field=wording_key(position), old=None, new=wording)
        for position, wording in wordings
    ]
    save_changes(drafting.DraftSheet, text, author, SaveBatch(writer="simulated", changes=changes))
    if segments is None:
        drafting.hand_in(text, Actor(author))


def _open_proposals(text: RoundText) -> list[int]:
    return list(text.proposals.filter(fate=Fate.OPEN).values_list("pk", flat=True))


def _discuss(text: RoundText, guest: Actor, colleague: Actor, adviser: Actor) -> None:
    proposals.take_draft(text, colleague, "Draft 1", [1])
    proposals.back(text, guest, _open_proposals(text))
    proposals.take_draft(text, guest, "Draft 1", [2])
    proposals.object_to(text, colleague, _open_proposals(text)[0], "It reads well, but is it not too free?")
    proposals.take_draft(text, colleague, "Draft 2", [2, 3])
    threads.comment(
        text, adviser, "Draft 2 keeps closer to the German here, and Draft 1 to English usage.", 2
    )


def _join(text: RoundText, guest: Actor, colleague: Actor) -> None:
    """The last two sentences become one."""
    position = text.length - 1
    working = working_text(text)
    replaces = [working[position].proposal_id, working[text.length].proposal_id]
    reason = "The second sentence is the reason for the warning, and English says that in one breath."
    proposals.propose(text, guest, position, JOINED_SENTENCE, reason, replaces, following=[JOINED_WORDING])
    proposals.back(text, colleague, _open_proposals(text))
    sign(text, colleague, text.version)


def _agree(text: RoundText, guest: Actor, colleague: Actor) -> None:
    """On the first draft but for the last segment, which is put right in the first pass."""
    for actor in (guest, colleague):
        proposals.take_draft(text, actor, "Draft 1", text.positions[:-1])
        proposals.take_draft(text, actor, "Draft 2", [text.length])
    sign(text, guest, text.version)
    better = text.drafts.get(author=guest.member).segments.get(position=text.length).wording
    replaces = working_text(text)[text.length][0]
    proposals.propose(
        text, colleague, text.length, better, "Read in one go, the other draft ends better.", replaces
    )
    proposals.back(text, guest, _open_proposals(text))
    sign(text, colleague, text.version)


def add_round(project: Project) -> None:
    guest, colleague, adviser = (
        inviting.add_member(project, inviting.Person(name, expertise=Expertise.PROFESSIONAL))
        for name in (GUEST_CREATOR, "Sample creator B", "Sample adviser")
    )
    panel = {guest: PanelRole.CREATOR, colleague: PanelRole.CREATOR, adviser: PanelRole.ADVISER}
    plan = rounds.RoundPlan(
        "Sample ORT", list(project.documents.all()[: len(Stage)]), panel, shows_names=True
    )
    texts = list(rounds.open_round(project, plan, COORDINATOR).texts.all())
    in_discussion, in_editing, converged, published, in_drafting = texts
    for text in texts:
        _write_draft(text, colleague, "Agency")
        _write_draft(text, guest, "Careful", segments=1 if text == in_drafting else None)
    _discuss(in_discussion, Actor(guest), Actor(colleague), Actor(adviser))
    for text in (in_editing, converged, published):
        _agree(text, Actor(guest), Actor(colleague))
    _join(published, Actor(guest), Actor(colleague))
    for text in (converged, published):
        sign(text, Actor(guest), text.version)
    publishing.publish(published, COORDINATOR, published.version)
