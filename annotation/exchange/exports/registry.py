from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

from annotation.common.consistent_reads import consistent_reads
from annotation.common.escaping import as_file_name
from annotation.exchange.archives import write_archive
from annotation.exchange.exports.request import (
    ExportRequest,
    _as_xml,
    _metrics_eval,
    _ort_human,
    _plain,
    _workbook,
)
from annotation.exchange.formats.xml import tmx, wmt_xml, xliff
from annotation.projects.access import Access


@dataclass(frozen=True)
class Export:
    name: str
    title: str
    ending: str
    description: str
    # Returns what the user should know about the result.
    write: Callable[[ExportRequest, IO[bytes]], list[str]]
    has_names: bool = False

    def file_name(self, order: ExportRequest) -> str:
        parts = [order.project.slug, self.name, *([order.rater.pseudonym] if order.rater else [])]
        return as_file_name("-".join(parts) + self.ending)


EXPORTS = {
    each.name: each
    for each in (
        Export(
            "text",
            "Plain text",
            ".zip",
            "A file per translation, a line per segment, and a list of documents.",
            _plain,
        ),
        Export(
            "wmt-xml",
            "WMT XML",
            ".xml",
            "Machine output as hypotheses, and the other translations as references.",
            _as_xml(lambda bundle, project, file: wmt_xml.write_wmt_xml(bundle, project.slug, file)),
        ),
        Export(
            "tmx",
            "TMX",
            ".tmx",
            "A translation memory.",
            _as_xml(lambda bundle, _, file: tmx.write_tmx(bundle, file)),
        ),
        Export(
            "xliff",
            "XLIFF 1.2",
            ".xlf",
            "For translators' tools, with a file element for each translation of each document.",
            _as_xml(lambda bundle, _, file: xliff.write_xliff(bundle, file)),
        ),
        Export(
            "mt-metrics-eval",
            "mt-metrics-eval",
            ".zip",
            "Texts, mean ratings and imported scores in its folders.",
            _metrics_eval,
        ),
        Export(
            "ort-human",
            "ort_human.json",
            ".json",
            "The submitted ratings, as the ORT study published its own.",
            _ort_human,
        ),
        Export(
            "workbook", "Rating workbook", ".xlsx", "One rater's open work, blind.", _workbook, has_names=True
        ),
        Export(
            "archive",
            "The whole project",
            ".zip",
            "To import into a new project on another installation. It has names, but no sealed drafts.",
            lambda order, file: write_archive(order.project, file),
            has_names=True,
        ),
    )
}


def exports_for(access: Access) -> dict[str, Export]:
    return {name: each for name, each in EXPORTS.items() if access.coordinates or not each.has_names}


def write_export(export: Export, order: ExportRequest, file: IO[bytes]) -> list[str]:
    with consistent_reads():
        return export.write(order, file)
