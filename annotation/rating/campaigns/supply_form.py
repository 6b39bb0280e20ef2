"""The part of a campaign's form that says how its work reaches raters, and how much of it."""

from typing import Any

from django import forms

from annotation.rating.campaigns.design import LARGEST_BUDGET, MOST_HOURS_TO_HOLD, Budget, Design, PoolTerms
from annotation.rating.models import HOURS_TO_HOLD, Aim, BudgetUnit
from scoring.design.aims import AIMS

POOL = "pool"
SUPPLIES = [
    ("hand-out", "Handed out in advance: each translator gets their whole share now"),
    (POOL, "A pool: raters draw their next passage when they are ready, and may come and go"),
]


def supply_as_shown(design: Design) -> dict[str, Any]:
    terms = design.pool or PoolTerms()
    return {
        "supply": POOL if design.pool else "hand-out",
        "budget": f"{design.budget.amount.normalize():f}" if design.budget else None,
        "budget_unit": design.budget.unit if design.budget else BudgetUnit.JUDGEMENTS,
        **vars(terms),
        "hours_to_hold": f"{terms.hours_to_hold:g}",
    }


class SupplyForm(forms.Form):
    supply = forms.ChoiceField(label="How raters get work", choices=SUPPLIES, widget=forms.RadioSelect)
    budget = forms.DecimalField(
        label="Budget",
        help_text="A judgement is one rater's verdict on one translation of one segment.",
        min_value=0,
        max_value=LARGEST_BUDGET,
        decimal_places=2,
        required=False,
        widget=forms.NumberInput({"placeholder": "None"}),
    )
    budget_unit = forms.ChoiceField(label="In", choices=BudgetUnit.choices)
    aim = forms.ChoiceField(
        label="Aim",
        choices=[(aim, f"{aim.label}: {AIMS[aim]}") for aim in Aim],
        widget=forms.RadioSelect,
    )
    stops_when_met = forms.BooleanField(
        label="Close the pool once the best translation, or else the whole order, is decided", required=False
    )
    most_per_rater = forms.IntegerField(
        label="Most screens for one rater",
        min_value=1,
        max_value=1_000_000,
        required=False,
        widget=forms.NumberInput({"placeholder": "No limit"}),
    )
    hours_to_hold = forms.FloatField(
        label="Hours until an idle passage returns to the pool",
        min_value=0,
        max_value=MOST_HOURS_TO_HOLD,
        required=False,
    )

    def chosen_budget(self) -> Budget | None:
        amount = self.cleaned_data["budget"]
        return None if amount is None else Budget(amount, self.cleaned_data["budget_unit"])

    def pool_terms(self) -> PoolTerms | None:
        data = self.cleaned_data
        if data["supply"] != POOL:
            return None
        return PoolTerms(
            aim=data["aim"],
            most_per_rater=data["most_per_rater"],
            hours_to_hold=HOURS_TO_HOLD if data["hours_to_hold"] is None else data["hours_to_hold"],
            stops_when_met=data["stops_when_met"],
        )
