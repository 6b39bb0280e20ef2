"""Each feature by page, API and command, on an ESA study of eight systems and on one ten times its size."""

import json
import logging
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.support.measuring import seconds
from benchmarks.support.sites import installation, owner_client, use_in_this_process
from benchmarks.support.texts import real_sentences, write_csv

SYSTEMS = [f"S{number}" for number in range(8)]
SEGMENTS = 10
DOCUMENTS = 50
RATERS = 10
CORRECTED = "A corrected source."

Action = Callable[[], object]


class Feature(NamedTuple):
    name: str
    page: Action
    api: Action
    command: Action | None = None


def _rows(documents: int) -> list[list[str]]:
    """Each system drops another word of a real translation, so that no two texts are the same."""
    rows = []
    for index, (source, *texts) in enumerate(islice(cycle(real_sentences()), documents * SEGMENTS)):
        outputs = []
        for number in range(len(SYSTEMS)):
            words = texts[number % len(texts)].split()
            outputs.append(" ".join([*words[:number], *words[number + 1 :], str(index)]))
        rows.append([f"doc{index // SEGMENTS}", source, *outputs])
    return [["document", "source", *SYSTEMS], *rows]


def _mark_and_score(project: Any) -> None:
    """Every text that was handed out gets a score, and its first word is marked."""
    from django.utils import timezone

    from annotation.common.bulk_writes import insert_rows
    from annotation.projects.models import TranslatedSegment
    from annotation.rating.models import Assignment, Column, SegmentRating
    from annotation.rating.protocols.protocol import PROTOCOLS
    from scoring.reports.freshness import note_change

    generator = random.Random(1)
    [category] = PROTOCOLS["esa"].rubric(project).keys
    stored = TranslatedSegment.objects.filter(translation__project=project)
    places = stored.values_list("segment__document", "translation", "segment__position", "text")
    first_words = {
        (document, system, position): text.split()[0] for document, system, position, text in places
    }
    rows = []
    for column in Column.objects.of(project).select_related("assignment"):
        for position in column.assignment.passage:
            word = first_words[column.assignment.document_id, column.translation_id, position]
            span = {
                "start": 0,
                "end": len(word),
                "text": word,
                "severity": generator.choice(["minor", "major"]),
            }
            score = generator.randint(40, 90) + column.translation_id % len(SYSTEMS)
            rows.append((column.pk, position, json.dumps({category: score}), json.dumps([span])))
    insert_rows(SegmentRating, ["column_id", "position", "scores", "spans"], rows)
    Assignment.objects.of(project).update(status="submitted", submitted_at=timezone.now(), minutes=10)
    note_change(project)


@dataclass
class Study:
    site: Any
    client: Any
    slug: str
    table: Path

    def _answered(self, response: Any) -> Any:
        content = response.getvalue()
        if response.status_code != 200:
            raise SystemExit(f"{response.request['PATH_INFO']}: {response.status_code} {content[:300]}")
        return response

    def _send(self, address: str, data: Any, **options: Any) -> Any:
        return self._answered(self.client.post(address, data, follow=True, **options))

    def page(self, path: str) -> Action:
        return lambda: self._answered(self.client.get(f"/p/{self.slug}/{path}", follow=True))

    def api(self, path: str, **body: object) -> Action:
        address = f"/api/v1/projects/{self.slug}/{path}"
        if body:
            return partial(self._send, address, body, content_type="application/json")
        return lambda: self._answered(self.client.get(address))

    def command(self, name: str, *arguments: object) -> Action:
        return partial(self.site.run, name, self.slug, *arguments)

    def table_feature(self, name: str, page: str, table: str) -> Feature:
        return Feature(name, self.page(page), self.api(f"tables/{table}.csv"), self.command("export", table))

    def upload(self, address: str, file: Path) -> None:
        with file.open("rb") as opened:
            self._send(address, {"file": opened})

    def correct_on_its_page(self, segment_id: int) -> None:
        from tests.support.forms import click

        click(self.client, self.page(f"segments/{segment_id}/")(), "Preview the correction", source=CORRECTED)


def _set_up(site: Any, size: int) -> Study:
    from annotation.projects.lifecycle import project_called
    from annotation.projects.members.inviting import Person, invite

    slug = f"size-{size}"
    table = write_csv(site.folder / f"{slug}.csv", _rows(size * DOCUMENTS))
    site.run("import", slug, table, "--source-lang", "en", "--target-lang", "cs")
    project = project_called(slug)
    invite(project, [Person(f"Sample {number}") for number in range(size * RATERS)])
    design = ["--per-screen", 4, "--raters-per-document", 2]
    site.run("assign", slug, "--campaign", "ESA", "--protocol", "esa", *design)
    _mark_and_score(project)
    site.run("assign", slug, "--campaign", "Pool", "--protocol", "da", "--pool", "--aim", "best", *design)
    site.run("analyze", slug)
    return Study(site, owner_client(), slug, table)


def _features(study: Study) -> list[Feature]:
    from annotation.projects.lifecycle import project_called

    project = project_called(study.slug)
    esa = project.campaigns.get(name="ESA").pk
    pool = project.campaigns.get(name="Pool").pk
    header, first_row, *_ = rows = _rows(1)
    first_row[header.index("source")] = CORRECTED
    corrected = write_csv(study.site.folder / "corrected.csv", rows)
    correction = {"document": "doc0", "segment": 1, "text": CORRECTED}
    segment_id = project.documents.get(name="doc0").segments.get(position=1).pk
    return [
        Feature(
            "Previewing all texts as an import",
            partial(study.upload, f"/p/{study.slug}/import/", study.table),
            partial(study.upload, f"/api/v1/projects/{study.slug}/imports/?dry_run=true", study.table),
            study.command("import", study.table, "--dry-run"),
        ),
        Feature(
            "Previewing a hand-out",
            study.page(f"campaigns/{esa}/hand-out/"),
            study.api("assignments/", campaign="ESA", raters_per_document=3, dry_run=True),
            study.command("assign", "--campaign", "ESA", "--raters-per-document", 3, "--dry-run"),
        ),
        Feature(
            "Previewing a correction",
            partial(study.correct_on_its_page, segment_id),
            study.api("corrections/", corrections=[correction], dry_run=True),
            study.command("import", corrected, "--correct", "--dry-run"),
        ),
        study.table_feature("Coverage", "assignments/", "coverage"),
        study.table_feature("Ranking", "results/ranking/", "ranking"),
        study.table_feature("Rates of errors", "results/marked-errors/", "span-rates"),
        study.table_feature("Error spans", "results/marked-errors/texts/", "error-spans"),
        Feature(
            "A pool's state",
            study.page(f"campaigns/{pool}/pool/"),
            study.api(f"campaigns/{pool}/pool/"),
            study.command("assign", "--campaign", "Pool", "--dry-run"),
        ),
        Feature(
            "How much is enough",
            study.page("results/how-much/?difference=2&judgement=ESA&translations=8&power=80"),
            study.api("study-size/", difference=2),
        ),
    ]


def _times(feature: Feature) -> list[float | None]:
    return [action and seconds(action, 3) for action in (feature.page, feature.api, feature.command)]


def main() -> None:
    with installation() as site:
        use_in_this_process(site)
        from django.conf import settings

        # Otherwise a worker would take the larger preview, and only the request for it would be timed.
        settings.LARGEST_IMPORT_IN_A_REQUEST = settings.MAX_REQUEST_BYTES
        logging.getLogger("django.request").setLevel(logging.ERROR)
        small, large = (_features(_set_up(site, size)) for size in (1, 10))
        print(f"{'Seconds, small and tenfold':<42}{'page':>14}{'API':>14}{'command':>14}")
        for of_small, of_large in zip(small, large, strict=True):
            pairs = zip(_times(of_small), _times(of_large), strict=True)
            cells = [f"{first:.2f}, {second:.2f}" if first else "" for first, second in pairs]
            print(f"{of_small.name:<42}", *(f"{cell:>13}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
