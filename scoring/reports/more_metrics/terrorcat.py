"""TerrorCat in a project: always cross-validated, so no figure comes from texts that it was trained on."""

from functools import cached_property

import numpy as np

from annotation.jobs.running import JobRun
from annotation.projects.models import Project
from scoring.arrays import Floats
from scoring.errors import terrorcat
from scoring.errors.analysis import MOST_WORDS
from scoring.errors.features import Features
from scoring.errors.training_sets import TrainingSet, source_keys
from scoring.reports.errors.tagging import analyser_for
from scoring.reports.preferences import preferences_of
from scoring.reports.references.human import Human, judgements_of
from scoring.reports.references.library import Library, Reference
from scoring.reports.references.trial import Trial
from scoring.reports.study import Study
from scoring.stats.correlation import dense_ranks
from scoring.stats.rankings import preferences


def _key(project: Project, human: Human) -> list[object]:
    """As `Preferences.training_sets` has it."""
    return [project.pk, human.name if human.is_outside else ""]


class Lesson:
    """The judged texts of a trial that one reference can be used for."""

    def __init__(self, trial: Trial, reference: Reference) -> None:
        study, texts, project = trial.study, trial.library.lexicon.texts, trial.study.project
        self.mask = trial.usable([reference])
        hypotheses, references = (
            [texts[each] for each in own[self.mask]]
            for own in (trial.hypotheses, trial.against[:, reference.rows[0]])
        )
        sources, judged = [study.sources[each] for each in trial.segment[self.mask]], trial.judged(self.mask)
        analyser = analyser_for(project, [*hypotheses, *references])
        if any(len(each) > MOST_WORDS for each in analyser.sentences.values()):
            raise terrorcat.CannotTrain(f"TerrorCat cannot analyse a text of more than {MOST_WORDS:,} words.")
        self.description, self.sources = analyser.description, source_keys(sources)
        self.features = Features.of(
            analyser, hypotheses, [[each] for each in references], sources, judged.segment
        )
        name = f"{trial.human.name if trial.human.is_outside else 'the ratings'} of {project.name}"
        languages = project.source_language, project.target_language
        pairs = judged.ranked or preferences(judged.human, judged.segment)
        self.comparisons = TrainingSet.of(name, languages, self.features, self.sources, *pairs)
        documents = dense_ranks(trial.document[self.mask])
        self.unit = "documents" if documents.any() else "runs of segments, since there is only one document"
        self.folds = (
            documents % terrorcat.FOLDS
            if documents.any()
            else judged.segment * terrorcat.FOLDS // (judged.segment.max() + 1)
        )


class Teacher:
    def __init__(self, run: JobRun, study: Study) -> None:
        self.run, self.study = run, study
        self.wanted = preferences_of(study.project).training_sets

    @cached_property
    def chosen_sets(self) -> list[tuple[list[object], TrainingSet]]:
        """Each is taken against its project's first complete reference."""
        found = []
        for project in Project.objects.filter(pk__in=[key for key, _ in self.wanted or ()]).order_by("id"):
            study = self.study if project == self.study.project else Study(project, with_outside=True)
            library = Library(self.run, study)
            for human in judgements_of(study):
                if (
                    _key(project, human) in (self.wanted or ())
                    and (trial := Trial(library, human)).references
                ):
                    found.append((_key(project, human), Lesson(trial, trial.core[0]).comparisons))
        return found

    def sets_for(self, trial: Trial, lesson: Lesson) -> list[TrainingSet]:
        if self.wanted is None:
            return [lesson.comparisons]
        return [
            lesson.comparisons if key == _key(self.study.project, trial.human) else each
            for key, each in self.chosen_sets
        ]

    def held_out_scores(self, trial: Trial, lesson: Lesson, variant: str) -> Floats:
        """For every cell of the trial, with NaN where the reference cannot be used."""
        scores, sets = np.full(len(lesson.mask), np.nan), self.sets_for(trial, lesson)
        scores[lesson.mask] = terrorcat.cross_validated(
            lesson.features, lesson.sources, lesson.folds, sets, variant
        )
        return scores
