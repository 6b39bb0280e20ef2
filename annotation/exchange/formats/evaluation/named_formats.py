"""Telling the evaluation tools' own files from other tables and JSON."""

import io
import json
from collections.abc import Iterator
from typing import Any

from annotation.exchange.formats.bundle import Bundle, at
from annotation.exchange.formats.choices import TargetProject
from annotation.exchange.formats.decoding import DecodedFile
from annotation.exchange.formats.evaluation import appraise, pearmut, wmt_jsonl
from annotation.exchange.formats.tabular.jsonl import looks_like_json, parse_json

TELLING_KEYS = ("campaign_id", "annotation", "tgt", "document_id", "doc_id")


def _json_lines(text: DecodedFile) -> Iterator[tuple[str, Any]]:
    with text.open() as stream:
        for number, line in enumerate(stream, 1):
            if line.strip():
                with at(f"line {number}"):
                    entry = parse_json(line.rstrip(), number)
                yield f"line {number}", entry


def _first_line_as_object(text: DecodedFile) -> dict[str, Any]:
    """Empty if that line is no JSON object by itself."""
    first_line = io.StringIO(text.head.lstrip(), newline="").readline()
    try:
        entry = json.loads(first_line) if first_line.startswith("{") else {}
    except (ValueError, RecursionError):
        return {}
    return dict(entry)


def _entries(parsed: list[Any]) -> list[tuple[str, Any]]:
    return [(f"entry {number}", entry) for number, entry in enumerate(parsed, 1)]


def _read_records(
    stem: str, first: dict[str, Any], records: Iterator[tuple[str, Any]], project: TargetProject
) -> Bundle | None:
    if wmt_jsonl.is_wmt24pp(first):
        return wmt_jsonl.read_wmt24pp(stem, records, project)
    if wmt_jsonl.is_wmt25(first):
        return wmt_jsonl.read_wmt25(stem, records, project)
    if pearmut.is_log_line(first):
        return pearmut.read_logs({stem: list(records)})
    return None


def _read_json(stem: str, text: DecodedFile, project: TargetProject) -> Bundle | None:
    first = _first_line_as_object(text)
    if first and not pearmut.is_campaign(first) and not pearmut.is_download(first):
        return _read_records(stem, first, _json_lines(text), project)
    # Parsing all of a large file only to find that it is a table would double the time.
    if not any(f'"{key}"' in text.head for key in TELLING_KEYS):
        return None
    parsed = parse_json(text.whole())
    if pearmut.is_download(parsed):
        return pearmut.read_logs({campaign: _entries(log) for campaign, log in parsed.items()})
    entries = parsed if isinstance(parsed, list) else [parsed]
    if not entries or not isinstance(entries[0], dict):
        return None
    if all(map(pearmut.is_campaign, entries)):
        return pearmut.read_campaigns(entries)
    return _read_records(stem, entries[0], iter(_entries(entries)), project)


def read_named_format(stem: str, text: DecodedFile, project: TargetProject) -> Bundle | None:
    """None if the file is in none of these formats."""
    if looks_like_json(text.head):
        return _read_json(stem, text, project)
    if separator := appraise.separator_of(text):
        return appraise.read_appraise(stem, text, separator, project)
    return None
