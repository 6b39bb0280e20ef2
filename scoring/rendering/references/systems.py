"""The systems' ranking by people and by each metric, and the metrics' scores to download."""

from collections.abc import Sequence
from dataclasses import dataclass

from annotation.common.phrasing import counted, listed
from scoring.rendering.ranking import as_shown
from scoring.rendering.sections import Findings, Row, Section, dot, number
from scoring.reports.questions import METRIC_LABELS
from scoring.reports.ranking.results import Ranking
from scoring.reports.references import conclusions
from scoring.reports.references.conclusions import SCORE_DIGITS
from scoring.reports.references.human import HumanSide
from scoring.reports.references.peoples_ranking import PeoplesRanking
from scoring.reports.references.system_scores import ScoreTable, SystemScores
from scoring.reports.study import Study
from scoring.stats.standings import Standings
from scoring.stats.uncertainty import Estimate


@dataclass(frozen=True)
class _Column:
    by: str
    label: str
    references: str
    scores: dict[str, Estimate]
    standings: Standings

    def cell(self, name: str) -> Row:
        if name not in self.scores:
            return number(None)
        best, worst = self.standings.rank_range(name)
        ranks = f"rank {best}" if best == worst else f"ranks {best} to {worst}"
        return number(self.scores[name].value, SCORE_DIGITS) | {"range": ranks}


def _columns(people: Ranking, systems: SystemScores) -> list[_Column]:
    estimates = {ranked.name: as_shown(people.kind, ranked.estimate) for ranked in people.translations}
    columns = [
        _Column(
            "people",
            "People (penalty)" if people.kind.is_penalty else "People",
            "",
            estimates,
            people.standings,
        )
    ]
    for ranking in systems.rankings:
        label = METRIC_LABELS[ranking.metric]
        columns.append(
            _Column(ranking.metric, label, systems.reference.name, ranking.scores, ranking.standings)
        )
    return columns


def _add_rows(findings: Findings, column: _Column, human: HumanSide) -> None:
    about = {"judgement": human.name, "by": column.by, "references": column.references}
    standings = column.standings
    for rank, (name, cluster) in enumerate(zip(standings.names, standings.clusters(), strict=True), 1):
        rank_from, rank_to = standings.rank_range(name)
        ranks = {"rank": rank, "cluster": cluster, "rank_from": rank_from, "rank_to": rank_to}
        findings.add("system-ranking", column.scores[name], **about, **ranks, translation=name)
    if column.references:
        for first, second, comparison in standings.pairs():
            findings.add("system-pairs", **about, first=first, second=second, **vars(comparison))


def show_systems(
    findings: Findings,
    section: Section,
    people: PeoplesRanking,
    systems: SystemScores,
    human: HumanSide,
    colours: dict[str, int],
) -> None:
    section.sentence = conclusions.on_systems(people, systems)
    columns = _columns(people.ranking, systems)
    names = people.ranking.standings.names
    panels = []
    for column in columns:
        _add_rows(findings, column, human)
        dots = [dot(name, column.scores.get(name), colours[name]) for name in names]
        panels.append({"title": column.label, "dots": dots})
    description = "Each translation’s score, in the order that people give"
    section.figure("dots", description, panels, axis="Score", own_scales=True)
    rows = [[name, *(column.cell(name) for column in columns)] for name in names]
    header = ["Translation", *(column.label for column in columns)]
    section.display("Scores, and the ranks that the verdicts allow", header, rows)
    section.note = (
        "People’s figures are the estimates of the Ranking page. The metrics’ are corpus scores against "
        f"{systems.reference.name}, on the same {counted(systems.segments, 'segment')} for "
        "all. Lower TER is better."
    )
    section.lacks = _not_scored(people, systems)


def _not_scored(people: PeoplesRanking, systems: SystemScores) -> list[str]:
    remarks = []
    if people.references_left_out:
        names = listed(people.references_left_out)
        remarks.append(f"The Ranking page also ranks the references that were judged: {names}.")
    if systems.reference.name in people.ranking.standings.names:
        remarks.append(f"{systems.reference.name} is the reference here, so the metrics cannot score it.")
    explained = {systems.reference.name, *systems.rankings[0].scores, *systems.left_out}
    unscored = [name for name in people.ranking.standings.names if name not in explained]
    if unscored:
        remarks.append(f"Cannot be scored against {systems.reference.name}: {listed(unscored)}.")
    if systems.left_out:
        remarks.append(
            f"Not scored, for sharing too few segments with the others: {listed(systems.left_out)}."
        )
    return remarks


def add_metric_scores(
    findings: Findings, tables: Sequence[ScoreTable], human: HumanSide, study: Study
) -> None:
    rows = findings.tables["metric-scores"]
    for table in tables:
        for place, translation in enumerate(table.translations):
            document, position = study.place(table.segments[place])
            row: Row = {
                "judgement": human.name,
                "level": table.level,
                "document": None if table.level == "corpus" else document,
                "segment": position if table.level == "segment" else None,
                "last_segment": study.positions(table.segments[place])[-1]
                if table.level == "segment"
                else None,
                "translation": study.names[translation],
                "reference": table.reference,
                "n": table.sizes[place],
            }
            for metric, scores in table.by_metric.items():
                row[metric] = scores[place]
            rows.append(row)
