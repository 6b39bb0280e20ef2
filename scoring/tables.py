"""The results as tables to download."""

from collections.abc import Iterator

from annotation.exchange.tables import Row, Selection, Table
from scoring.models import ANALYSIS, Results


def _result_table(name: str, description: str, columns: str, *, is_rare: bool = False) -> Table:
    def read(selection: Selection) -> Iterator[Row]:
        yield [*columns.split(), "resamples", "seed"]
        if results := Results.objects.filter(project=selection.project).first():
            for row in results.tables[name]:
                cells = [None if row[column] == "" else row[column] for column in columns.split()]
                yield [*cells, results.settings["resamples"], results.settings["seed"]]

    return Table(name, description, read, computed_by=ANALYSIS, is_rare=is_rare)


RESULT_TABLES = (
    _result_table(
        "quality",
        "The mean score of each translation by category and level, with its 95% interval.",
        "level translation category mean low high n note resampled",
    ),
    _result_table(
        "metric-correlations",
        "How well BLEU and chrF agree with people, under each reference.",
        "judgement metric references combine statistic value low high n note scored signature resampled",
    ),
    _result_table(
        "raters",
        "Each rater's agreement, gap, straight-lining, speed, position bias and checks passed.",
        "rater expertise left_out documents agreement agreement_n gap straight_lining seconds_per_text "
        "position_bias position_bias_p checks_passed checks practice_met practice flags",
    ),
    _result_table(
        "reference-pairs",
        "References compared two at a time, on the texts that both can be used for.",
        "judgement metric first second statistic first_value second_value difference "
        "low high n note scored resampled",
        is_rare=True,
    ),
)
