"""A long, busy text of a round: how soon it opens, and how soon one creator sees another's action."""

import statistics
import time

from benchmarks import common
from benchmarks.grid import AFTER_PAINT

PROBE = (
    AFTER_PAINT + 'addEventListener("load", () => afterPaint(() => (window.usableAt = performance.now())));'
)
COMMENTS = 2000


def main() -> None:
    with common.installation() as site, common.browser() as browser:
        common.use_in_this_process(site)
        from django.db import transaction

        from annotation.common import site_address
        from annotation.consensus.actions import drafting, proposals, threads
        from annotation.consensus.actions.sheets import save_changes
        from annotation.consensus.actions.terms import add_term
        from annotation.consensus.sheet_keys import wording_key
        from annotation.projects.members.links import issue_link
        from annotation.projects.save_protocol import Change, SaveBatch
        from tests.support import studies
        from tests.support.panels import Panel

        table = common.real_texts(site.folder / "texts.csv", 1, 200)
        with transaction.atomic():
            panel = Panel(
                studies.make_project(table.read_bytes(), languages=("en", "cs")), creators=5, drafts=()
            )
            rows = studies.table(panel.project, "segments")
            for actor, like in zip(panel.creators, [*common.TRANSLATIONS, "source"], strict=True):
                changes = [
                    Change(number=at, field=wording_key(at), old=None, new=row[like])
                    for at, row in enumerate(rows, 1)
                ]
                save_changes(
                    drafting.DraftSheet,
                    panel.text,
                    actor.member,
                    SaveBatch(writer="benchmark", changes=changes),
                )
                drafting.hand_in(panel.text, actor)
            text = panel.text
            for number, actor in enumerate(panel.creators[1:], 1):
                proposals.take_draft(text, actor, f"Draft {number}", text.positions)
            for number in range(COMMENTS):
                threads.comment(
                    text, panel.creators[number % 5], rows[number % 200]["source"], number % 200 + 1
                )
            for word in sorted({word for row in rows for word in row["source"].split() if len(word) > 8})[
                :50
            ]:
                add_term(
                    panel.round, panel.creators[0], f"{word}|term {len(panel.round.terms.all())}", "termín"
                )
        site.run("analyze", "study")
        site.serve()
        page = browser.device()
        page.add_init_script(PROBE)
        page.goto(site_address.link_address(site.url, issue_link(panel.members[0])))
        page.get_by_role("button", name="Start").click()

        def report_opening(stage: str) -> None:
            times = []
            for _ in range(5):
                page.reload()
                times.append(page.wait_for_function("window.usableAt").json_value() / 1000)
            common.report(
                f"200 segments, 5 creators, {COMMENTS:,} comments: opens in {stage}",
                statistics.median(times),
                "s",
                at_most=1,
            )

        report_opening("discussion")
        waits = []
        for number in range(10):
            started = time.perf_counter()
            threads.comment(text, panel.creators[1], f"Remark {number}.", 1)
            page.get_by_text(f"Remark {number}.").wait_for(state="attached")
            waits.append(time.perf_counter() - started)
        common.report("  another's comment shows, slowest of 10", max(waits), "s", at_most=3)
        for actor in panel.creators:
            proposals.take_draft(text, actor, "Draft 5", text.positions)
        report_opening("editing")


if __name__ == "__main__":
    main()
