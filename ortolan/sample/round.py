"""The sample project's round, with one document in each stage. Its panel is simulated."""

from annotation.consensus import deciding, drafting, publishing, rounds, talking
from annotation.consensus.models import Fate, Part, Text
from annotation.consensus.sitting import Actor, working_text
from annotation.projects import members
from annotation.projects.models import Expertise, Member, Project, TranslatedSegment
from annotation.projects.saving import Batch, Change

GUEST_CREATOR = "Sample creator A"
COORDINATOR = Actor(coordinator="Sample coordinator")


def _write_draft(text: Text, author: Member, like: str, *, segments: int | None = None) -> None:
    found = TranslatedSegment.objects.filter(translation__name=like, segment__document=text.document_id)
    wordings = found.order_by("segment__position").values_list("segment__position", "text")[:segments]
    changes = [Change(number=at, field=f"text/{at}", old=None, new=wording) for at, wording in wordings]
    drafting.save_changes(drafting.DraftSheet, text, author, Batch(writer="simulated", changes=changes))
    if segments is None:
        drafting.hand_in(text, Actor(author))


def _open_proposals(text: Text) -> list[int]:
    return list(text.proposals.filter(fate=Fate.OPEN).values_list("pk", flat=True))


def _discuss(text: Text, guest: Actor, colleague: Actor, adviser: Actor) -> None:
    deciding.take_draft(text, colleague, "Draft 1", [1])
    deciding.back(text, guest, _open_proposals(text))
    deciding.take_draft(text, guest, "Draft 1", [2])
    deciding.object_to(text, colleague, _open_proposals(text)[0], "It reads well, but is it not too free?")
    deciding.take_draft(text, colleague, "Draft 2", [2, 3])
    talking.comment(
        text, adviser, "Draft 2 keeps closer to the German here, and Draft 1 to English usage.", 2
    )


def _agree(text: Text, guest: Actor, colleague: Actor) -> None:
    """On the first draft but for the last segment, which is put right in the first pass."""
    for actor in (guest, colleague):
        deciding.take_draft(text, actor, "Draft 1", text.positions[:-1])
        deciding.take_draft(text, actor, "Draft 2", [text.length])
    deciding.sign(text, guest, text.version)
    better = text.drafts.get(author=guest.member).segments.get(position=text.length).wording
    replaces = working_text(text)[text.length][0]
    deciding.propose(
        text, colleague, text.length, better, "Read in one go, the other draft ends better.", replaces
    )
    deciding.back(text, guest, _open_proposals(text))
    deciding.sign(text, colleague, text.version)


def add_round(project: Project) -> None:
    guest, colleague, adviser = (
        members.add_member(project, members.Person(name, expertise=Expertise.PROFESSIONAL))
        for name in (GUEST_CREATOR, "Sample creator B", "Sample adviser")
    )
    panel = {guest: Part.CREATOR, colleague: Part.CREATOR, adviser: Part.ADVISER}
    plan = rounds.Plan("Sample ORT", list(project.documents.all()), panel, shows_names=True)
    texts = list(rounds.open_round(project, plan, COORDINATOR).texts.all())
    in_discussion, in_editing, converged, published, in_drafting = texts
    for text in texts:
        _write_draft(text, colleague, "Agency")
        _write_draft(text, guest, "Careful", segments=1 if text == in_drafting else None)
    _discuss(in_discussion, Actor(guest), Actor(colleague), Actor(adviser))
    for text in (in_editing, converged, published):
        _agree(text, Actor(guest), Actor(colleague))
    for text in (converged, published):
        deciding.sign(text, Actor(guest), text.version)
    publishing.publish(published, COORDINATOR, published.version)
