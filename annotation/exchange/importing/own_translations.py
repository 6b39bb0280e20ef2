"""Telling that a file's raters have rated translations of their own."""

from annotation.exchange.importing.context import ImportContext
from annotation.projects.models import Translation
from annotation.projects.texts.authors import ratings_by


def remark_on_own_translations(context: ImportContext) -> None:
    authorships = Translation.authors.through.objects.filter(translation__project=context.project)
    for authorship in authorships.select_related("translation", "member") if context.rater_ids else ():
        translation = authorship.translation
        author = authorship.member
        if author.pk in context.rater_ids and (ratings := ratings_by(translation, [author])):
            context.bundle.remarks.append(
                f"{author.label} is an author of {translation.name}, so these do not count: {ratings}."
            )
