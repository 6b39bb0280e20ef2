"""Showing a panel machine output beside its drafts."""

from annotation.common.errors import Conflict, Refused
from annotation.consensus.actions.acting import acting
from annotation.consensus.actor import Actor
from annotation.consensus.models import Round
from annotation.consensus.reading.first_condition import MACHINE_KINDS
from annotation.projects.models import Translation


def show_machine_output(round: Round, actor: Actor, translation: Translation) -> None:
    """For good: the panel cannot unsee it. A document shows it only once its drafts are in."""
    with acting(round, actor) as action:
        if translation.kind not in MACHINE_KINDS:
            raise Refused(f"{translation.name} is not machine output.")
        if round.history.filter(action="machine-shown", translation=translation).exists():
            raise Conflict(f"The panel is shown {translation.name} already.")
        action.log("machine-shown", translation=translation)
