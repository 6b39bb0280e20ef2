"""Every page and API list, on the sample project and on one with a million rating rows."""

import json
import random
import re
from functools import partial
from typing import Any

from benchmarks.support.measuring import page_milliseconds, report, seconds
from benchmarks.support.sites import hand_out_study, installation, owner_client, use_in_this_process
from benchmarks.support.texts import real_texts
from tests.support.raters import CATEGORIES

DOCUMENTS = 500
SEGMENTS = 20
RATERS = 100
RATERS_PER_DOCUMENT = 25
# They build a file, which takes as long as the file is large.
DOWNLOADS = ("report-html", "report-zip")
SLOWEST_SHOWN = 8


def fill_with_ratings(project: Any, segments: int = SEGMENTS) -> None:
    from django.db import transaction
    from django.db.models import F
    from django.utils import timezone

    from annotation.common.bulk_writes import insert_rows, refresh_statistics
    from annotation.rating.models import Assignment, Column, SegmentRating
    from scoring.reports.freshness import note_change

    generator = random.Random(1)
    columns = Column.objects.filter(translation__project=project)

    def scores() -> dict[str, float]:
        return {key: generator.randint(2, 6) for key in CATEGORIES}

    with transaction.atomic():
        column_ids = list(columns.values_list("pk", flat=True))
        positions = range(1, segments + 1)
        rows = (
            (column_id, position, json.dumps(scores())) for column_id in column_ids for position in positions
        )
        count = insert_rows(SegmentRating, ["column_id", "position", "scores"], rows)
        for turn in range(7):
            columns.alias(turn=F("pk") % 7).filter(turn=turn).update(scores=scores())
        work = Assignment.objects.of(project)
        work.update(status="submitted", submitted_at=timezone.now(), minutes=30)
        work.filter(position=1).update(status="started")
        note_change(project)
    refresh_statistics(SegmentRating, Column, Assignment)
    print(f"{count:,} rating rows")


def time_pages(project: Any, **target: float) -> None:
    from django.urls import reverse

    from annotation.consensus.actions import rounds
    from annotation.consensus.actor import Actor
    from annotation.consensus.models import PanelRole
    from annotation.projects.members.finding import translators
    from annotation.projects.members.links import issue_link
    from tests.support.urls import project_addresses

    rater, other = sorted(translators(project), key=lambda member: -member.assignments.count())[:2]
    panel = dict.fromkeys([rater, other], PanelRole.CREATOR)
    round = rounds.open_round(
        project, rounds.RoundPlan("Timed", list(project.documents.all()[:50]), panel), Actor()
    )
    client = owner_client()
    client.post(reverse("join", args=[issue_link(rater)]))
    known = {
        "key": rater.assignments.all()[0].key,
        "member_id": rater.pk,
        "document_id": project.documents.first().pk,
        "translation_id": project.translations.first().pk,
        "report_id": project.reports.get(kind="ratings").pk,
        "round_id": round.pk,
        "text_id": round.texts.values_list("pk", flat=True)[0],
    }
    addresses = [
        address for name, address in project_addresses(project, known).items() if name not in DOWNLOADS
    ]
    times = {
        address: page_milliseconds(client, address, 3)
        for address in ["/", "/status/", "/healthz", *addresses]
        if client.get(address).status_code == 200
    }
    print(f"{project.name}: the slowest of {len(times)} addresses")
    for address in sorted(times, key=times.__getitem__, reverse=True)[:SLOWEST_SHOWN]:
        report(f"  {re.sub('[0-9a-f]{16}', 'KEY', address)}", times[address], "ms", **target)


def main() -> None:
    with installation() as site:
        site.environment["ORTOLAN_LOG_LEVEL"] = "INFO"
        use_in_this_process(site)
        import logging

        from annotation.projects.lifecycle import project_called

        logging.getLogger("django.request").setLevel(logging.ERROR)
        site.run("demo")
        site.run("analyze", "demo")
        time_pages(project_called("demo"))
        table = real_texts(site.folder / "texts.csv", DOCUMENTS, SEGMENTS)
        hand_out_study(site, table, RATERS, "--raters-per-document", RATERS_PER_DOCUMENT)
        project = project_called("study")
        fill_with_ratings(project)
        print(
            *(line for line in site.attempt("analyze", "study").stderr.splitlines() if " took " in line),
            sep="\n",
        )
        time_pages(project, at_most=300)
        for arguments in (["backup", "all.zip"], ["restore", "all.zip", "--overwrite"]):
            report(f"ortolan {' '.join(arguments)}", seconds(partial(site.run, *arguments)), "s")
        report("The database", (site.folder / "data/ortolan.sqlite3").stat().st_size / 2**20, "MB")
        report("Its backup", (site.folder / "all.zip").stat().st_size / 2**20, "MB")


if __name__ == "__main__":
    main()
