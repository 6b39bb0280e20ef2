import math
from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from annotation.common.commands import OrtolanCommand, add_project_argument
from annotation.common.errors import Refused
from annotation.common.phrasing import quoted
from annotation.jobs.running import run_and_wait
from annotation.projects.lifecycle import project_called
from ortolan.file_commands.printing import Row, print_rows
from scoring.models import Report
from scoring.rendering.tables import records_of
from scoring.reports import freshness, requesting
from scoring.reports.plan_requests import DEFAULT_METRIC, HIGHEST_PRICE, MOST_PRICES, PlanRequest
from scoring.reports.questions import METRIC_LABELS

COLUMNS = ("references", "cost", "value", "low", "high")


def _amount(text: str) -> float:
    try:
        amount = float(text)
    except ValueError:
        amount = math.nan
    if not 0 <= amount <= HIGHEST_PRICE:
        raise ArgumentTypeError(f"{quoted(text)} is no amount from 0, such as 1.5")
    return amount


def _price(text: str) -> tuple[str, float | None]:
    name, equals, amount = text.rpartition("=")
    return (name, _amount(amount)) if equals else (text, None)


def _lines(report: Report) -> list[Row]:
    lines = []
    for plan in records_of(report, "reference-plans"):
        line: Row = {column: plan[column] for column in COLUMNS}
        if plan["last_share"] < 1:
            line["last_share"] = plan["last_share"]
        lines.append(line)
    return lines


class Command(OrtolanCommand):
    help = "Say which references to buy for a budget, so that a metric agrees best with people."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project_argument(parser)
        parser.add_argument(
            "--price",
            metavar="NAME=COST",
            type=_price,
            nargs="+",
            action="extend",
            default=[],
            help="per segment, of a translation or of “post-edits by students” and the like; "
            "a NAME alone takes the price that the project has measured",
        )
        parser.add_argument("--budget", metavar="B", type=_amount, required=True, help="per segment")
        parser.add_argument("--metric", type=str.lower, choices=METRIC_LABELS, default=DEFAULT_METRIC)
        parser.add_argument("--judgement", metavar="NAME", help="by default the one with most judged texts")
        parser.add_argument("--format", choices=["text", "jsonl"], default="text")

    def handle(self, *args: Any, **options: Any) -> None:
        project = project_called(options["project"])
        prices = dict(options["price"])
        if len(prices) < len(options["price"]) or len(prices) > MOST_PRICES:
            raise Refused(f"Give each price once, and at most {MOST_PRICES} of them.")
        # The names are checked against the project's own, which gives the better message.
        request = PlanRequest.model_construct(
            prices=prices, budget=options["budget"], metric=options["metric"], judgement=options["judgement"]
        )
        report = requesting.ask(project, request)
        if freshness.bring_up_to_date(report):
            run_and_wait(project, report.job_kind, self.tell)
            report.refresh_from_db()
        if report.error:
            raise Refused(report.error)
        for section in report.sections:
            self.tell(section["sentence"])
        print_rows(_lines(report), options["format"], 3)
