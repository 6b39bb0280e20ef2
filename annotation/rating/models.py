"""Work handed out, and what raters have entered. Scores go by category; a missing one is absent."""

import secrets
from typing import Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from annotation.common.joins import runs_in
from annotation.common.json_lists import ListHolds
from annotation.common.limits import NAME_CHARACTERS
from annotation.projects.models import (
    Document,
    Expertise,
    JudgementSet,
    Member,
    PayUnit,
    Project,
    SeenWordings,
    Translation,
)


class Passage(models.Model):
    first_segment = models.PositiveIntegerField()
    last_segment = models.PositiveIntegerField()

    class Meta:
        abstract = True
        constraints = [
            models.CheckConstraint(
                condition=Q(first_segment__gte=1, last_segment__gte=F("first_segment")),
                name="%(class)s_passage_in_order",
            )
        ]

    @property
    def passage(self) -> range:
        return range(self.first_segment, self.last_segment + 1)


class ProtocolName(models.TextChoices):
    GRID = "grid", "Categories"
    GRID_SPANS = "grid-spans", "Categories and error spans"
    DA = "da", "Direct assessment"
    ESA = "esa", "Error span annotation (ESA)"
    MQM = "mqm", "MQM"


# Their scores are by the project's rubric, so their ratings are pooled.
BY_RUBRIC = (ProtocolName.GRID, ProtocolName.GRID_SPANS)


class Suggesting(models.TextChoices):
    """Where the spans come from that raters are offered."""

    IMPORTED = "imported"
    POST_EDITS = "post-edits"


class Anchors(models.TextChoices):
    """What stands beside a translation whose rivals have been rated already."""

    ONE = "one", "Beside one rated translation"
    TWO = "two", "Beside two rated translations"
    ALL = "all", "All of them again"
    NONE = "none", "Alone"


class BudgetUnit(models.TextChoices):
    JUDGEMENTS = "judgements"
    HOURS = "hours"
    MONEY = "money"


class Aim(models.TextChoices):
    """scoring/design has the rules."""

    EVEN = "even", "Spread evenly"
    RANKING = "ranking", "Find the whole order"
    BEST = "best", "Find the best"


HOURS_TO_HOLD = 24


class Campaign(models.Model):
    """A saved design. campaigns/design.py explains the fields, and reads and writes them."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="campaigns")
    name = models.CharField(max_length=NAME_CHARACTERS)
    protocol = models.CharField(max_length=10, choices=ProtocolName, default=ProtocolName.GRID)
    typology = models.TextField(blank=True)
    guidelines = models.TextField(blank=True)
    reference = models.ForeignKey(Translation, models.RESTRICT, null=True, related_name="+")
    hides_source = models.BooleanField(default=False)
    suggesting = models.CharField(max_length=10, choices=Suggesting, blank=True)
    suggestion_set = models.ForeignKey(JudgementSet, models.RESTRICT, null=True, related_name="+")
    percent_unsuggested = models.PositiveSmallIntegerField(default=20)
    translations = models.ManyToManyField(Translation, related_name="+")
    has_all_raters = models.BooleanField(default=True)
    raters = models.ManyToManyField(Member, related_name="+")
    raters_per_passage = models.PositiveIntegerField(null=True)
    has_all_documents = models.BooleanField(default=True)
    start = models.PositiveIntegerField(default=1)
    length = models.PositiveIntegerField(null=True)
    passage_words = models.PositiveIntegerField(null=True)
    allow_gaps = models.BooleanField(default=False)
    anchors = models.CharField(max_length=10, choices=Anchors, blank=True)
    per_screen = models.PositiveSmallIntegerField(null=True)
    budget = models.DecimalField(max_digits=14, decimal_places=2, null=True)
    budget_unit = models.CharField(max_length=10, choices=BudgetUnit, default=BudgetUnit.JUDGEMENTS)
    is_pool = models.BooleanField(default=False)
    aim = models.CharField(max_length=10, choices=Aim, default=Aim.EVEN)
    most_per_rater = models.PositiveIntegerField(null=True)
    hours_to_hold = models.FloatField(default=HOURS_TO_HOLD)
    stops_when_met = models.BooleanField(default=False)
    # A coordinator has seen the preview of its pool and opened it.
    is_opened = models.BooleanField(default=False)
    # It holds the ratings that came in files.
    is_imported = models.BooleanField(default=False)
    # The coordinator wants no more of it, so what it lacks is not offered to be filled.
    is_finished = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="campaign_name")]

    @property
    def is_open_pool(self) -> bool:
        return self.is_pool and self.is_opened and not self.is_finished


class PoolState(models.Model):
    """What has been worked out for a pool, so that drawing from it is quick. Both can be made anew."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    # campaigns/pool/stock.py and outlook.py have their shapes.
    stock = models.JSONField(null=True)
    outlook = models.JSONField(null=True)


class CampaignDocument(models.Model):
    """A document that a campaign names, because it has only some, or to give this one its own passages."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="documents", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    # Each as its first and last segment.
    passages = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "document"], name="campaign_document")]


class Handout(models.Model):
    """The assignments that were made at one go, so that they can be taken back at one go."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="handouts")
    at = models.DateTimeField(default=timezone.now)
    # How many assignments it made. Some may have been taken back since.
    size = models.PositiveIntegerField(default=0)


class Purpose(models.TextChoices):
    PRACTICE = "practice", "Practice"
    CHECK = "check", "Attention check"


class Exercise(Passage):
    """A passage whose scores the coordinator can foresee. Every rater gets it, and no result counts it."""

    document = models.OneToOneField(Document, models.RESTRICT, related_name="exercise")
    purpose = models.CharField(max_length=10, choices=Purpose)
    # It goes to those who have work of this protocol.
    protocol = models.CharField(max_length=10, choices=ProtocolName, default=ProtocolName.GRID)
    translations = models.ManyToManyField(Translation, related_name="exercises")
    # A draft is given to no one, and leaves its document in the campaigns.
    is_draft = models.BooleanField(default=False)
    # The document was being rated for real, and outside this passage it still is.
    keeps_rest = models.BooleanField(default=False)


class Expectation(models.Model):
    """What is expected for one translation of one segment of an exercise."""

    exercise = models.ForeignKey(Exercise, models.CASCADE, related_name="expectations", db_index=False)
    position = models.PositiveIntegerField()
    translation = models.ForeignKey(Translation, models.RESTRICT, related_name="+")
    # The lowest and the highest acceptable score, by category.
    ranges = models.JSONField(default=dict)
    # The errors that a rater should mark, as a grid's field holds them. None expects nothing.
    spans = models.TextField(null=True)  # noqa: DJ001
    feedback = models.TextField(blank=True)
    # A text with a fault put in, which raters see in place of the translation's own.
    planted = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["exercise", "position", "translation"], name="one_expectation")
        ]


class AssignmentStatus(models.TextChoices):
    ASSIGNED = "assigned", "Not started"
    STARTED = "started", "In progress"
    SUBMITTED = "submitted", "Submitted"
    WITHDRAWN = "withdrawn", "Withdrawn"


OPEN_STATUSES = (AssignmentStatus.ASSIGNED, AssignmentStatus.STARTED)
# Submitted, even if it has been reopened since.
IS_PAID = Q(status=AssignmentStatus.SUBMITTED) | Q(submitted_at__isnull=False)


def _counted_work(path: str, *, unfinished: bool, left_out: bool) -> Q:
    """`path` starts a lookup that leads to an assignment."""
    statuses = [AssignmentStatus.SUBMITTED]
    if unfinished:
        statuses += [AssignmentStatus.STARTED, AssignmentStatus.WITHDRAWN]
    conditions: dict[str, object] = {"exercise": None, "status__in": statuses, "document__is_retired": False}
    if not left_out:
        conditions["member__is_left_out"] = False
    return Q(**{path + lookup: value for lookup, value in conditions.items()})


class Assignments(models.QuerySet["Assignment"]):
    def of(self, project: Project) -> Self:
        return self.filter(member__project=project)

    def counted(self, *, unfinished: bool = False, left_out: bool = False) -> Self:
        """The work whose time and comments count. For its scores, ask `Columns.counted`."""
        return self.filter(_counted_work("", unfinished=unfinished, left_out=left_out))

    def open(self) -> Self:
        return self.filter(status__in=OPEN_STATUSES)

    def held(self) -> Self:
        """The open work that is waited for."""
        return self.open().filter(is_lapsed=False)

    def unstarted(self) -> Self:
        return self.filter(status=AssignmentStatus.ASSIGNED)

    def columns(self) -> "Columns":
        return Column.objects.filter(assignment__in=self)


def new_key() -> str:
    return secrets.token_hex(8)


class Assignment(Passage):
    """A passage of one document, given to one member."""

    # Its name in addresses. An id out of sequence would give an attention check away.
    key = models.CharField(max_length=16, default=new_key, unique=True)
    member = models.ForeignKey(Member, models.CASCADE, related_name="assignments")
    document = models.ForeignKey(Document, models.RESTRICT, related_name="assignments")
    # An exercise is shown as the rater's campaign shows its work, and is no part of its coverage.
    campaign = models.ForeignKey(Campaign, models.RESTRICT, null=True, related_name="assignments")
    exercise = models.ForeignKey(Exercise, models.CASCADE, null=True, related_name="assignments")
    handout = models.ForeignKey(Handout, models.SET_NULL, null=True, related_name="assignments")
    # Its campaign's, which cannot change. It is here too, so that a save need not read the campaign.
    protocol = models.CharField(max_length=10, choices=ProtocolName, default=ProtocolName.GRID)
    # False for the share of a campaign's work that is done without its suggestions, to compare with.
    shows_suggestions = models.BooleanField(default=False)
    # The positions that are one row with the one before, in every column. A row's ratings are at its first.
    joined = models.JSONField(default=list)
    # The place in the member's own order of documents.
    position = models.IntegerField()
    status = models.CharField(max_length=10, choices=AssignmentStatus, default=AssignmentStatus.ASSIGNED)
    minutes = models.FloatField(null=True)
    active_seconds = models.FloatField(null=True)
    # It stays when a coordinator reopens the work, which has been done once and is still paid for.
    submitted_at = models.DateTimeField(null=True)
    # Until then the rater may retract their submission, which puts `submitted_at` back to the earlier value.
    retractable_until = models.DateTimeField(null=True)
    earlier_submitted_at = models.DateTimeField(null=True)
    # When it was drawn from a pool, or taken up again. None if it was handed out.
    claimed_at = models.DateTimeField(null=True)
    # It lay idle, so its place and its share of the budget went back to the pool. It still takes saves.
    is_lapsed = models.BooleanField(default=False)

    objects = Assignments.as_manager()

    @property
    def is_open(self) -> bool:
        return self.status in OPEN_STATUSES

    @property
    def is_held(self) -> bool:
        return self.is_open and not self.is_lapsed

    @property
    def state_in_words(self) -> str:
        return "Back in the pool" if self.is_open and self.is_lapsed else self.get_status_display()

    @property
    def rows(self) -> list[range]:
        return runs_in(self.passage, self.joined)

    @property
    def has_outdated(self) -> bool:
        return any(column.outdated for column in self.columns.all())

    @property
    def is_practice(self) -> bool:
        return self.exercise is not None and self.exercise.purpose == Purpose.PRACTICE

    @property
    def minutes_worked(self) -> float:
        """What the rater states, or else what was measured."""
        return (self.active_seconds or 0) / 60 if self.minutes is None else self.minutes


class Columns(models.QuerySet["Column"]):
    """The one definition of which ratings count: `Column.objects.of(project).counted().ratings()`."""

    def of(self, project: Project) -> Self:
        return self.filter(assignment__member__project=project)

    def of_counted_work(self, *, unfinished: bool = False, left_out: bool = False) -> Self:
        return self.filter(_counted_work("assignment__", unfinished=unfinished, left_out=left_out))

    def countable(self) -> Self:
        """Those that count once their assignment does: no repeat, and no translation by the rater."""
        authorships = Translation.authors.through.objects.filter(
            translation=OuterRef("translation"), member=OuterRef("assignment__member")
        )
        return self.filter(~Exists(authorships), is_repeat=False)

    def counted(self, *, unfinished: bool = False, left_out: bool = False) -> Self:
        """What results and tables are made of, but for each column's gaps and outdated positions."""
        return self.of_counted_work(unfinished=unfinished, left_out=left_out).countable()

    def by_rubric(self) -> Self:
        """Those whose scores are by the project's rubric. judgements.py reads the others."""
        return self.filter(assignment__protocol__in=BY_RUBRIC)

    def ratings(self) -> "models.QuerySet[SegmentRating]":
        """The segment ratings in these columns, without the outdated ones."""
        in_columns = SegmentRating.objects.filter(column__in=self)
        return in_columns.exclude(ListHolds("column__outdated", "position"))


class Column(models.Model):
    """Which translation stands at a place in the grid, and its scores for the whole passage."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="columns", db_index=False)
    number = models.PositiveSmallIntegerField()
    translation = models.ForeignKey(Translation, models.RESTRICT, related_name="columns")
    # Positions that had no text when the work was handed out. Filling them later does not change the work.
    gaps = models.JSONField(default=list)
    # Positions whose text was corrected after it was rated here, and has not been rated again.
    outdated = models.JSONField(default=list)
    # An anchor that this rater has rated before. The first rating is the one that counts.
    is_repeat = models.BooleanField(default=False)
    scores = models.JSONField(default=dict)

    objects = Columns.as_manager()

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["assignment", "number"], name="column_number"),
            models.UniqueConstraint(fields=["assignment", "translation"], name="column_translation"),
        ]


class SegmentRating(SeenWordings):
    column = models.ForeignKey(Column, models.CASCADE, related_name="ratings", db_index=False)
    position = models.PositiveIntegerField()
    scores = models.JSONField(default=dict)
    post_edit = models.TextField(null=True)  # noqa: DJ001  (null is untouched, empty is emptied)
    # A JSON list, just as the page sent it, since changes are compared as text. Null is not looked at yet.
    spans = models.TextField(null=True)  # noqa: DJ001

    class Meta:
        constraints = [models.UniqueConstraint(fields=["column", "position"], name="one_rating")]


class OutdatedRating(models.Model):
    """A rating that was taken out of its grid, since its text was corrected and is to be rated again."""

    column = models.ForeignKey(Column, models.CASCADE, related_name="outdated_ratings")
    position = models.PositiveIntegerField()
    scores = models.JSONField(default=dict)
    post_edit = models.TextField(null=True)  # noqa: DJ001
    spans = models.TextField(null=True)  # noqa: DJ001
    # The wordings that it saw.
    source = models.TextField()
    text = models.TextField()
    outdated_at = models.DateTimeField(default=timezone.now)


class Comment(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="comments", db_index=False)
    position = models.PositiveIntegerField()
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "position"], name="one_comment")]


class KeptTime(models.Model):
    """Time spent reading an assignment that was then taken back. It is paid like any other."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="kept_time")
    seconds = models.FloatField()


# A class of 100 behind one address gets in, mistakes and all.
JOINS_PER_NETWORK = 150
COUNT_LIMITS = [MinValueValidator(1), MaxValueValidator(100_000)]
CODE_CHARACTERS = 50


class OpenLink(models.Model):
    """One address by which many people join a campaign's pool. open_links/forms.py explains the fields."""

    campaign = models.ForeignKey(Campaign, models.RESTRICT, related_name="open_links")
    name = models.CharField(max_length=NAME_CHARACTERS)
    # None while it has no address: it was revoked, or came in an archive.
    token_hash = models.CharField(max_length=64, unique=True, null=True)  # noqa: DJ001
    places = models.PositiveIntegerField(validators=COUNT_LIMITS)
    expires_at = models.DateTimeField()
    joins_per_network = models.PositiveIntegerField(default=JOINS_PER_NETWORK, validators=COUNT_LIMITS)
    passages = models.PositiveIntegerField(null=True, blank=True, validators=COUNT_LIMITS)
    consent = models.TextField(blank=True)
    questions = models.TextField(blank=True)
    needs_id = models.BooleanField(default=False)
    practice_percent = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(100)]
    )
    failed_checks_to_stop = models.PositiveIntegerField(null=True, blank=True, validators=COUNT_LIMITS)
    completion_code = models.CharField(max_length=CODE_CHARACTERS, blank=True)
    stop_code = models.CharField(max_length=CODE_CHARACTERS, blank=True)
    return_address = models.CharField(max_length=2000, blank=True)
    # What each new member gets.
    expertise = models.CharField(max_length=20, choices=Expertise, blank=True)
    rate = models.DecimalField(
        max_digits=12, decimal_places=4, null=True, blank=True, validators=[MinValueValidator(0)]
    )
    pay_unit = models.CharField(max_length=10, choices=PayUnit, default=PayUnit.HOUR)


class Ending(models.TextChoices):
    FINISHED = "finished", "Finished"
    FAILED_PRACTICE = "failed-practice", "Failed the practice"
    FAILED_CHECKS = "failed-checks", "Failed checks"


STOPPED = (Ending.FAILED_PRACTICE, Ending.FAILED_CHECKS)


class Participant(models.Model):
    """A member who came by an open link, and holds one of its places."""

    member = models.OneToOneField(Member, models.CASCADE, related_name="participant")
    link = models.ForeignKey(OpenLink, models.RESTRICT, related_name="participants")
    joined_at = models.DateTimeField(default=timezone.now)
    # The text that they agreed to. Empty if none was asked for.
    consent = models.TextField(blank=True)
    # By the question's wording.
    answers = models.JSONField(default=dict)
    # What a platform calls their submission, by the name of its parameter.
    submission = models.JSONField(default=dict)
    ending = models.CharField(max_length=20, choices=Ending, blank=True)
    ended_at = models.DateTimeField(null=True)
    code = models.CharField(max_length=CODE_CHARACTERS, blank=True)
    # A coordinator has let them go on after they were stopped.
    is_excused = models.BooleanField(default=False)

    @property
    def is_stopped(self) -> bool:
        return self.ending in STOPPED
