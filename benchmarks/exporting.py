"""CSV of 20,000 and of a million segment ratings, by command, page and API."""

import subprocess
import time
import urllib.request
from functools import partial
from typing import Any

from benchmarks.support.measuring import peak_memory, report, seconds
from benchmarks.support.sites import installation, use_in_this_process
from benchmarks.support.texts import real_texts


def rated_project(site: Any, name: str, documents: int, raters: int) -> Any:
    """Twenty segments and four translations per document, with a third of the texts post-edited."""
    from django.db import connection

    from annotation.projects.members import inviting
    from annotation.rating.models import Assignment
    from tests.support import studies

    project = studies.make_project(
        real_texts(site.folder / "texts.csv", documents, 20).read_bytes(), name, ("en", "cs")
    )
    inviting.invite(project, [inviting.Person(f"Sample {number}") for number in range(raters)])
    studies.assign(project)
    Assignment.objects.of(project).update(status="submitted")
    scores = ", ".join(f"'{key}', abs(random() % 61) / 10.0" for key in project.rubric.keys)
    with connection.cursor() as cursor:
        cursor.execute(
            f"""insert into rating_segmentrating (column_id, position, scores, post_edit)
            select c.id, s.position, json_object({scores}),
                case when (c.id + s.position) % 3 = 0 then t.text || ' Ano.' end
            from rating_column c join rating_assignment a on a.id = c.assignment_id
            join projects_document d on d.id = a.document_id and d.project_id = {project.pk}
            join projects_segment s on s.document_id = d.id
            join projects_translatedsegment t on t.segment_id = s.id
                and t.translation_id = c.translation_id"""
        )
    project.jobs.all().delete()
    return project


def download(request: urllib.request.Request, rows: int) -> None:
    stream = urllib.request.urlopen(request)
    lines = sum(chunk.count(b"\r") for chunk in iter(partial(stream.read, 1 << 20), b""))
    if lines != rows + 1:
        raise SystemExit(f"{lines - 1:,} rows came, not {rows:,}.")


def main() -> None:
    with installation() as site:
        use_in_this_process(site)
        from annotation.exchange.tables.registry import TABLES, Selection, written
        from annotation.projects.accounts.api_tokens import issue_token
        from tests.support import studies

        small = rated_project(site, "small", documents=50, raters=5)
        large = rated_project(site, "large", documents=500, raters=25)
        work = seconds(lambda: list(written(TABLES["segment-ratings"].read(Selection(small)), "csv")), 5)
        report("20,000 rows", work, "s", at_most=0.5)

        started = time.perf_counter()
        process = subprocess.Popen(
            [*site.program, "export", "large", "segment-ratings"],
            env=site.environment,
            stdout=subprocess.PIPE,
        )
        peak = 0
        assert process.stdout
        while process.stdout.read(1 << 22):
            peak = max(peak, peak_memory(process.pid))
        report("A million rows by command", time.perf_counter() - started, "s", at_most=30)
        report("  peak memory", peak, "MB", at_most=300)

        session = studies.account_client(large).cookies["ortolan_session"].value
        headers = (
            {"Cookie": f"ortolan_session={session}"},
            {"Authorization": f"Bearer {issue_token(studies.account_for(large), 'Benchmark')}"},
        )
        large.jobs.all().delete()
        site.serve()
        for way, page, header in zip(("page", "API"), ("download", "api-table"), headers, strict=True):
            request = urllib.request.Request(
                site.url + studies.url(page, large, "segment-ratings", "csv"), headers=header
            )
            took = seconds(partial(download, request, 10**6))
            report(f"A million rows by {way}", took, "s", at_most=30)
            report("  the server's peak memory", peak_memory(site.server.pid), "MB", at_most=300)


if __name__ == "__main__":
    main()
