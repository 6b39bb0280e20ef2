"""People, projects and texts. State changes live in the modules beside this one."""

import uuid
from functools import cached_property
from typing import ClassVar, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotation.common import languages
from annotation.common.limits import NAME_CHARACTERS
from annotation.common.sameness import name_key
from annotation.projects.rubric import DEFAULT_GUIDELINES, DEFAULT_RUBRIC, Rubric, RubricJson


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=name_key(username or ""))


class User(AbstractBaseUser):
    """An account with a password. Translators have none."""

    username = models.CharField("user name or e-mail", max_length=150, unique=True)
    name = models.CharField(max_length=NAME_CHARACTERS)
    is_owner = models.BooleanField(default=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["is_owner"], condition=Q(is_owner=True), name="one_owner")
        ]


class Token(models.Model):
    """An API token."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=NAME_CHARACTERS)
    token_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)


def default_rubric() -> RubricJson:
    return DEFAULT_RUBRIC.to_json()


def default_guidelines() -> str:
    return DEFAULT_GUIDELINES


class ProjectState(models.TextChoices):
    OPEN = "open"
    PAUSED = "paused"
    CLOSED = "closed"


class Project(models.Model):
    slug = models.SlugField(max_length=NAME_CHARACTERS, unique=True, allow_unicode=True)
    name = models.CharField(max_length=NAME_CHARACTERS)
    source_language = models.CharField(max_length=20)
    target_language = models.CharField(max_length=20)
    guidelines = models.TextField(blank=True, default=default_guidelines)
    stored_rubric = models.JSONField(default=default_rubric)
    state = models.CharField(max_length=10, choices=ProjectState, default=ProjectState.OPEN)
    currency = models.CharField(max_length=10, blank=True)
    # Numbers the pseudonyms, so that a removed person's never goes to someone else.
    members_ever = models.PositiveIntegerField(default=0)
    is_sample = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    @cached_property
    def rubric(self) -> Rubric:
        return Rubric.from_json(self.stored_rubric)

    @property
    def halted(self) -> str:
        """Why no one can work in the project now, or empty."""
        return "" if self.state == ProjectState.OPEN else f"The coordinator has {self.state} this project."

    @property
    def language_pair(self) -> str:
        return " to ".join(map(languages.language_name, [self.source_language, self.target_language]))

    @property
    def languages(self) -> dict[str, dict[str, str]]:
        """As attributes for the elements that hold texts."""
        return {
            "source": {"lang": self.source_language, "dir": self.source_direction},
            "target": {"lang": self.target_language, "dir": self.target_direction},
        }

    @cached_property
    def source_direction(self) -> str:
        return languages.direction(self.source_language)

    @cached_property
    def target_direction(self) -> str:
        return languages.direction(self.target_language)


class Role(models.TextChoices):
    TRANSLATOR = "translator"
    COORDINATOR = "coordinator"
    RESEARCHER = "researcher"


class Expertise(models.TextChoices):
    PROFESSIONAL = "professional"
    STUDENT = "student"
    LAYMAN = "layman"


class PayUnit(models.TextChoices):
    HOUR = "hour", "per hour"
    DOCUMENT = "document", "per document"
    SEGMENT = "segment", "per segment"


class Member(models.Model):
    """A person in one project. Raters who came with an imported file have no role."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="memberships")
    name = models.CharField(max_length=NAME_CHARACTERS)
    # The audit log still has them, so anonymising must know them.
    former_names = models.JSONField(default=list)
    pseudonym = models.CharField(max_length=NAME_CHARACTERS)
    # A digest of what imported files call them, so that they are known again once renamed or anonymised.
    imported_as = models.CharField(max_length=64, blank=True)
    roles = models.JSONField(default=list)
    expertise = models.CharField(max_length=20, choices=Expertise, blank=True)
    email = models.EmailField(blank=True)
    rate = models.DecimalField(max_digits=12, decimal_places=4, null=True)
    pay_unit = models.CharField(max_length=10, choices=PayUnit, default=PayUnit.HOUR)
    # Their ratings are kept, but results and tables pass over them.
    is_left_out = models.BooleanField(default=False)
    # A coordinator has ended their access, until they get a new link. Unlike links, this is archived.
    is_revoked = models.BooleanField(default=False)
    # They came by an open link, and work in its campaign alone.
    is_participant = models.BooleanField(default=False, db_default=False)
    # What a platform or their school calls them. It is as personal as a name.
    participant_id = models.CharField(max_length=NAME_CHARACTERS, blank=True, default="", db_default="")
    # Names the member's outbox in the browser. An id would recur in another installation at the same address.
    outbox_key = models.UUIDField(default=uuid.uuid4)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["project", "pseudonym"], name="member_pseudonym"),
            models.UniqueConstraint(fields=["project", "user"], name="member_account"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def label(self) -> str:
        """For the audit log, where anonymising must be able to find it."""
        return f"{self.name} ({self.pseudonym})"

    @property
    def needs_account(self) -> bool:
        return self.user_id is None and bool({Role.COORDINATOR, Role.RESEARCHER} & set(self.roles))


class Event(models.Model):
    """A line of a project's audit log or, with no project, of the installation's."""

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="events")
    at = models.DateTimeField(default=timezone.now)
    actor = models.CharField(max_length=NAME_CHARACTERS)
    text = models.TextField()


class Link(models.Model):
    """A personal link, which signs in as its member."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="links")
    token_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    accepted_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)


class Revoked(models.TextChoices):
    LINK = "link"
    TOKEN = "token"
    PASSWORD = "password"
    # A member was parted from their account.
    ACCOUNT = "account"
    # A member was anonymised.
    NAME = "name"


class Revocation(models.Model):
    """Something that restoring an older backup must not bring back. It outlasts projects and restores."""

    key = models.UUIDField(default=uuid.uuid4, unique=True)
    what = models.CharField(max_length=10, choices=Revoked)
    # Whose it is, as a hash or a random key. revocations.py says which.
    subject = models.CharField(max_length=64)
    # For a name: the keys of the mentions that the coordinator chose to keep.
    kept = models.JSONField(default=list)


class Document(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=NAME_CHARACTERS)
    position = models.PositiveIntegerField()
    # The file marked no documents, so this one is called after the file.
    is_unnamed = models.BooleanField(default=False)
    # Such as news or speech. Empty if no file has said.
    domain = models.CharField(max_length=NAME_CHARACTERS, blank=True)
    notes = models.JSONField(default=dict)
    # It is kept with its ratings, but is neither handed out nor part of the results.
    is_retired = models.BooleanField(default=False)
    # Files that still use one of these find the document.
    former_names = models.JSONField(default=list)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="document_name")]


class Segment(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="segments", db_index=False)
    position = models.PositiveIntegerField()
    source = models.TextField()
    notes = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "position"], name="segment_position")]


class Kind(models.TextChoices):
    HUMAN = "human", "Human"
    POST_EDITED = "post-edited", "Post-edited MT"
    MACHINE = "machine", "Machine"
    ORT = "ort", "Optimal reference"
    UNCONVERGED = "not-optimal", "Consensus text, not optimal"
    NOT_STATED = "not-stated", "Not stated"


# The kinds that a person can say a translation is. Only a round makes an unconverged one.
STATED_KINDS = [(kind.value, kind.label) for kind in (Kind.HUMAN, Kind.POST_EDITED, Kind.MACHINE, Kind.ORT)]
NOT_OPTIMAL = " (not optimal)"


class Translation(models.Model):
    """A named version of the project's text. It may lack any segment."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="translations")
    name = models.CharField(max_length=NAME_CHARACTERS)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.NOT_STATED)
    authors = models.ManyToManyField(Member, related_name="authored", blank=True)
    # Made by a consensus round, which alone adds to its text.
    is_published = models.BooleanField(default=False)
    # The system that it was post-edited from, or its own earlier edition.
    edited_from = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="translation_name")]

    def __str__(self) -> str:
        return self.name


class TranslatedSegment(models.Model):
    """A missing text has no row. An empty one that is not joined is a system's output, and is judged."""

    translation = models.ForeignKey(Translation, models.CASCADE, related_name="texts", db_index=False)
    segment = models.ForeignKey(Segment, models.CASCADE, related_name="texts")
    text = models.TextField()
    # Translated as one with the segment before. The first segment of such a run holds its whole text.
    is_joined = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["translation", "segment"], name="one_text"),
            models.CheckConstraint(condition=Q(is_joined=False) | Q(text=""), name="joined_has_no_text"),
        ]
        # Joins are few, and are looked for wherever texts are shown or scored.
        indexes = [models.Index(fields=["translation"], condition=Q(is_joined=True), name="joined_texts")]


class Correction(models.Model):
    """A source or a text getting another wording. Never changed, but for an actor who is anonymised."""

    segment = models.ForeignKey(Segment, models.CASCADE, related_name="corrections")
    # None for the source.
    translation = models.ForeignKey(Translation, models.CASCADE, null=True, related_name="corrections")
    old = models.TextField()
    new = models.TextField()
    # Whether ratings of earlier wordings stopped counting, also those that have yet to come in.
    rate_again = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now)
    actor = models.CharField(max_length=NAME_CHARACTERS)

    class Meta:
        ordering = ["id"]


class SeenWordings(models.Model):
    """What a rater had before them, where it has been corrected since. None is the present wording."""

    seen_source = models.TextField(null=True)  # noqa: DJ001
    seen_text = models.TextField(null=True)  # noqa: DJ001

    class Meta:
        abstract = True


class Blank(models.Model):
    """A gap where a file had a blank line or cell. It becomes an empty output if that was a system's file."""

    translation = models.ForeignKey(Translation, models.CASCADE, related_name="blanks", db_index=False)
    segment = models.ForeignKey(Segment, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["translation", "segment"], name="one_blank")]


class JudgementSet(models.Model):
    """Scores from elsewhere, by people or by a metric. Higher is better."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="judgement_sets")
    name = models.CharField(max_length=NAME_CHARACTERS)
    # Then a score is minus the rank, and means something only within its group.
    is_ranking = models.BooleanField(default=False)
    is_metric = models.BooleanField(default=False)
    # Then a score is minus the penalty. Reports turn it back to show it.
    is_penalty = models.BooleanField(default=False)
    references = models.ManyToManyField(Translation, through="MetricReference", related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["project", "name"], condition=Q(is_metric=False), name="judgement_set_name"
            )
        ]


class MetricReference(models.Model):
    judgement_set = models.ForeignKey(JudgementSet, models.CASCADE, related_name="+")
    translation = models.ForeignKey(Translation, models.RESTRICT, related_name="+")


class Judgements(models.QuerySet["Judgement"]):
    def counted(self, *, left_out: bool = False) -> Self:
        """As with the project's own ratings: none outdated, in a retired document or by the text's author."""
        authorships = Translation.authors.through.objects.filter(
            translation=OuterRef("translation"), member=OuterRef("rater")
        )
        chosen = self.filter(~Exists(authorships), is_outdated=False, segment__document__is_retired=False)
        return chosen if left_out else chosen.exclude(rater__is_left_out=True)


class Judgement(SeenWordings):
    judgement_set = models.ForeignKey(JudgementSet, models.CASCADE, related_name="judgements", db_index=False)
    translation = models.ForeignKey(Translation, models.RESTRICT, related_name="judgements")
    segment = models.ForeignKey(Segment, models.RESTRICT, related_name="+")
    # Where a run of segments was judged as one, the position of its last. `segment` is its first.
    last_position = models.PositiveIntegerField(null=True)
    # The ranking that it is part of or, for a score, which of several for its text it is.
    group = models.PositiveIntegerField(default=1)
    score = models.FloatField()
    # None if the file does not say, or has only the mean of several raters.
    rater = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="judgements")
    # Its text was corrected, and the coordinator did not keep the ratings.
    is_outdated = models.BooleanField(default=False, db_default=False)

    objects = Judgements.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["judgement_set", "translation", "segment", "group"], name="one_judgement"
            )
        ]


class Side(models.TextChoices):
    SOURCE = "source"
    TRANSLATION = "translation"


class ErrorSpan(models.Model):
    """An error that the rater of a judgement marked."""

    judgement = models.ForeignKey(Judgement, models.CASCADE, related_name="spans")
    side = models.CharField(max_length=12, choices=Side, default=Side.TRANSLATION)
    # In code points of the wording judged, and the end is exclusive. Both are None if it has no position.
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    severity = models.CharField(max_length=NAME_CHARACTERS)
    category = models.CharField(max_length=NAME_CHARACTERS, blank=True)
    note = models.TextField(blank=True)


class OutsidePostEdits(models.QuerySet["OutsidePostEdit"]):
    def counted(self, *, left_out: bool = False) -> Self:
        """By the rule of `Judgements.counted`."""
        editors = Member.objects.filter(
            project=OuterRef("translation__project"), pseudonym=OuterRef("editor")
        )
        authors = editors.filter(authored=OuterRef("translation"))
        chosen = self.filter(~Exists(authors), segment__document__is_retired=False)
        return chosen if left_out else chosen.filter(~Exists(editors.filter(is_left_out=True)))


class OutsidePostEdit(SeenWordings):
    """Someone's edit of a translation, made elsewhere and imported without their ratings."""

    translation = models.ForeignKey(Translation, models.RESTRICT, related_name="+", db_index=False)
    segment = models.ForeignKey(Segment, models.RESTRICT, related_name="+")
    # A member's pseudonym.
    editor = models.CharField(max_length=NAME_CHARACTERS)
    expertise = models.CharField(max_length=20, choices=Expertise, blank=True)
    text = models.TextField()

    objects = OutsidePostEdits.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["translation", "segment", "editor"], name="one_post_edit")
        ]


class Save(models.Model):
    """One committed batch of changes: the history of a sheet, and how a repeat is recognised."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    sheet = models.CharField(max_length=40)
    writer = models.CharField(max_length=40)
    last_number = models.PositiveIntegerField()
    changes = models.JSONField()
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["sheet", "writer", "last_number"], name="save_by_writer")]


class SentForm(models.Model):
    """A form that has been sent, so that it does not act again. See ortolan/serving/repeated_forms.py."""

    # Digests of the form on one loaded page, and of that together with what was entered.
    form = models.CharField(max_length=64, db_index=True)
    entries = models.CharField(max_length=64, unique=True)
    sent_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Encrypted with a key that only the sender's browser can give. None until it is known, empty once erased.
    answer = models.BinaryField(null=True)


class Attempts(models.Model):
    """How often something has been tried lately. See throttles.py."""

    # A keyed digest, since what is counted may be a network address.
    key = models.CharField(max_length=64, unique=True)
    since = models.DateTimeField(default=timezone.now)
    count = models.PositiveIntegerField(default=0)
