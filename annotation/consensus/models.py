"""Rounds in which a panel turns independent drafts into one text. docs/consensus.md has the rules."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.common.limits import NAME_CHARACTERS
from annotation.consensus.joins import Run
from annotation.projects.models import Document, Member, Project, Translation


class Round(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="rounds")
    # Also the name of the translation that it publishes.
    name = models.CharField(max_length=NAME_CHARACTERS)
    shows_names = models.BooleanField(default=False)
    # False if it started from enough existing translations.
    creators_draft = models.BooleanField()
    # Advisers have read the text, so they are not handed it to rate unless a coordinator says so.
    advisers_may_rate = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="round_name")]


class PanelRole(models.TextChoices):
    CREATOR = "creator"
    ADVISER = "adviser"
    NONE = "none", "Not on the panel"


class Seat(models.Model):
    """Someone who is or was on a round's panel."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="seats")
    member = models.ForeignKey(Member, models.RESTRICT, related_name="seats")
    part = models.CharField(max_length=10, choices=PanelRole)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["round", "member"], name="one_seat")]


class Stage(models.TextChoices):
    DRAFTING = "drafting"
    DISCUSSION = "discussion"
    EDITING = "editing"
    CONVERGED = "converged"
    PUBLISHED = "published"


class Ending(models.TextChoices):
    """Why a text is no longer worked on. It keeps its stage, and with that its seal."""

    DROPPED = "dropped"
    ABANDONED = "abandoned"


WHY_ENDED: dict[str, str] = {
    Ending.DROPPED: "A coordinator has dropped this document from the round.",
    Ending.ABANDONED: "A coordinator has abandoned this round.",
}


class RoundText(models.Model):
    """One document in one round."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="texts")
    document = models.ForeignKey(Document, models.RESTRICT, related_name="round_texts")
    # Segments when the round was opened. A later import may lengthen the document, but not this.
    length = models.PositiveIntegerField()
    stage = models.CharField(max_length=12, choices=Stage, default=Stage.DRAFTING)
    ending = models.CharField(max_length=12, choices=Ending, blank=True, default="")
    # Both are 0 while any segment lacks a working text. No number of a version is used twice.
    version = models.PositiveIntegerField(default=0)
    pass_number = models.PositiveIntegerField(default=0)
    # While published: whether it had converged.
    is_optimal = models.BooleanField(null=True)
    creators_at_publication = models.PositiveIntegerField(default=0)
    # For each segment, from 0 to 1, how much the drafts differ. Empty while they are sealed.
    differences = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["round", "document"], name="one_text_of_a_round")]

    @property
    def positions(self) -> range:
        return range(1, self.length + 1)

    @property
    def why_ended(self) -> str:
        return WHY_ENDED.get(self.ending, "")

    @property
    def stage_label(self) -> str:
        if self.ending:
            return self.get_ending_display()
        return "Published, not optimal" if self.is_optimal is False else self.get_stage_display()


class Draft(models.Model):
    text = models.ForeignKey(RoundText, models.CASCADE, related_name="drafts")
    # None for an existing translation by someone who is not on the panel.
    author = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="drafts")
    origin = models.ForeignKey(Translation, models.RESTRICT, null=True, related_name="+")
    handed_in_at = models.DateTimeField(null=True)
    # Whether the origin had nothing at all of this document.
    began_empty = models.BooleanField(default=False)
    # Its author left, and someone else was given the origin's gaps to fill.
    is_passed_on = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["text", "author"], name="one_draft")]


class DraftSegment(models.Model):
    draft = models.ForeignKey(Draft, models.CASCADE, related_name="segments", db_index=False)
    position = models.PositiveIntegerField()
    wording = models.TextField()
    # Tells a join from a segment that is still to do. Once the draft is handed in, only a join is empty.
    is_joined = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["draft", "position"], name="one_draft_segment")]


class SeenOutput(models.Model):
    """Machine output as a panel saw it, copied before the project's translation was changed."""

    text = models.ForeignKey(RoundText, models.CASCADE, related_name="seen_outputs", db_index=False)
    translation = models.ForeignKey(Translation, models.RESTRICT, related_name="+")
    # Pairs of a position and its wording.
    wordings = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["text", "translation"], name="one_seen_output")]


class Fate(models.TextChoices):
    OPEN = "open"
    ADOPTED = "adopted"
    # Another proposal for one of its segments was adopted.
    SUPERSEDED = "superseded"
    # No creator backs it any more.
    WITHDRAWN = "withdrawn"


class Proposal(models.Model):
    text = models.ForeignKey(RoundText, models.CASCADE, related_name="proposals")
    position = models.PositiveIntegerField()
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    wording = models.TextField()
    # The wordings of the next segments, where it joins or separates some.
    following = models.JSONField(default=list)
    reason = models.TextField()
    pass_number = models.PositiveIntegerField()
    fate = models.CharField(max_length=12, choices=Fate, default=Fate.OPEN)

    class Meta:
        ordering = ["id"]

    @property
    def run(self) -> Run:
        return Run(self.position, (self.wording, *self.following))


class Stance(models.Model):
    """Where a creator stands on a proposal now. Earlier stances are in the history."""

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="stances", db_index=False)
    member = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    backs = models.BooleanField()
    reason = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["proposal", "member"], name="one_stance")]


class Adoption(models.Model):
    """A proposal becoming its segments' working text, until a later one does. Never changed."""

    text = models.ForeignKey(RoundText, models.CASCADE, related_name="adoptions")
    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="+")
    # The first version that has it.
    version = models.PositiveIntegerField()
    # It cancels the proposal's adoption, so that the segments read as they did before.
    is_undoing = models.BooleanField(default=False)


class Signature(models.Model):
    """“I have nothing better”, said of one version. It is void for any other."""

    text = models.ForeignKey(RoundText, models.CASCADE, related_name="signatures", db_index=False)
    member = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    version = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["text", "member", "version"], name="one_signature")]


class Thread(models.Model):
    """Its comments are entries of the history."""

    text = models.ForeignKey(RoundText, models.CASCADE, related_name="threads")
    # None for the whole document.
    position = models.PositiveIntegerField(null=True)
    # None unless it is on several segments.
    last_position = models.PositiveIntegerField(null=True)
    quote = models.TextField(blank=True)
    opener = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    last_speaker = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    is_resolved = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]


class Term(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="terms")
    source = models.CharField(max_length=NAME_CHARACTERS)
    target = models.CharField(max_length=NAME_CHARACTERS)

    class Meta:
        ordering = ["id"]


class Edition(models.Model):
    """A translation that a round has published into. Its texts never change; a changed one makes the next."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="editions")
    translation = models.OneToOneField(Translation, models.RESTRICT, related_name="edition")
    is_optimal = models.BooleanField()

    class Meta:
        ordering = ["id"]


# The note on the seats that a round began with, which are no news to its panel.
AT_OPENING = "at the opening"
# The action by which a coordinator lets a panel see what raters marked in a text's drafts.
ERRORS_SHOWN = "errors-shown"
PUBLICATIONS = ("published", "published-not-optimal")
SIGNINGS = ("signed-by-link", "signed-by-password")


class HistoryEntry(models.Model):
    """A line of a round's history. Never changed and never deleted."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="history")
    # None for what concerns the whole round.
    text = models.ForeignKey(RoundText, models.CASCADE, null=True, related_name="history")
    position = models.PositiveIntegerField(null=True)
    # None unless it concerns several segments.
    last_position = models.PositiveIntegerField(null=True)
    # The entries of one action and of all that followed from it share a number, counted in the round.
    step = models.PositiveIntegerField(null=True)
    undone_step = models.PositiveIntegerField(null=True)
    at = models.DateTimeField(default=timezone.now)
    action = models.CharField(max_length=30)
    # Who acted: a member of the panel, a coordinator by name, or neither when it follows from the rules.
    member = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="+")
    coordinator = models.CharField(max_length=NAME_CHARACTERS, blank=True)
    subject = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="+")
    translation = models.ForeignKey(Translation, models.RESTRICT, null=True, related_name="+")
    proposal = models.ForeignKey(Proposal, models.CASCADE, null=True, related_name="+")
    thread = models.ForeignKey(Thread, models.CASCADE, null=True, related_name="+")
    version = models.PositiveIntegerField(null=True)
    note = models.TextField(blank=True)
    # The request's own key, by which a double click is known.
    key = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["round", "key"], condition=~Q(key=""), name="entry_by_key")]


class Desk(models.Model):
    """One person's time on one text, and what they have typed but not yet sent."""

    text = models.ForeignKey(RoundText, models.CASCADE, related_name="desks", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="desks")
    unsent = models.JSONField(default=dict)
    active_seconds = models.FloatField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["text", "member"], name="one_desk")]


class Digest(models.Model):
    """A member's wish for a daily e-mail of what waits for them."""

    member = models.OneToOneField(Member, models.CASCADE, related_name="digest")
    due_at = models.DateTimeField()
