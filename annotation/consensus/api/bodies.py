"""The bodies of requests about rounds. Their names appear in the OpenAPI schema."""

from typing import Annotated

from pydantic import Field

from annotation.common.api_bodies import Body, DryRun, Id, Ids, MayBeDryRun
from annotation.consensus.models import PanelRole


class Action(Body):
    key: Annotated[
        str, Field(pattern=r"^[0-9A-Za-z_-]{0,64}$", description="Any unique key. A repeat has no effect.")
    ] = ""


class Propose(Action):
    position: Id
    wording: str
    reason: str = ""
    replaces: Annotated[
        Id | list[Id] | None,
        Field(description="The `adopted` of each segment that has one, as you last saw it."),
    ] = None
    following: Annotated[
        list[str],
        Field(description="Wordings for the next segments. An empty one is joined to the one before."),
    ] = []


class TakeDraft(Action):
    label: str
    positions: Ids


class Back(Action):
    proposals: Ids


class OnProposal(Action):
    proposal: Id


class Objection(OnProposal):
    reason: str


class OfVersion(Action):
    version: Id


class Publish(OfVersion):
    optimal: bool = True
    dry_run: DryRun = False


class Reopening(Action):
    dry_run: DryRun = False


class NewComment(Action):
    body: str
    position: Id | None = None
    last_position: Id | None = None
    quote: str = ""
    thread: Id | None = None


class Resolve(Action):
    thread: Id
    last_comment: Id | None = None


class Undo(Action):
    step: Annotated[Id, Field(description="From `me.decisions` in the text's state.")]


class NewTerm(Action):
    source: str
    target: str


class OnTerm(Action):
    term: Id


class PanelChange(MayBeDryRun):
    panel: Annotated[dict[str, PanelRole], Field(description="Parts by pseudonym.")]
    reason: str = ""


class AdvisersChoice(Body):
    may_rate: bool


class RoundDocuments(MayBeDryRun):
    add: Annotated[list[str], Field(description="Names of documents to add, or to bring back.")] = []
    drop: list[str] = []
    reason: Annotated[str, Field(description="Needed to drop any.")] = ""


class Abandonment(MayBeDryRun):
    reason: str


class NewRound(MayBeDryRun):
    name: str
    documents: Annotated[list[str] | None, Field(description="Names. By default all.")] = None
    panel: Annotated[dict[str, PanelRole], Field(description="Parts by pseudonym.")]
    drafts: Annotated[
        dict[str, str | None], Field(description="Translations to start from, each with its creator or null.")
    ] = {}
    are_independent: bool = False
    shows_names: bool = False


class MachineOutput(MayBeDryRun):
    translation: str
