"""What lines cannot say: that a blank one is a gap or joined, kinds but human and machine, and penalties.

Our exports have this file only if they need it. Other tools pass over it.
"""

import zipfile

from pydantic import BaseModel, TypeAdapter, ValidationError

from annotation.common.errors import Refused
from annotation.exchange.formats.bundle import Bundle
from annotation.exchange.formats.runs import joined_in

PLAIN_MANIFEST = "ortolan-facts.json"


class FileFacts(BaseModel):
    kind: str | None = None
    # From 1.
    missing_lines: set[int] = set()
    joined_lines: set[int] = set()
    # By its first line, the length of each run that was judged as one.
    judged_runs: dict[int, int] = {}
    # Of a file of scores.
    is_penalty: bool | None = None


# By a file's path in the export.
Manifest = dict[str, FileFacts]
_ADAPTER = TypeAdapter(Manifest)


def read_manifest(content: bytes) -> Manifest:
    try:
        return _ADAPTER.validate_json(content)
    except ValidationError:
        raise Refused(f"{PLAIN_MANIFEST} is not as an export wrote it. Leave it out.") from None


def facts_of(name: str, manifest: Manifest) -> FileFacts | None:
    """The export may have been unpacked into a folder."""
    return next((facts for path, facts in manifest.items() if f"/{name}".endswith(f"/{path}")), None)


def manifest_of_texts(bundle: Bundle, paths: dict[str, str]) -> Manifest:
    """`paths` has the file of each translation."""
    manifest = {}
    segments = bundle.segments
    for name, path in paths.items():
        kind = bundle.translations[name] or "not-stated"
        missing = {line for line, segment in enumerate(segments, 1) if name not in segment.texts}
        joined = {index + 1 for index in joined_in(segments, [name])}
        if joined or (kind != "human" and (missing or kind != "machine")):
            manifest[path] = FileFacts(kind=kind, missing_lines=missing, joined_lines=joined)
    return manifest


def write_manifest(archive: zipfile.ZipFile, manifest: Manifest) -> None:
    if manifest:
        archive.writestr(PLAIN_MANIFEST, _ADAPTER.dump_json(manifest, exclude_defaults=True))
