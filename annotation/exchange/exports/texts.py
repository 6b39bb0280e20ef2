"""Exports of the texts alone."""

from typing import IO

from annotation.exchange.exports.project_texts import ProjectTexts
from annotation.exchange.exports.request import ExportRequest
from annotation.exchange.formats import plain_text
from annotation.exchange.formats.xml import markup, tmx, wmt_xml, xliff

NOT_IN_XML = "control characters that XML cannot hold"


def export_plain_text(request: ExportRequest, file: IO[bytes]) -> list[str]:
    texts = ProjectTexts(request)
    plain_text.write_plain(texts.bundle, file)
    return texts.remarks_on_lines() + texts.remarks_on_joined_lines()


def export_wmt_xml(request: ExportRequest, file: IO[bytes]) -> list[str]:
    texts = ProjectTexts(request)
    wmt_xml.write_wmt_xml(texts.bundle, request.project.slug, file)
    return texts.remarks_on_replacing(markup.UNWRITABLE, NOT_IN_XML)


def export_tmx(request: ExportRequest, file: IO[bytes]) -> list[str]:
    texts = ProjectTexts(request)
    tmx.write_tmx(texts.bundle, file)
    return texts.remarks_on_replacing(markup.UNWRITABLE, NOT_IN_XML)


def export_xliff(request: ExportRequest, file: IO[bytes]) -> list[str]:
    texts = ProjectTexts(request)
    xliff.write_xliff(texts.bundle, file)
    return texts.remarks_on_replacing(markup.UNWRITABLE, NOT_IN_XML)
