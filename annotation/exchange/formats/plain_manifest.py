"""What lines of text cannot say: that a blank one is a gap, and any kind but human or machine.

Our exports have this file only if they need it. Other tools pass over it.
"""

import zipfile

from pydantic import BaseModel, TypeAdapter, ValidationError

from annotation.common.errors import Refused
from annotation.exchange.formats.bundle import Bundle

PLAIN_MANIFEST = "kinds-and-gaps.json"


class FileFacts(BaseModel):
    kind: str
    # From 1.
    missing_lines: set[int] = set()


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


def write_manifest(archive: zipfile.ZipFile, bundle: Bundle, paths: dict[str, str]) -> None:
    """`paths` has the file of each translation."""
    manifest = {}
    segments = bundle.segments
    for name, path in paths.items():
        kind = bundle.translations[name] or "not-stated"
        missing = {line for line, segment in enumerate(segments, 1) if name not in segment.texts}
        if kind != "human" and (missing or kind != "machine"):
            manifest[path] = FileFacts(kind=kind, missing_lines=missing)
    if manifest:
        archive.writestr(PLAIN_MANIFEST, _ADAPTER.dump_json(manifest))
