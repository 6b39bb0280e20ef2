"""How the grid speaks to campaigns without importing them."""

from django.dispatch import Signal

# assignment: its claim has lapsed, and its rater is about to submit it. A receiver may raise Refused.
late_work_submitting = Signal()
