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


def _read_pearmut(stem: str, text: DecodedFile) -> Bundle | None:
    parsed = parse_json(text.whole())
    entries = parsed if isinstance(parsed, list) else [parsed]
    if entries and all(map(pearmut.is_campaign, entries)):
        return pearmut.read_campaigns(entries)
    if pearmut.is_download(parsed):
        return pearmut.read_logs({campaign: _entries(log) for campaign, log in parsed.items()})
    if entries and pearmut.is_log_line(entries[0]):
        return pearmut.read_logs({stem: _entries(entries)})
    return None


def _read_json(stem: str, text: DecodedFile, project: TargetProject) -> Bundle | None:
    first = _first_line_as_object(text)
    if wmt_jsonl.is_wmt24pp(first):
        return wmt_jsonl.read_wmt24pp(stem, _json_lines(text), project)
    if wmt_jsonl.is_wmt25(first):
        return wmt_jsonl.read_wmt25(stem, _json_lines(text), project)
    if pearmut.is_log_line(first):
        return pearmut.read_logs({stem: list(_json_lines(text))})
    if first and not pearmut.is_campaign(first) and not pearmut.is_download(first):
        return None
    # Parsing all of a large file only to find that it is a table would double the time.
    may_be_pearmut = any(f'"{key}"' in text.head for key in ("tgt", "campaign_id", "annotation"))
    return _read_pearmut(stem, text) if may_be_pearmut else None


def read_named_format(stem: str, text: DecodedFile, project: TargetProject) -> Bundle | None:
    """None if the file is in none of these formats."""
    if looks_like_json(text.head):
        return _read_json(stem, text, project)
    if separator := appraise.separator_of(text):
        return appraise.read_appraise(stem, text, separator, project)
    return None
