"""Correcting the texts of a small study."""

from annotation.corrections.changes import TextCorrection
from annotation.corrections.correcting import correct_texts
from annotation.projects.models import Segment


def segment_at(project, position=2, document="doc1"):
    return Segment.objects.get(document__project=project, document__name=document, position=position)


def wording(project, translation=None, **place):
    segment = segment_at(project, **place)
    return segment.texts.get(translation__name=translation).text if translation else segment.source


def correction(project, text, translation=None, **place):
    """Of the source, unless a translation is named. By default in segment 2 of doc1."""
    translation_id = project.translations.get(name=translation).pk if translation else None
    return TextCorrection(segment_at(project, **place).pk, translation_id, text)


def correct(project, text, translation=None, rate_again=False, **place):
    corrections = [correction(project, text, translation, **place)]
    return correct_texts(project, corrections, rate_again=rate_again, actor="Sample coordinator")


def work_on(member, document="doc1"):
    return member.assignments.get(document__name=document)


def number_of(assignment, translation):
    return assignment.columns.get(translation__name=translation).number
