"""What a campaign wants rated, and by whom."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from decimal import Decimal

from annotation.rating.models import (
    HOURS_TO_HOLD,
    Aim,
    Anchors,
    BudgetUnit,
    Campaign,
    CampaignDocument,
    ProtocolName,
)

MOST_COLUMNS = 6
FEWEST_PASSAGE_WORDS = 20
LARGEST_BUDGET = 10**10
MOST_HOURS_TO_HOLD = 24 * 365


@dataclass(frozen=True)
class Task:
    """What raters are shown and asked. The fields are named as in Campaign."""

    protocol: str = ProtocolName.GRID
    # Both are empty for the protocol's own.
    typology: str = ""
    guidelines: str = ""
    # A translation that is shown beside the source or, where it has a text, in its place.
    reference_id: int | None = None
    hides_source: bool = False
    # One of Suggesting, or empty for no suggestions.
    suggesting: str = ""
    suggestion_set_id: int | None = None
    # The share of assignments that is done without them, to show how far they sway raters.
    percent_unsuggested: int = 20


@dataclass(frozen=True)
class Budget:
    amount: Decimal
    unit: str = BudgetUnit.JUDGEMENTS


@dataclass(frozen=True)
class PoolTerms:
    """How raters draw their passages. The fields are named as in Campaign."""

    aim: str = Aim.EVEN
    # In screens. Practice and checks come on top.
    most_per_rater: int | None = None
    # A claim that lies idle for so long returns to the pool.
    hours_to_hold: float = HOURS_TO_HOLD
    stops_when_met: bool = False


@dataclass(frozen=True)
class Design:
    """Translations, raters and documents are given by id."""

    translations: frozenset[int]
    # None is every translator, also one who joins later.
    raters: frozenset[int] | None = None
    # None gives every passage to every rater or, in a pool, to one.
    raters_per_passage: int | None = None
    # None is every document, also one that is imported later.
    documents: frozenset[int] | None = None
    # The part of each document to rate: so many segments from the start, or with None all the rest.
    start: int = 1
    length: int | None = None
    # That part is cut into passages of about so many source words.
    passage_words: int | None = None
    # By document, passages that stand in place of the above.
    own_passages: Mapping[int, tuple[range, ...]] = field(default_factory=dict)
    # A gap lets raters follow a translation across documents, and makes its document scores incomparable.
    allow_gaps: bool = False
    # Until the coordinator has chosen, there is one anchor, and no one is shown a text again as an anchor.
    anchors: Anchors | None = None
    task: Task = Task()
    # None is as many as fit the grid.
    per_screen: int | None = None
    budget: Budget | None = None
    # None if the work is handed out in advance.
    pool: PoolTerms | None = None

    @property
    def screen_size(self) -> int:
        return min(self.per_screen or MOST_COLUMNS, len(self.translations))

    @property
    def raters_wanted(self) -> int | None:
        """For each text. None is everyone."""
        return self.raters_per_passage or (1 if self.pool else None)


def budget_of(campaign: Campaign) -> Budget | None:
    return None if campaign.budget is None else Budget(campaign.budget, campaign.budget_unit)


def design_of(campaign: Campaign) -> Design:
    named_documents = dict(campaign.documents.values_list("document", "passages"))
    own_passages = {
        document: tuple(range(first, last + 1) for first, last in passages)
        for document, passages in named_documents.items()
        if passages
    }
    raters = None if campaign.has_all_raters else frozenset(campaign.raters.values_list("pk", flat=True))
    terms = PoolTerms(**{part.name: getattr(campaign, part.name) for part in fields(PoolTerms)})
    return Design(
        translations=frozenset(campaign.translations.values_list("pk", flat=True)),
        raters=raters,
        raters_per_passage=campaign.raters_per_passage,
        documents=None if campaign.has_all_documents else frozenset(named_documents),
        start=campaign.start,
        length=campaign.length,
        passage_words=campaign.passage_words,
        own_passages=own_passages,
        allow_gaps=campaign.allow_gaps,
        anchors=Anchors(campaign.anchors) if campaign.anchors else None,
        task=Task(**{part.name: getattr(campaign, part.name) for part in fields(Task)}),
        per_screen=campaign.per_screen,
        budget=budget_of(campaign),
        pool=terms if campaign.is_pool else None,
    )


def store_design(campaign: Campaign, design: Design) -> None:
    campaign.has_all_raters = design.raters is None
    campaign.raters_per_passage = design.raters_per_passage
    campaign.has_all_documents = design.documents is None
    campaign.start = design.start
    campaign.length = design.length
    campaign.passage_words = design.passage_words
    campaign.allow_gaps = design.allow_gaps
    campaign.anchors = design.anchors or ""
    campaign.per_screen = design.per_screen
    campaign.budget = design.budget.amount if design.budget else None
    campaign.budget_unit = design.budget.unit if design.budget else BudgetUnit.JUDGEMENTS
    campaign.is_pool = design.pool is not None
    campaign.is_opened &= campaign.is_pool
    for name, value in (vars(design.task) | vars(design.pool or PoolTerms())).items():
        setattr(campaign, name, value)
    campaign.save()
    campaign.translations.set(design.translations)
    campaign.raters.set(design.raters or ())
    campaign.documents.all().delete()
    named_documents = design.own_passages.keys() if design.documents is None else design.documents
    rows = []
    for document in sorted(named_documents):
        passages = [[passage[0], passage[-1]] for passage in design.own_passages.get(document, ())]
        rows.append(CampaignDocument(campaign=campaign, document_id=document, passages=passages))
    CampaignDocument.objects.bulk_create(rows, 2000)
