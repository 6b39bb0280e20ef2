from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Iterator
from typing import Any

from annotation.common.commands import OrtolanCommand, add_project_argument
from annotation.common.errors import Refused
from annotation.common.phrasing import counted
from annotation.projects.lifecycle import project_called
from annotation.rating.campaigns.design import Design
from annotation.rating.campaigns.estimates import Estimate, Share
from annotation.rating.campaigns.handing_out import hand_out
from annotation.rating.campaigns.pool.opening import PoolPreview, open_pool
from annotation.rating.campaigns.previewing import Preview
from annotation.rating.campaigns.work_requests import WorkRequest, requested
from annotation.rating.models import Aim, Anchors, BudgetUnit, Campaign, ProtocolName

COUNTS = ("raters_per_document", "start", "segments", "passage_words", "per_screen", "most_per_rater")


def _effort(work: Share | Estimate, currency: str) -> str:
    parts = [counted(work.assignments, "assignment"), f"about {work.minutes / 60:,.1f} h"]
    if work.pay is not None:
        parts.append(f"{work.pay:,} {currency}".strip())
    return ", ".join(parts)


def _details(preview: Preview) -> Iterator[str]:
    currency = preview.project.currency
    for share in preview.estimate.shares:
        yield f"  {share.member.name}: {_effort(share, currency)}"
    if preview.estimate.shares:
        yield f"Together: {_effort(preview.estimate, currency)}"
    for change in preview.changes:
        passages = counted(len(change.names), "passage")
        ratings = f"now {change.before}, then {change.after}"
        yield f"Ratings per text: {ratings}, in {passages}: {change.some_names}"


def _anchor_choices(preview: Preview) -> Iterator[str]:
    for anchors, estimate in preview.anchor_choices:
        effort = _effort(estimate, preview.project.currency)
        yield f"  --anchors {anchors.value}: {anchors.label.lower()}, {effort}"


def _hand_out(campaign: Campaign, design: Design, *, is_dry_run: bool) -> list[str]:
    if is_dry_run:
        preview = Preview(campaign, design)
        lines = [preview.headline("Would hand out"), *_details(preview)]
    else:
        preview = hand_out(campaign, design)
        lines = [preview.headline()]
    lines += [*preview.remarks, *preview.shortfalls]
    if design.anchors is None:
        lines += _anchor_choices(preview)
    return lines


def _open_pool(campaign: Campaign, design: Design, *, is_dry_run: bool) -> list[str]:
    preview = PoolPreview(campaign, design) if is_dry_run else open_pool(campaign, design)
    reach = preview.affordable
    parts = [counted(len(reach.passages), "passage"), f"about {reach.minutes / 60:,.1f} h"]
    if reach.pay is not None:
        parts.append(f"{reach.pay:,.2f} {preview.project.currency}".strip())
    lines = [preview.headline("Would open" if is_dry_run else "Opened")]
    if preview.is_reach_known:
        lines.append(f"Spread evenly, that is {', '.join(parts)}.")
    return [*lines, *preview.remarks, *preview.shortfalls]


class Command(OrtolanCommand):
    help = "Hand out what a campaign lacks."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project_argument(parser)
        parser.add_argument(
            "--campaign", metavar="NAME", help="if it exists, other options change its design"
        )
        parser.add_argument("--translations", nargs="+", metavar="NAME", help="default: all")
        parser.add_argument("--raters", nargs="+", metavar="PSEUDONYM", help="default: every translator")
        parser.add_argument("--documents", nargs="+", metavar="NAME", help="default: all")
        parser.add_argument("--raters-per-document", type=int, metavar="N", help="default: every translator")
        parser.add_argument("--start", type=int, metavar="N", help="begin at each document's segment N")
        parser.add_argument("--segments", type=int, metavar="N", help="rate only N segments of each document")
        parser.add_argument(
            "--passage-words", type=int, metavar="N", help="cut into passages of about N words"
        )
        parser.add_argument(
            "--allow-gaps",
            action=BooleanOptionalAction,
            help="show a translation even where it lacks segments",
        )
        parser.add_argument(
            "--anchors", choices=Anchors.values, help="how many rated translations stand beside a late one"
        )
        parser.add_argument("--protocol", choices=ProtocolName.values, help="default: grid")
        parser.add_argument("--reference", metavar="NAME", help="a translation to show beside the source")
        parser.add_argument(
            "--hide-source", action=BooleanOptionalAction, help="show the reference in its place"
        )
        parser.add_argument("--suggestions", metavar="NAME", help="imported spans to offer, or post-edits")
        parser.add_argument("--unsuggested", type=int, metavar="PERCENT", help="the share without them (20)")
        parser.add_argument("--per-screen", type=int, metavar="K", help="translations side by side, up to 6")
        parser.add_argument("--budget", type=float, metavar="N", help="the most that the campaign may spend")
        parser.add_argument("--budget-unit", choices=BudgetUnit.values, help="default: judgements")
        parser.add_argument("--pool", action=BooleanOptionalAction, help="let raters draw their passages")
        parser.add_argument("--aim", choices=Aim.values, help="what a pool spends on (even)")
        parser.add_argument("--most-per-rater", type=int, metavar="N", help="screens that one rater may draw")
        parser.add_argument(
            "--hours-to-hold", type=float, metavar="H", help="until an idle passage returns (24)"
        )
        parser.add_argument("--stop-when-met", action=BooleanOptionalAction, help="close the pool at its aim")
        parser.add_argument("--dry-run", action="store_true", help="only say what would be handed out")

    def handle(self, *args: Any, **options: Any) -> None:
        project = project_called(options["project"])
        given = {name: options[name] for name in WorkRequest.model_fields if options.get(name) is not None}
        for name in COUNTS:
            if not 1 <= given.get(name, 1) < 2**31:
                raise Refused(f"--{name.replace('_', '-')} must be 1 or more.")
        campaign, design = requested(project, WorkRequest.model_construct(**given))
        carry_out = _open_pool if design.pool else _hand_out
        lines = carry_out(campaign, design, is_dry_run=options["dry_run"])
        self.stdout.write("\n".join([*lines, f"The campaign is {campaign.name}."]))
