from django.db import models

from annotation.projects.models import JudgementSet, Project, Translation


class ReportKind(models.TextChoices):
    RANKING = "ranking", "Ranking"
    RATINGS = "ratings", "Rating report"
    REFERENCES = "references", "Reference report"
    ERRORS = "errors", "Error report"
    SPANS = "spans", "Marked errors"
    METRICS = "metrics", "More metrics"
    ANSWER = "answer", "Answer"
    INPUTS = "inputs", "Tuning set"
    ORACLE = "oracle", "Reachability"
    PLAN = "plan", "Reference plan"
    JUDGE = "judge", "Judge report"
    JUDGE_PREVIEW = "judge-preview", "Judge preview"


MAIN_KINDS = (
    ReportKind.RANKING,
    ReportKind.RATINGS,
    ReportKind.REFERENCES,
    ReportKind.SPANS,
    ReportKind.ERRORS,
    ReportKind.METRICS,
)
# Cheap enough to follow every submission.
QUICK_KINDS = (ReportKind.RANKING, ReportKind.RATINGS)
# They can take minutes and read no ratings, so they have jobs of their own and outlast a new rating.
EXPERIMENTS = (ReportKind.INPUTS, ReportKind.ORACLE)
# The main reports too have jobs of their own names. These compute other requests, and draw ahead of time.
REQUESTS_JOB = "requests"
FIGURES_JOB = "figures"
# It finds what each pool has decided, and where its aim should spend.
POOLS_JOB = "pools"
JUDGING_JOB = "judging"
STATISTICS_CHUNK = "metric-statistics"


class DataVersion(models.Model):
    """Counts the changes to what a project's reports are made from."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    # A counter for each kind of Data.
    texts = models.PositiveBigIntegerField(default=0)
    ratings = models.PositiveBigIntegerField(default=0)
    judgements = models.PositiveBigIntegerField(default=0)
    methods = models.PositiveBigIntegerField(default=0)
    # When the reports that waited are computed, unless more changes come first.
    catch_up_at = models.DateTimeField(null=True)


class Report(models.Model):
    """What an analysis found. It can always be computed again."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="reports")
    kind = models.CharField(max_length=20, choices=ReportKind)
    # A filter or a question, and its digest. Both are empty for a main report.
    parameters = models.JSONField(default=dict)
    key = models.CharField(max_length=64, blank=True)
    is_wanted = models.BooleanField(default=False)
    asked_at = models.DateTimeField(auto_now_add=True)
    # The data that it was made from. Null until it has been computed.
    version = models.PositiveBigIntegerField(null=True)
    data_as_of = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    settings = models.JSONField(default=dict)
    sections = models.JSONField(default=list)
    table_names = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "kind", "key"], name="one_report")]

    @property
    def is_experiment(self) -> bool:
        return self.kind in EXPERIMENTS

    @property
    def job_kind(self) -> str:
        return REQUESTS_JOB if self.key and not self.is_experiment else self.kind


class TablePart(models.Model):
    """Some rows of a report's table, with the columns that rendering/tables.py gives."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="parts", db_index=False)
    table = models.CharField(max_length=40)
    # Counts the parts or, in a table that is read a segment at a time, is the segment's id.
    number = models.BigIntegerField()
    rows = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["report", "table", "number"], name="one_part")]


class Preferences(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    # Ids of translations.
    references = models.JSONField(default=list)
    # Empty, `conllu`, or the name of a spaCy model.
    tagger = models.CharField(max_length=200, blank=True)
    tagged_sentences = models.JSONField(default=dict)
    metrics = models.JSONField(default=list)
    scope = models.CharField(max_length=10, blank=True)
    left_out = models.JSONField(default=list)
    # What those two came to for the person who chose them: pairs of a project's id and a set's name.
    training_sets = models.JSONField(null=True)


class ScoreBlock(models.Model):
    """Statistics of some texts against their references, under one metric's settings."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="score_blocks")
    signature = models.CharField(max_length=200)
    # Little-endian arrays: a 64-bit digest of the texts, and a row of counts for each.
    # The limit on a segment's length keeps a count within 16 bits. A scorer's row is one double.
    keys = models.BinaryField()
    statistics = models.BinaryField()


class UploadedTable(models.Model):
    """A phrase table as it was uploaded. In the database, where every worker can reach it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="phrase_tables")
    name = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField()
    content = models.BinaryField()


class Drawing(models.Model):
    """A figure as SVG, known by the digest of what it shows."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="drawings")
    digest = models.CharField(max_length=64)
    svg = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="one_drawing")]


class Judge(models.Model):
    """A language model under one setup, with one reference or none."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="judges")
    # From 1. Those that differ only in their reference share it.
    number = models.PositiveIntegerField()
    # A JudgeSetup, and the prompt in it as the coordinator gave it.
    setup = models.JSONField()
    prompt = models.TextField(blank=True)
    reference = models.ForeignKey(Translation, models.CASCADE, null=True, related_name="+")
    # Those that it was asked about. Another that happens to share a few texts is not taken for judged.
    translations = models.ManyToManyField(Translation, related_name="+")
    # Its scores and spans as a metric's, which no result takes for people's. None until it has any.
    judgement_set = models.OneToOneField(JudgementSet, models.CASCADE, null=True, related_name="judge")

    class Meta:
        ordering = ["id"]

    @property
    def label(self) -> str:
        return f"Judge {self.number}"

    @property
    def name(self) -> str:
        return f"{self.label} with {self.reference.name}" if self.reference else self.label


class JudgeReply(models.Model):
    """What the service said to one request. It has been paid for, so it outlasts its judge."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="judge_replies", db_index=False)
    # A digest of the setup and the texts.
    key = models.CharField(max_length=64)
    outcome = models.CharField(max_length=10)
    content = models.TextField(blank=True)
    # Of all attempts at it.
    tokens = models.PositiveBigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_judge_reply")]


class JudgeConsent(models.Model):
    """A coordinator's yes to one preview. The judge is on while this exists, and it travels in no archive."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    # A JudgeOrder, and a digest of the service's address and of every request that the order came to.
    order = models.JSONField()
    key = models.CharField(max_length=64)
    # The project's total at which the run ends, so that a run which is resumed gets no new allowance.
    token_limit = models.PositiveBigIntegerField()
