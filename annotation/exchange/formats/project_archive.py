"""A whole project as a ZIP: a manifest, and a JSON Lines file for each kind of record."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic_core import from_json, to_json

from annotation.common import limits
from annotation.common.errors import BadInput, Refused
from annotation.exchange.formats.bundle import Bundle
from annotation.exchange.formats.files import unpacking

MANIFEST = "ortolan-project.json"
FORMAT = 2
LONGEST_RECORD = 20 * limits.MEGABYTE

# A JSON object whose keys are the fields of whichever model it is a row of.
Record = dict[str, Any]


def write_manifest(archive: zipfile.ZipFile, manifest: Record) -> None:
    archive.writestr(MANIFEST, json.dumps({"format": FORMAT, **manifest}, ensure_ascii=False))


def write_records(archive: zipfile.ZipFile, name: str, records: Iterable[Record]) -> int:
    count = 0
    with archive.open(f"{name}.jsonl", "w", force_zip64=True) as entry:
        for record in records:
            entry.write(to_json(record) + b"\n")
            count += 1
    return count


def read_records(archive: zipfile.ZipFile, path: str) -> Iterator[Record]:
    if path not in archive.NameToInfo:
        return
    with unpacking(), archive.open(path) as entry:
        for number, line in enumerate(iter(lambda: entry.readline(LONGEST_RECORD), b""), 1):
            try:
                record = from_json(line, allow_inf_nan=False)
            except ValueError:
                record = None
            has_nul = b"\\u0000" in line.replace(b"\\\\", b"")
            if not isinstance(record, dict) or has_nul:
                raise BadInput(f"{path}, line {number}", "It is damaged.")
            yield record


def read_manifest(archive: zipfile.ZipFile) -> Record:
    manifest = next(read_records(archive, MANIFEST), {})
    if manifest.get("format") not in range(1, FORMAT + 1):
        raise Refused("It was made by a later version of Ortolan. Upgrade this one first.")
    if not all(isinstance(manifest.get(key), dict) for key in ("project", "counts")):
        raise BadInput(MANIFEST, "It is damaged.")
    return manifest


def read_archive(archive: zipfile.ZipFile) -> Bundle:
    project = read_manifest(archive)["project"]
    languages = str(project.get("source_language")), str(project.get("target_language"))
    return Bundle("a whole project", [], {}, languages, archive=archive)
