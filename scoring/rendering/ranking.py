"""The ranking report as sections and tables."""

from dataclasses import replace

from scoring.rendering.sections import Findings, Section, dot, number
from scoring.rendering.verdicts import difference_of, p_value, verdict_in_words
from scoring.reports.judgements import JudgementKind
from scoring.reports.ranking import conclusions
from scoring.reports.ranking.conclusions import DIGITS
from scoring.reports.ranking.next_steps import next_steps
from scoring.reports.ranking.pilots import as_pilot
from scoring.reports.ranking.report import JudgementRanking, RankingResults
from scoring.reports.ranking.results import Ranking
from scoring.stats.comparison import Comparison, Verdict
from scoring.stats.uncertainty import Estimate

SIGNS = {Verdict.BETTER: 1, Verdict.WORSE: -1, Verdict.UNDECIDED: 0, Verdict.UNLINKED: None}
# Beyond this, the matrix of all pairs cannot be read on a page.
MOST_HEAD_TO_HEAD = 40
RUNS_NOTE = "A file marked no documents, so runs of consecutive segments stand in for them."


def as_shown(kind: JudgementKind, estimate: Estimate) -> Estimate:
    if not kind.is_penalty or estimate.value is None:
        return estimate
    if estimate.low is None or estimate.high is None:
        return replace(estimate, value=kind.shown(estimate.value))
    return replace(estimate, value=kind.shown(estimate.value), low=-estimate.high, high=-estimate.low)


def _difference(kind: JudgementKind, comparison: Comparison) -> Estimate:
    return as_shown(kind, difference_of(comparison))


def _unit(kind: JudgementKind) -> str:
    if kind.is_ranking:
        return "Share of comparisons won"
    return "Penalty (lower is better)" if kind.is_penalty else "Score"


def _add_rows(findings: Findings, table: str, ranking: Ranking, **about: str) -> None:
    for ranked, cluster in zip(ranking.translations, ranking.standings.clusters(), strict=True):
        estimate = as_shown(ranking.kind, ranked.estimate)
        rank_from, rank_to = ranking.standings.rank_range(ranked.name)
        findings.add(
            table,
            estimate,
            judgement=ranking.kind.name,
            translation=ranked.name,
            mean=ranking.kind.shown(ranked.plain_mean),
            estimate=estimate.value,
            rank_from=rank_from,
            rank_to=rank_to,
            cluster=cluster,
            lower_is_better=int(ranking.kind.is_penalty),
            **about,
        )


def _add_pair_rows(findings: Findings, table: str, ranking: Ranking) -> None:
    for first, second, comparison in ranking.standings.pairs():
        difference = _difference(ranking.kind, comparison)
        findings.add(
            table,
            difference,
            judgement=ranking.kind.name,
            first=first,
            second=second,
            difference=difference.value,
            p=comparison.p,
            p_adjusted=comparison.p_adjusted,
            verdict=comparison.verdict,
        )


def show_standings(section: Section, ranking: Ranking, results: RankingResults) -> None:
    """A figure and a table of the estimates."""
    kind = ranking.kind
    dots = {}
    rows = []
    for ranked, cluster in zip(ranking.translations, ranking.standings.clusters(), strict=True):
        estimate = as_shown(kind, ranked.estimate)
        best, worst = ranking.standings.rank_range(ranked.name)
        dots[ranked.name] = dot(ranked.name, estimate, results.colours[ranked.name])
        rows.append(
            [
                ranked.name,
                results.kinds[ranked.name],
                str(best) if best == worst else f"{best} to {worst}",
                number(cluster, 0),
                number(estimate, DIGITS),
                number(kind.shown(ranked.plain_mean), DIGITS),
                number(estimate.n, 0),
            ]
        )
    description = "Each translation’s estimate, with its 95% interval"
    groups = ranking.standings.linked_groups()
    panels = [
        {
            "title": f"{kind.label}, group {place}" if len(groups) > 1 else kind.label,
            "dots": [dots[name] for name in group],
        }
        for place, group in enumerate(groups, 1)
    ]
    section.figure("dots", description, panels, axis=_unit(kind), own_scales=True)
    header = ["Translation", "Kind", "Rank", "Cluster", "Estimate", "Plain mean", "Scores"]
    section.display(f"{kind.label}: {_unit(kind).lower()}", header, rows)
    section.note = (
        "An estimate allows for which segments and raters the translation had, and the plain mean does not. "
        "Small figures are 95% intervals. Two that overlap may still differ, since pairs are compared on the "
        "same segments. All in one cluster are better than all in the next."
    )
    if kind.is_penalty and any(estimate > 0 for estimate in ranking.estimates.values()):
        section.note += " An estimate can fall below 0 for a translation that did well on the worst segments."
    if results.has_runs:
        section.note += f" {RUNS_NOTE}"


def _show_pairs(section: Section, ranking: Ranking) -> None:
    rows = [
        [
            first,
            second,
            number(_difference(ranking.kind, comparison), DIGITS),
            p_value(comparison.p_adjusted),
            verdict_in_words(first, second, comparison, DIGITS),
        ]
        for first, second, comparison in ranking.standings.pairs()
    ]
    header = ["First", "Second", "Difference", "p (adjusted)", "Verdict"]
    section.display("Every pair", header, rows, folded=len(ranking.translations) > 4)


def _head_to_head(section: Section, ranking: Ranking) -> None:
    standings = ranking.standings
    section.sentence = conclusions.how_sure(ranking)
    if 2 < len(standings.names) <= MOST_HEAD_TO_HEAD:
        signs = [
            [
                None if row == column else SIGNS[standings.between(row, column).verdict]
                for column in standings.names
            ]
            for row in standings.names
        ]
        description = (
            "Each row against each column: better (+), worse (−) or undecided (·). Unlinked pairs are blank"
        )
        section.figure("verdicts", description, [{"title": "", "labels": standings.names, "values": signs}])
    _show_pairs(section, ranking)
    section.note = (
        "A difference is the first minus the second. The p-values are adjusted for the number of pairs."
    )


def _by_domain(findings: Findings, section: Section, ranking: Ranking, by_domain: dict[str, Ranking]) -> None:
    section.sentence = conclusions.on_domains(by_domain)
    columns = []
    for domain, within in by_domain.items():
        _add_rows(findings, "ranking-by-domain", within, domain=domain)
        columns.append(
            {ranked.name: as_shown(ranking.kind, ranked.estimate) for ranked in within.translations}
        )
    rows = [
        [name, *(number(column.get(name), DIGITS) for column in columns)] for name in ranking.standings.names
    ]
    header = ["Translation", *(domain or "No domain" for domain in by_domain)]
    section.display("Estimates within each domain", header, rows)
    section.note = "Each domain is ranked on its own. Small figures are 95% intervals."


def _raters(findings: Findings, section: Section, ranking: Ranking) -> None:
    section.sentence = conclusions.on_raters(ranking)
    rows = []
    for rater, leniency in sorted(ranking.leniencies.items(), key=lambda item: item[1].value or 0):
        shown = as_shown(ranking.kind, leniency)
        findings.add("rater-severity", shown, judgement=ranking.kind.name, rater=rater, offset=shown.value)
        rows.append([rater or "Not named", number(shown, DIGITS), number(shown.n, 0)])
    section.display(
        "From the severest to the most lenient", ["Rater", "Offset", "Scores"], rows, folded=len(rows) > 12
    )
    section.note = "The offset is what a rater gives minus what the others would give the same texts."


def _wmt_test(findings: Findings, section: Section, ranked: JudgementRanking) -> None:
    section.sentence = conclusions.on_wmt_test(ranked.ranking, ranked.wmt_pairs)
    rows = []
    for pair in ranked.wmt_pairs:
        findings.add("ranking-wmt", judgement=ranked.ranking.kind.name, **vars(pair))
        rows.append([pair.first, pair.second, p_value(pair.p)])
    section.display("Every pair by WMT’s test", ["Higher mean", "Lower mean", "p"], rows, folded=True)
    section.note = "Wilcoxon’s signed-rank test by segment in each domain, combined by Stouffer’s method."


def _add_judgement(findings: Findings, results: RankingResults, ranked: JudgementRanking, place: int) -> None:
    ranking = ranked.ranking

    def add_section(key: str, title: str, *downloads: str) -> Section:
        return findings.section(f"{key}-{place}", title, *downloads, tab=ranking.kind.label)

    _add_rows(findings, "ranking", ranking)
    _add_pair_rows(findings, "ranking-pairs", ranking)
    section = add_section("ranking", "Ranking", "ranking")
    section.sentence = conclusions.headline(ranking)
    show_standings(section, ranking, results)
    if len(ranking.translations) > 1:
        _head_to_head(add_section("pairs", "Head to head", "ranking-pairs"), ranking)
    if ranked.with_equal_domains:
        tables = ("ranking-equal-domains", "ranking-equal-domains-pairs")
        _add_rows(findings, tables[0], ranked.with_equal_domains)
        _add_pair_rows(findings, tables[1], ranked.with_equal_domains)
        section = add_section("equal-domains", "With domains weighted equally", *tables)
        section.sentence = conclusions.headline(ranked.with_equal_domains)
        show_standings(section, ranked.with_equal_domains, results)
        _by_domain(
            findings, add_section("domains", "By domain", "ranking-by-domain"), ranking, ranked.by_domain
        )
    if ranking.leniencies:
        _raters(findings, add_section("severity", "Raters’ severity", "rater-severity"), ranking)
    if ranked.wmt_pairs:
        _wmt_test(findings, add_section("wmt", "WMT’s test, for comparison", "ranking-wmt"), ranked)


def render_ranking(results: RankingResults) -> Findings:
    findings = Findings()
    for place, ranked in enumerate(results.judgements, 1):
        _add_judgement(findings, results, ranked, place)
    findings.settings["summary"] = [
        {
            "section": f"ranking-{place}",
            "how_sure": conclusions.how_sure(ranked.ranking),
            "next_steps": next_steps(ranked.ranking, ranked.by_domain),
        }
        for place, ranked in enumerate(results.judgements, 1)
        if ranked.is_main
    ]
    pilots = [(ranked.ranking.kind.name, as_pilot(ranked.ranking)) for ranked in results.judgements]
    # A list, since PostgreSQL would reorder the keys of an object.
    findings.settings["pilots"] = [[name, vars(pilot)] for name, pilot in pilots if pilot]
    return findings
