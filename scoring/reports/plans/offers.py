"""The references that have prices, scored on the texts that all of them can be used for."""

from collections.abc import Mapping
from dataclasses import dataclass

from annotation.common.errors import Refused
from annotation.common.phrasing import listed
from scoring.arrays import Booleans
from scoring.reports.plan_requests import EDITORS
from scoring.reports.questions import group_name
from scoring.reports.references.library import Reference, rows_of
from scoring.reports.references.trial import Scoring, Trial
from scoring.stats.levels import FEWEST_DOCUMENTS
from scoring.stats.plan_search import Offer


@dataclass(frozen=True)
class Offers:
    offers: list[Offer]
    # The cells that every plan is measured on.
    mask: Booleans
    # Those that have a price, but no judged texts in common with the others, or too few.
    left_out: list[str]


def _purchases(trial: Trial, prices: Mapping[str, float]) -> dict[Reference, dict[str, float]]:
    """A post-edit takes the translation that it edits, and the editing."""
    library = trial.library
    purchases = {
        reference: {reference.name: prices[reference.name]}
        for reference in library.delivered
        if reference.name in prices
    }
    for version in library.post_edited:
        editing = group_name(version.expertise)
        if version.delivered in purchases and editing in prices:
            purchases[version.edited] = purchases[version.delivered] | {version.edited.name: prices[editing]}
    return purchases


def offers_in(trial: Trial, metric: str, prices: Mapping[str, float]) -> Offers:
    purchases = _purchases(trial, prices)
    fullest_first = sorted(purchases, key=lambda reference: -trial.usable([reference]).sum())
    most_documents = trial.documents_in(trial.usable(fullest_first[:1])) if purchases else 0
    if most_documents < 2:
        raise Refused(
            f"A plan is chosen on some documents and measured on others, so {listed(prices)} must cover two "
            f"documents in which other translations have {trial.human.side.label}."
        )
    kept: list[Reference] = []
    for reference in fullest_first:
        if trial.documents_in(trial.usable([*kept, reference])) >= min(FEWEST_DOCUMENTS, most_documents):
            kept.append(reference)
    mask = trial.usable(kept)
    trial.metrics[metric].prepare_singles(rows_of(kept))
    offers = [
        Offer(reference.name, bought, trial.scores(Scoring(metric, (reference,)), mask))
        for reference, bought in purchases.items()
        if reference in kept
    ]
    offered = {offer.name for offer in offers}
    editings = {
        group_name(version.expertise) for version in trial.library.post_edited if version.edited in purchases
    }
    left_out = [name for name in prices if name not in (editings if name in EDITORS else offered)]
    left_out += [
        reference.name for reference in purchases if reference not in kept and reference.name not in prices
    ]
    return Offers(offers, mask, left_out)
