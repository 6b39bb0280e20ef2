"""Importing, handing out, exporting and the coordinator's pages, on the public study and on a large one."""

from functools import partial
from typing import Any

from benchmarks.support.measuring import page_milliseconds, report, seconds
from benchmarks.support.sites import installation, owner_client, use_in_this_process
from benchmarks.support.texts import ORT, real_texts

PAGES = ("overview", "texts", "people", "assignments", "new-campaign", "raters", "results", "downloads")


def time_pages(slug: str) -> None:
    from django.urls import reverse

    client = owner_client()
    for name in PAGES:
        report(f"  page {name}", page_milliseconds(client, reverse(name, args=[slug]), 5), "ms")


def time_command(site: Any, name: str, *arguments: object, **target: float) -> None:
    report(name, seconds(partial(site.run, *arguments)), "s", **target)


def main() -> None:
    with installation() as site:
        use_in_this_process(site)
        from annotation.projects import lifecycle
        from annotation.projects.members import inviting

        print("The public study. Commands include their start-up.")
        time_command(site, "  import ort_human.json", "import", "ort", ORT / "ort_human.json", at_most=3)
        time_command(site, "  import ort_wmt.json", "import", "ort", ORT / "ort_wmt.json")
        time_command(site, "  analyze", "analyze", "ort")
        time_command(site, "  export segment-ratings", "export", "ort", "segment-ratings")
        time_pages("ort")

        print("2,000 documents, 40,000 segments, 4 translations, 50 raters.")
        table = real_texts(site.folder / "large.csv", 2000, 20)
        languages = ("--source-lang", "en", "--target-lang", "cs")
        time_command(
            site, f"  import {table.stat().st_size >> 20} MB of CSV", "import", "large", table, *languages
        )
        inviting.invite(
            lifecycle.project_called("large"), [inviting.Person(f"Sample {number}") for number in range(50)]
        )
        time_command(site, "  assign, 3 raters per document", "assign", "large", "--raters-per-document", 3)
        time_command(site, "  export segments", "export", "large", "segments")
        time_pages("large")


if __name__ == "__main__":
    main()
