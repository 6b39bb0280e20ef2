"""The order in which people put the translations that a trial scores."""

from dataclasses import dataclass, replace

from scoring.reports.judgements import imported_scores, own_scores
from scoring.reports.ranking.results import Ranking, rank
from scoring.reports.references.trial import Trial


@dataclass(frozen=True)
class PeoplesRanking:
    # With the estimates and verdicts of the Ranking page.
    ranking: Ranking
    # Where there are systems, the references that were judged beside them. Metrics score only the systems.
    references_left_out: list[str]

    @property
    def has_unlinked_groups(self) -> bool:
        return len(self.ranking.standings.linked_groups()) > 1


def peoples_ranking(trial: Trial) -> PeoplesRanking:
    study = trial.study
    human = trial.human.side
    if human.is_imported:
        judged = next(judged for judged in imported_scores(study) if judged.kind.name == human.name)
    else:
        judged = own_scores(study, study.ratings, study.overall)
    ranking = rank(judged)
    if not trial.has_neutral:
        return PeoplesRanking(ranking, [])
    references = {study.names[other] for related in trial.library.related.values() for other in related}
    systems = [ranked for ranked in ranking.translations if ranked.name not in references]
    standings = ranking.standings.among([ranked.name for ranked in systems])
    left_out = [name for name in ranking.standings.names if name in references]
    return PeoplesRanking(replace(ranking, translations=systems, standings=standings), left_out)
