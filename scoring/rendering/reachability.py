"""The reachability report as sections and tables."""

from annotation.common.phrasing import counted
from scoring.oracle import OPERATIONS, UPPER_BOUND
from scoring.oracle.hypotheses import text_of
from scoring.oracle.moses_tables import SEPARATOR
from scoring.oracle.summary import operation_shares
from scoring.rendering.sections import Findings, dot, number, percent
from scoring.rendering.verdicts import show_pairs
from scoring.reports.experiments import conclusions
from scoring.reports.experiments.reachability import FAR_OUT_OF_REACH, Reach, ReachabilityResults
from scoring.reports.figures_in_words import written

HEADER = (
    "Reference",
    "Upper bound, mean BLEU+1",
    "Seed BLEU",
    "Upper bound, BLEU",
    "Seed TER",
    "Oracle TER",
    "Iterations",
    "Far out of reach",
)


def _add_path_rows(findings: Findings, results: ReachabilityResults, index: int, reach: Reach) -> None:
    line = results.lines[index]
    path = reach.paths[index]
    which = {**line.place, "reference": reach.name, "_part": index}
    findings.add(
        "oracle-segments",
        **which,
        seed_score=path[0].score,
        upper_bound=path[-1].score,
        iterations=len(path) - 1,
        source=line.source,
        reference_text=reach.texts[index] if reach.texts else None,
        seed_text=text_of(path[0].hypothesis),
        oracle_text=text_of(path[-1].hypothesis),
    )
    for step, (operation, score, hypothesis) in enumerate(path):
        findings.add(
            "oracle-steps",
            **which,
            step=step,
            operation=operation,
            upper_bound=score,
            spans=" ".join(f"{biphrase.start}-{biphrase.end - 1}" for biphrase in hypothesis),
            source_phrases=SEPARATOR.join(biphrase.source for biphrase in hypothesis),
            target_phrases=SEPARATOR.join(" ".join(biphrase.target) for biphrase in hypothesis),
        )


def _show_bounds(findings: Findings, results: ReachabilityResults) -> None:
    downloads = ("reachability", "reachability-pairs", "oracle-segments")
    section = findings.section("reach", "How reachable each reference is", *downloads)
    section.sentence = conclusions.on_reach(results)
    section.lacks = conclusions.reach_caveats(results)
    section.note = (
        f"{UPPER_BOUND} Seeds are a plain monotone decoding. BLEU and TER are corpus scores. "
        f"Far out of reach is a segment that stays under {FAR_OUT_OF_REACH}."
    )
    dots = []
    rows = []
    for reach in results.searches:
        findings.add(
            "reachability",
            reach.bound,
            reference=reach.name,
            upper_bound=reach.bound.value,
            far=reach.far_share,
            **reach.figures._asdict(),
        )
        dots.append(dot(reach.name, reach.bound, results.colours.get(reach.name)))
        figures = [number(figure, 1) for figure in reach.figures]
        rows.append([reach.name, number(reach.bound), *figures, percent(reach.far_share)])
    panel = {"title": "", "dots": dots}
    section.figure("dots", "The upper bound against each reference", [panel], axis="Upper bound, mean BLEU+1")
    section.display(f"On {counted(len(results.lines), 'segment')}", HEADER, rows)
    show_pairs(
        findings,
        section,
        "reachability-pairs",
        results.standings,
        digits=conclusions.BOUND_DIGITS,
        ahead="is more reachable",
    )


def _show_operations(findings: Findings, results: ReachabilityResults) -> None:
    section = findings.section("operations", "What gets there", "oracle-steps")
    section.sentence = conclusions.on_operations(results.step_counts)
    if results.step_counts:
        rows = [
            [reach.name, *map(percent, operation_shares(reach.paths).values())] for reach in results.searches
        ]
        section.display("Share of the steps", ["Reference", *map(str.title, OPERATIONS)], rows)


def _show_furthest(findings: Findings, results: ReachabilityResults) -> None:
    section = findings.section("furthest", "Furthest out of reach", "oracle-segments")
    section.sentence = conclusions.on_furthest(results)
    for index, reach in results.furthest:
        line = results.lines[index]
        end = reach.paths[index][-1]
        texts = [
            {"label": reach.name, "runs": [(reach.texts[index], False)]},
            {
                "label": "Upper bound",
                "figure": written(end.score),
                "runs": [(text_of(end.hypothesis), False)],
            },
        ]
        section.examples.append(
            {"title": line.title, "source": line.source, "lines": texts, "steps_page": index + 1}
        )


def render_reachability(results: ReachabilityResults) -> Findings:
    table = results.table
    findings = Findings(settings={"lines": len(results.lines), "table": table.name, "entries": table.entries})
    _show_bounds(findings, results)
    _show_operations(findings, results)
    _show_furthest(findings, results)
    for index in range(len(results.lines)):
        for reach in results.searches:
            _add_path_rows(findings, results, index, reach)
    return findings
