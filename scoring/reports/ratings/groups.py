"""Who tells translations apart: the overall scores of each expertise, and of each rater."""

from dataclasses import dataclass

from scoring.reports.judgements import JudgedScores, own_scores
from scoring.reports.ranking.results import Ranking, rank
from scoring.reports.ratings.quality import scores_where
from scoring.reports.study import Ratings, Study
from scoring.stats.comparison import Comparison
from scoring.stats.uncertainty import Estimate

EXPERTISE_PLURALS = {
    "professional": "Professionals",
    "student": "Students",
    "layman": "Laymen",
    "": "Expertise not stated",
}


@dataclass(frozen=True)
class Group:
    # An expertise, or a rater's pseudonym.
    name: str
    # By translation.
    plain_means: dict[str, Estimate]
    # The first of all raters' ranking against its last, by this group alone. None if it lacks one of them.
    gap: Comparison | None


@dataclass(frozen=True)
class Grouping:
    level: str
    # expertise or rater
    by: str
    # In the order of all raters' ranking.
    translations: list[str]
    groups: list[Group]


def _gap(judged: JudgedScores, first: str, last: str) -> Comparison | None:
    both = judged.rows[judged.rows["translation"].isin([first, last])]
    if both["translation"].nunique() < 2:
        return None
    return rank(JudgedScores(judged.kind, both)).standings.between(first, last)


def _grouping(study: Study, ratings: Ratings, by: str, order: list[str]) -> Grouping:
    ids = {name: key for key, name in study.names.items()}
    judged = own_scores(study, ratings, study.overall)
    present = set(ratings.of[by])
    names = [name for name in EXPERTISE_PLURALS if name in present] if by == "expertise" else sorted(present)
    groups = []
    for name in names:
        plain_means = {
            translation: ratings.clusters.mean(
                scores_where(ratings, study.overall, translation=ids[translation], **{by: name})
            )
            for translation in order
        }
        raters = ratings.of["rater"][ratings.of[by] == name]
        theirs = JudgedScores(judged.kind, judged.rows[judged.rows["rater"].isin(raters.unique())])
        groups.append(Group(name, plain_means, _gap(theirs, order[0], order[-1])))
    return Grouping(ratings.level, by, order, groups)


def groupings(study: Study, ranking: Ranking) -> list[Grouping]:
    order = ranking.standings.names
    return [_grouping(study, ratings, by, order) for ratings in study.levels for by in ("expertise", "rater")]
