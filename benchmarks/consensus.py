"""A long, busy text of a round: how soon it opens, and how soon one creator sees another's action."""

import time
from pathlib import Path
from typing import Any

from benchmarks.grid import AFTER_PAINT, usable_after
from benchmarks.support import sites
from benchmarks.support.measuring import report
from benchmarks.support.texts import TRANSLATIONS, real_texts

PROBE = (
    AFTER_PAINT + 'addEventListener("load", () => afterPaint(() => (window.usableAt = performance.now())));'
)
COMMENTS = 2000
SEGMENTS = 200
CREATORS = 5
TERMS = 50


def busy_round(table: Path) -> Any:
    """A panel whose drafts are in, with proposals for every segment, comments and terms."""
    from django.db import transaction

    from annotation.consensus.actions import drafting, proposals, threads
    from annotation.consensus.actions.sheets import save_changes
    from annotation.consensus.actions.terms import add_term
    from annotation.consensus.sheet_keys import wording_key
    from annotation.projects.save_protocol import Change, SaveBatch
    from tests.support import studies
    from tests.support.panels import Panel

    with transaction.atomic():
        project = studies.make_project(table.read_bytes(), languages=("en", "cs"))
        panel = Panel(project, creators=CREATORS, drafts=())
        rows = studies.table(project, "segments")
        for actor, like in zip(panel.creators, [*TRANSLATIONS, "source"], strict=True):
            changes = [
                Change(number=position, field=wording_key(position), old=None, new=row[like])
                for position, row in enumerate(rows, 1)
            ]
            batch = SaveBatch(writer="benchmark", changes=changes)
            save_changes(drafting.DraftSheet, panel.text, actor.member, batch)
            drafting.hand_in(panel.text, actor)
        text = panel.text
        for number, actor in enumerate(panel.creators[1:], 1):
            proposals.take_draft(text, actor, f"Draft {number}", text.positions)
        for number in range(COMMENTS):
            index = number % SEGMENTS
            threads.comment(text, panel.creators[number % CREATORS], rows[index]["source"], index + 1)
        long_words = {word for row in rows for word in row["source"].split() if len(word) > 8}
        for number, word in enumerate(sorted(long_words)[:TERMS]):
            add_term(panel.round, panel.creators[0], f"{word}|term {number}", "termín")
    return panel


def report_opening(page: Any, stage: str) -> None:
    title = f"{SEGMENTS} segments, {CREATORS} creators, {COMMENTS:,} comments: opens in {stage}"
    report(title, usable_after(page), "s", at_most=1)


def main() -> None:
    with sites.installation() as site, sites.browser() as browser:
        sites.use_in_this_process(site)
        from annotation.common import site_address
        from annotation.consensus.actions import proposals, threads
        from annotation.projects.members.links import issue_link

        panel = busy_round(real_texts(site.folder / "texts.csv", 1, SEGMENTS))
        text = panel.text
        site.run("analyze", "study")
        site.serve()
        page = browser.device()
        page.add_init_script(PROBE)
        page.goto(site_address.link_address(site.url, issue_link(panel.members[0])))
        page.get_by_role("button", name="Start").click()
        report_opening(page, "discussion")
        waits = []
        for number in range(10):
            started = time.perf_counter()
            threads.comment(text, panel.creators[1], f"Remark {number}.", 1)
            page.get_by_text(f"Remark {number}.").wait_for(state="attached")
            waits.append(time.perf_counter() - started)
        report("  another's comment shows, slowest of 10", max(waits), "s", at_most=3)
        for actor in panel.creators:
            proposals.take_draft(text, actor, "Draft 5", text.positions)
        report_opening(page, "editing")


if __name__ == "__main__":
    main()
