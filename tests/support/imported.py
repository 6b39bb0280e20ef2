"""What an import has stored, in shapes that are easy to compare."""

from annotation.projects.models import ErrorSpan, Judgement, TranslatedSegment
from tests.support.studies import import_files, make_project


def imported(files, languages=("en", "de"), **choices):
    """A new project with the files in it, and the summaries' remarks."""
    project = make_project([], languages=languages)
    summaries = import_files(project, files, **choices)
    return project, [remark for summary in summaries for remark in summary.remarks]


def kinds(project):
    return dict(project.translations.values_list("name", "kind"))


def texts(project, translation):
    stored = TranslatedSegment.objects.filter(translation__project=project, translation__name=translation)
    return list(stored.order_by("segment").values_list("text", flat=True))


def scores(project):
    """Each one's translation, source, score and rater."""
    stored = Judgement.objects.filter(judgement_set__project=project).order_by("pk")
    return list(stored.values_list("translation__name", "segment__source", "score", "rater__name"))


def marked_words(project):
    """Each span's words, or None if it has no position, and its severity."""
    stored = TranslatedSegment.objects.filter(translation__project=project)
    by_text = {(text.translation_id, text.segment_id): text.text for text in stored}
    spans = ErrorSpan.objects.filter(judgement__judgement_set__project=project).order_by("pk")
    marked = []
    for span in spans.select_related("judgement__segment"):
        judgement = span.judgement
        text = by_text[judgement.translation_id, judgement.segment_id]
        if span.side == "source":
            text = judgement.segment.source
        marked.append((None if span.start is None else text[span.start : span.end], span.severity))
    return marked
