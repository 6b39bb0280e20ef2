"""How much a project holds, in all the apps."""

from annotation.projects.members.finding import translators
from annotation.projects.models import Judgement, Project, Segment
from annotation.rating.models import Assignment, AssignmentStatus


def sizes_of(project: Project) -> dict[str, int]:
    assignments = Assignment.objects.of(project).exclude(status=AssignmentStatus.WITHDRAWN)
    return {
        "documents": project.documents.count(),
        "segments": Segment.objects.filter(document__project=project).count(),
        "translations": project.translations.count(),
        "translators": len(translators(project)),
        "assignments": assignments.count(),
        "started": assignments.filter(status=AssignmentStatus.STARTED).count(),
        "submitted": assignments.filter(status=AssignmentStatus.SUBMITTED).count(),
        "rounds": project.rounds.count(),
        "judgements": Judgement.objects.filter(judgement_set__project=project).count(),
    }
