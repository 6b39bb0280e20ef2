"""The report on marked errors as sections and tables."""

from scoring.rendering.sections import Findings, Row, Section, dot, number
from scoring.rendering.verdicts import difference_of, p_value
from scoring.reports.spans import conclusions
from scoring.reports.spans.rates import ALL_ERRORS, ErrorKind
from scoring.reports.spans.report import SpanResults
from scoring.reports.spans.suggestions import SuggestionEffects
from scoring.stats.comparison import Verdict

RATE_DIGITS = 1
AXIS = "In 1,000 source words"
MOST_PANELS = 8
DIRECTIONS = {
    Verdict.BETTER: "higher",
    Verdict.WORSE: "lower",
    Verdict.UNDECIDED: "undecided",
    Verdict.UNLINKED: "unknown",
}


class _Renderer:
    """Adds one judgement's tab."""

    def __init__(
        self, findings: Findings, results: SpanResults, colours: dict[str, int], number_of_tab: int
    ) -> None:
        self.findings = findings
        self.results = results
        self.colours = colours
        self.suffix = f"-{number_of_tab}"

    def _section(self, key: str, title: str, table: str) -> Section:
        return self.findings.section(key + self.suffix, title, table, tab=self.results.judgement)

    def _panels(self, kinds: dict[str, ErrorKind]) -> list[Row]:
        by_translation = self.results.by_translation.items()
        return [
            {
                "title": title,
                "dots": [dot(name, own.rates[kind], self.colours.get(name)) for name, own in by_translation],
            }
            for title, kind in list(kinds.items())[:MOST_PANELS]
        ]

    def _rows(self, kinds: dict[str, ErrorKind]) -> list[list[object]]:
        return [
            [name, *(number(own.rates[kind], RATE_DIGITS) for kind in kinds.values())]
            for name, own in self.results.by_translation.items()
        ]

    def rates(self) -> None:
        results = self.results
        for translation, own in results.by_translation.items():
            for kind, rate in own.rates.items():
                counts = {"errors": own.errors[kind], "source_words": own.words, "per_1000_words": rate.value}
                self.findings.add(
                    "span-rates",
                    rate,
                    judgement=results.judgement,
                    translation=translation,
                    **kind._asdict(),
                    **counts,
                )
        section = self._section("span-rates", "Errors by severity", "span-rates")
        section.sentence = conclusions.on_rates(results)
        section.note = conclusions.caveat_on_rates(results)
        kinds = {"All": ALL_ERRORS} | {
            name.capitalize(): ErrorKind(severity=name) for name in reversed(results.severities)
        }
        section.figure("dots", "Marked errors, by translation", self._panels(kinds), axis=AXIS, zero=True)
        rows = self._rows(kinds)
        for row, own in zip(rows, results.by_translation.values(), strict=True):
            row += [number(own.errors[ALL_ERRORS], 0), number(own.judgements, 0)]
        section.display("Errors in 1,000 source words", ["Translation", *kinds, "Errors", "Judgements"], rows)

    def categories(self) -> None:
        errors = conclusions.all_errors(self.results)
        main = {kind.category: kind for kind, _ in errors.most_common() if kind.is_main_category}
        if not main:
            return
        section = self._section("span-categories", "Errors by category", "span-rates")
        section.sentence = conclusions.on_categories(self.results)
        section.figure("dots", "Marked errors of each category", self._panels(main), axis=AXIS, zero=True)
        section.display("Errors in 1,000 source words", ["Translation", *main], self._rows(main))
        for category in main:
            kinds = {
                f"{kind.category.removeprefix(f'{category}/')}, {kind.severity}": kind
                for kind in sorted(errors)
                if kind.severity and kind.category.partition("/")[0] == category
            }
            # The category's own column would repeat the sum of the others.
            below = {title: kind for title, kind in kinds.items() if "/" in kind.category} or kinds
            section.display(f"{category}, in detail", ["Translation", *below], self._rows(below), folded=True)

    def agreement(self) -> None:
        section = self._section("span-agreement", "Agreement on spans", "span-agreement")
        section.sentence = conclusions.on_agreement(self.results)
        agreements = self.results.agreements
        if agreements is None:
            return
        rows = []
        for on, label, figures in (
            ("place", "Whether a character is marked", agreements.on_place),
            ("severity", "That, and its severity", agreements.on_severity),
        ):
            rows.append([label, number(figures.f1), number(figures.alpha)])
            for statistic, estimate in vars(figures).items():
                self.findings.add(
                    "span-agreement",
                    estimate,
                    judgement=self.results.judgement,
                    agreed_on=on,
                    statistic=statistic,
                )
        section.display(
            "Between raters of the same text", ["Agreement on", "Character F1", "Krippendorff’s α"], rows
        )
        section.note = "Only marks on the translation are compared: an omission has no characters there."

    def suggestions(self, effects: SuggestionEffects) -> None:
        section = self._section("suggestions", "What suggestions do", "suggestion-effects")
        section.sentence = conclusions.on_suggestions(effects)
        section.note = (
            f"{effects.assignments_with:,} assignments had suggestions, and {effects.assignments_without:,}, "
            "chosen at random, had none. A suggested error counts as marked if any mark touches its words."
        )
        rows = []
        for measure, label, effect in (
            ("suggested_marked", "Suggested errors that were marked, %", effects.suggested_marked),
            ("other_errors", "Other errors in 1,000 words", effects.other_errors),
            ("seconds_per_100_words", "Seconds for 100 words", effects.seconds_per_100_words),
        ):
            comparison = effect.comparison
            difference = difference_of(comparison)
            self.findings.add(
                "suggestion-effects",
                difference,
                judgement=self.results.judgement,
                effect=measure,
                with_suggestions=effect.with_suggestions.value,
                without_suggestions=effect.without.value,
                difference=difference.value,
                p_adjusted=comparison.p_adjusted,
                direction=DIRECTIONS[comparison.verdict],
            )
            figures = [
                number(estimate, RATE_DIGITS)
                for estimate in (effect.with_suggestions, effect.without, difference)
            ]
            rows.append([label, *figures, p_value(comparison.p_adjusted)])
        section.display(
            "With and without suggestions", ["Measure", "With", "Without", "Difference", "Adjusted p"], rows
        )


def render_spans(all_results: list[SpanResults], colours: dict[str, int]) -> Findings:
    findings = Findings()
    for number_of_tab, results in enumerate(all_results, 1):
        renderer = _Renderer(findings, results, colours, number_of_tab)
        renderer.rates()
        renderer.categories()
        renderer.agreement()
        if results.suggestions:
            renderer.suggestions(results.suggestions)
    return findings
