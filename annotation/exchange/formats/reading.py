"""Recognising a file by its content."""

from annotation.exchange.formats import delimited, ort_json, workbook
from annotation.exchange.formats.bundle import Bundle
from annotation.exchange.formats.decoding import check_size, decode
from annotation.exchange.formats.judgement_tables import read_judgement_table
from annotation.exchange.formats.layout import Choices, work_out_layout
from annotation.exchange.formats.table import Table, read_table
from annotation.projects.errors import Refused


def open_file(name: str, content: bytes, sheet: str | None = None) -> Table | Bundle:
    """A table still needs its layout worked out; the other formats describe themselves."""
    check_size(len(content))
    if not content.strip():
        raise Refused("The file is empty.")
    if workbook.is_workbook(content):
        table = Table(*workbook.read_sheet(content, sheet))
        return read_judgement_table(name, table) or table
    text = decode(content)
    if name.lower().endswith(".json") or ort_json.looks_like_json(text):
        return ort_json.read_ort_json(text)
    if text.lstrip().startswith(("<?xml", "%PDF")):
        raise Refused("This format is not read. Give a CSV, TSV or XLSX table, or the ORT study's JSON.")
    table = Table(delimited.read_rows(text))
    return read_judgement_table(name, table) or table


def read_file(name: str, content: bytes, choices: Choices, source_language: str = "") -> Bundle:
    opened = open_file(name, content, choices.sheet)
    if isinstance(opened, Bundle):
        return opened
    return read_table(opened, work_out_layout(opened.rows, choices, source_language))
