"""The formats in which a project can be exported. Each is one file; tables are in ../tables/."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

from annotation.common.consistent_reads import consistent_reads
from annotation.common.escaping import as_file_name
from annotation.exchange.archives.writing import write_archive
from annotation.exchange.exports.ratings import export_ort_human
from annotation.exchange.exports.request import ExportRequest
from annotation.exchange.exports.scores import export_mt_metrics_eval
from annotation.exchange.exports.spans import export_appraise, export_mqm, with_scores, with_spans
from annotation.exchange.exports.texts import export_plain_text, export_tmx, export_wmt_xml, export_xliff
from annotation.exchange.exports.workbook import export_workbook
from annotation.projects.access import Access
from annotation.projects.models import Project


@dataclass(frozen=True)
class Export:
    name: str
    title: str
    ending: str
    description: str
    # Returns what the user should know about the result.
    write: Callable[[ExportRequest, IO[bytes]], list[str]]
    # Only coordinators may see who is who.
    has_names: bool = False
    # For a format that holds one judgement: the names of those that it can.
    judgements: Callable[[Project], list[str]] | None = None

    def file_name(self, request: ExportRequest) -> str:
        parts = [request.project.slug, self.name]
        if request.judgement:
            parts.append(request.judgement)
        if request.rater:
            parts.append(request.rater.pseudonym)
        return as_file_name("-".join(parts) + self.ending)


EXPORTS = {
    export.name: export
    for export in (
        Export(
            name="text",
            title="Plain text",
            ending=".zip",
            description="A file per translation, a line per segment, and a list of documents.",
            write=export_plain_text,
        ),
        Export(
            name="wmt-xml",
            title="WMT XML",
            ending=".xml",
            description="Machine output as hypotheses, and the other translations as references.",
            write=export_wmt_xml,
        ),
        Export(
            name="tmx",
            title="TMX",
            ending=".tmx",
            description="A translation memory.",
            write=export_tmx,
        ),
        Export(
            name="xliff",
            title="XLIFF 1.2",
            ending=".xlf",
            description="For translators' tools, with a file element for each translation of each document.",
            write=export_xliff,
        ),
        Export(
            name="mt-metrics-eval",
            title="mt-metrics-eval",
            ending=".zip",
            description="Texts, mean scores and error spans in its folders.",
            write=export_mt_metrics_eval,
        ),
        Export(
            name="mqm",
            title="Google's MQM layout",
            ending=".tsv",
            description="A line for each marked error, with its text.",
            write=export_mqm,
            judgements=with_spans,
        ),
        Export(
            name="appraise",
            title="Appraise's CSV",
            ending=".csv",
            description="DA or ESA scores with their errors, as WMT publishes them.",
            write=export_appraise,
            judgements=with_scores,
        ),
        Export(
            name="ort-human",
            title="ort_human.json",
            ending=".json",
            description="The submitted ratings, as the ORT study published its own.",
            write=export_ort_human,
        ),
        Export(
            name="workbook",
            title="Rating workbook",
            ending=".xlsx",
            description="One rater's open work, blind.",
            write=export_workbook,
            has_names=True,
        ),
        Export(
            name="archive",
            title="The whole project",
            ending=".zip",
            description="To import into a new project on another installation. It has names, "
            "but no sealed drafts or unsent notes.",
            write=lambda request, file: write_archive(
                request.project, file, without_sealed_drafts=request.without_sealed_drafts
            ),
            has_names=True,
        ),
    )
}


def exports_for(access: Access) -> dict[str, Export]:
    return {name: export for name, export in EXPORTS.items() if access.coordinates or not export.has_names}


def write_export(export: Export, request: ExportRequest, file: IO[bytes]) -> list[str]:
    with consistent_reads():
        return export.write(request, file)
