"""Who owes which draft as the panel and the documents change, and unsealing the drafts when none is owed."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from annotation.common.errors import Refused
from annotation.consensus.actions.acting import ActionInProgress
from annotation.consensus.actions.existing_drafts import copy_for
from annotation.consensus.models import Draft, RoundText, Stage
from annotation.consensus.reading.first_condition import with_origins, writers
from annotation.consensus.reading.sealed_drafts import differences, drafts_of
from annotation.projects.models import Translation


class _TextDrafts:
    """The drafts of one text that is being drafted."""

    def __init__(self, action: ActionInProgress, text: RoundText, drafts: list[Draft]) -> None:
        self.action = action
        self.text = text
        self.drafts = drafts

    def is_owed(self, draft: Draft) -> bool:
        return not draft.handed_in_at and not draft.is_passed_on and draft.author_id in self.action.creators

    @property
    def expected(self) -> list[Draft]:
        return [draft for draft in self.drafts if draft.handed_in_at or self.is_owed(draft)]

    def _is_free(self, creator: int, but_for: Draft | None = None) -> bool:
        """Whether the creator has had a hand in no draft, or only in copies of the same translation."""
        origin_id = but_for.origin_id if but_for else None
        others = [draft for draft in self.drafts if origin_id is None or draft.origin_id != origin_id]
        return not any(creator in writers(draft) for draft in others)

    def pass_on(self, newcomers: Collection[int]) -> None:
        """Gives the gaps of an existing translation to another creator, where no one is left to fill them."""
        creators = sorted(self.action.creators, key=lambda creator: (creator not in newcomers, creator))
        for draft in list(self.drafts):
            if draft.origin is None or draft.is_passed_on or draft in self.expected:
                continue
            successor = next((creator for creator in creators if self._is_free(creator, draft)), None)
            if successor is None:
                continue
            draft.is_passed_on = True
            draft.save(update_fields=["is_passed_on"])
            self._give_copy(draft.origin, successor)
            self.action.log_consequence(
                "draft-passed-on", self.text, subject_id=successor, translation=draft.origin
            )

    def _give_copy(self, origin: Translation, successor: int) -> None:
        """What the one before has typed stays sealed, and is theirs again if the work comes back to them."""
        own = next((other for other in self.drafts if other.author_id == successor), None)
        if own:
            own.is_passed_on = False
            own.save(update_fields=["is_passed_on"])
        else:
            self.drafts.append(copy_for(successor, self.text, origin))

    def ask_for_more(self) -> None:
        """Every creator writes one, unless the round has enough translations to start from."""
        if self.action.round.creators_draft or len(self.expected) < 2:
            free = filter(self._is_free, sorted(self.action.creators))
            self.drafts += Draft.objects.bulk_create(
                [Draft(text=self.text, author_id=creator) for creator in free]
            )

    def unseal_if_complete(self) -> None:
        text = self.text
        if len(self.expected) >= 2 and not any(map(self.is_owed, self.drafts)):
            text.stage = Stage.DISCUSSION
            text.differences = differences(text, drafts_of(text))
            text.save(update_fields=["stage", "differences"])
            self.action.log_consequence(Stage.DISCUSSION, text)


def settle_drafts(
    action: ActionInProgress, texts: Sequence[RoundText], newcomers: Collection[int] = ()
) -> None:
    """Finds a creator for every draft that is still needed. Those who have just joined are asked first."""
    drafting = [text for text in texts if text.stage == Stage.DRAFTING and not text.ending]
    by_text = defaultdict(list)
    for draft in with_origins(Draft.objects.filter(text__in=drafting)):
        by_text[draft.text_id].append(draft)
    for text in drafting:
        drafts = _TextDrafts(action, text, by_text[text.pk])
        drafts.pass_on(newcomers)
        drafts.ask_for_more()
        if len(drafts.expected) < 2:
            raise Refused(
                f"{text.document.name} would have fewer than two drafts by different people. "
                "Add a creator who has had no hand in its drafts, or do without the document."
            )
        drafts.unseal_if_complete()
