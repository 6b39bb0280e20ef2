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
from scoring.reports.references.human import HumanSide, judgements_of
from scoring.reports.references.library import Library, Reference
from scoring.reports.references.trial import Trial
from scoring.reports.study import Study
from scoring.stats.correlation import dense_ranks
from scoring.stats.rankings import preferences

# A project's id, and the name of its imported judgements or nothing for its own ratings.
SetName = tuple[int, str]


def _set_name(project: Project, human: HumanSide) -> SetName:
    return project.pk, human.name if human.is_imported else ""


class TerrorCatData:
    """The judged texts of a trial that one reference can be used for, as TerrorCat sees them."""

    def __init__(self, trial: Trial, reference: Reference) -> None:
        project = trial.study.project
        texts = trial.library.lexicon.texts
        self.mask = trial.usable([reference])
        hypotheses = [texts[number] for number in trial.hypotheses[self.mask]]
        references = [texts[number] for number in trial.against[self.mask, reference.rows[0]]]
        sources = [trial.study.sources[segment] for segment in trial.segment[self.mask]]
        analyser = analyser_for(project, [*hypotheses, *references])
        if any(len(sentence) > MOST_WORDS for sentence in analyser.sentences.values()):
            raise terrorcat.CannotTrain(f"TerrorCat cannot analyse a text of more than {MOST_WORDS:,} words.")
        self.tagging = analyser.description
        self.sources = source_keys(sources)
        judged = trial.judged(self.mask)
        self.features = Features.of(
            analyser, hypotheses, [[text] for text in references], sources, judged.segment
        )

        human = trial.human.side
        name = f"{human.name if human.is_imported else 'the ratings'} of {project.name}"
        languages = project.source_language, project.target_language
        pairs = judged.ranked or preferences(judged.human, judged.segment)
        self.comparisons = TrainingSet.of(name, languages, self.features, self.sources, *pairs)

        documents = dense_ranks(trial.document[self.mask])
        if documents.any():
            self.held_out = "documents"
            self.folds = documents % terrorcat.FOLDS
        else:
            self.held_out = "runs of segments"
            self.folds = judged.segment * terrorcat.FOLDS // (judged.segment.max() + 1)

    @property
    def signature(self) -> str:
        tags = "yes" if self.features.has_tags else "no"
        return f"tags:{tags}|folds:{len(set(self.folds))}|by:{self.held_out.split()[0]}"

    def held_out_scores(self, sets: list[TrainingSet], variant: str) -> Floats:
        """For every cell of the trial, with NaN where the reference cannot be used."""
        scores = np.full(len(self.mask), np.nan)
        scores[self.mask] = terrorcat.cross_validated(self.features, self.sources, self.folds, sets, variant)
        return scores


class TrainingSets:
    """What the project's Methods page has chosen to train on."""

    def __init__(self, run: JobRun, study: Study) -> None:
        self.run = run
        self.study = study
        # None stands for the judgement's own data alone.
        self.wanted = preferences_of(study.project).training_sets

    @cached_property
    def _chosen(self) -> dict[SetName, TrainingSet]:
        """Each is taken against its project's fullest reference."""
        wanted = {(project, name) for project, name in self.wanted or ()}
        sets = {}
        for project in Project.objects.filter(pk__in=[project for project, _ in wanted]).order_by("id"):
            study = self.study if project == self.study.project else Study(project, with_outside=True)
            library = Library(self.run, study)
            for human in judgements_of(study):
                name = _set_name(project, human.side)
                if name in wanted:
                    trial = Trial(library, human)
                    if trial.references:
                        sets[name] = TerrorCatData(trial, trial.fullest_first[0]).comparisons
        return sets

    def sets_for(self, trial: Trial, data: TerrorCatData) -> list[TrainingSet]:
        if self.wanted is None:
            return [data.comparisons]
        own = _set_name(self.study.project, trial.human.side)
        return [data.comparisons if name == own else chosen for name, chosen in self._chosen.items()]
