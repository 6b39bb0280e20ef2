"""How lower layers speak to higher ones without importing them. All are sent inside the transaction."""

from enum import StrEnum

from django.dispatch import Signal


class Data(StrEnum):
    """What results are made from."""

    # Sources and translations, with their names, kinds and domains.
    TEXTS = "texts"
    # The ratings that count, and what is known of who gave them.
    RATINGS = "ratings"
    # Imported scores, rankings and post-edits.
    JUDGEMENTS = "judgements"
    # The choices under Methods.
    METHODS = "methods"


# project, and `what` unless it is all Data: something that results depend on has changed.
data_changed = Signal()
# project: its categories or scale are about to change. A receiver may raise Refused.
rubric_changing = Signal()
# translation, members: they have become its authors.
authors_added = Signal()
# member: they are about to be deleted. A receiver may raise Refused.
member_removing = Signal()
# member, names: these names of theirs are being erased.
member_anonymised = Signal()
# document, actor: it has just been retired.
document_retired = Signal()
# text: the translation or document is about to be deleted. A receiver may raise Refused.
text_removing = Signal()
# member, change, actor: a link was made for them, or their password was set or reset.
sign_in_changed = Signal()
