"""Importing, handing out, exporting and the coordinator's pages, on the public study and on a large one."""

from functools import partial
from typing import Any

from benchmarks import common

PAGES = ("overview", "texts", "people", "assignments", "hand-out", "raters", "results", "downloads")


def time_pages(slug: str) -> None:
    from django.test import Client
    from django.urls import reverse

    from annotation.projects.accounts import sign_up
    from annotation.projects.models import User

    client = Client(headers={"Host": "localhost"})
    owner, _ = User.objects.get_or_create(username="owner", is_owner=True)
    client.force_login(owner, sign_up.BACKEND)
    for name in PAGES:
        common.report(
            f"  page {name}", 1000 * common.seconds(partial(client.get, reverse(name, args=[slug])), 5), "ms"
        )


def time_command(site: Any, name: str, *arguments: object, **target: float) -> None:
    common.report(name, common.seconds(partial(site.run, *arguments)), "s", **target)


def main() -> None:
    with common.installation() as site:
        common.use_in_this_process(site)
        from annotation.projects import lifecycle
        from annotation.projects.members import inviting

        print("The public study. Commands include their start-up.")
        time_command(
            site, "  import ort_human.json", "import", "ort", common.ORT / "ort_human.json", at_most=3
        )
        time_command(site, "  import ort_wmt.json", "import", "ort", common.ORT / "ort_wmt.json")
        time_command(site, "  analyze", "analyze", "ort")
        time_command(site, "  export segment-ratings", "export", "ort", "segment-ratings")
        time_pages("ort")

        print("2,000 documents, 40,000 segments, 4 translations, 50 raters.")
        table = common.real_texts(site.folder / "large.csv", 2000, 20)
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
