"""How lower layers speak to higher ones without importing them. All are sent inside the transaction."""

from django.dispatch import Signal

# project, and optionally only_ratings: something that results depend on has changed.
data_changed = Signal()
# project: its categories or scale are about to change. A receiver may raise Refused.
rubric_changing = Signal()
# translation, members: they are about to become its authors. A receiver may raise Refused.
authors_adding = Signal()
# member: they are about to be deleted. A receiver may raise Refused.
member_removing = Signal()
# member, names: these names of theirs are being erased.
member_anonymised = Signal()
# text: the translation or document is about to be deleted. A receiver may raise Refused.
text_removing = Signal()
# member, change, actor: a link was made for them, or their password was set or reset.
sign_in_changed = Signal()
