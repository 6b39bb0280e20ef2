"""Files to import, loose or packed in a ZIP or tar archive."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Self

from annotation.common import limits
from annotation.common.errors import Refused
from annotation.exchange.formats.decoding import check_size

ZIP_START = b"PK\x03\x04"
GZIP_START = b"\x1f\x8b"
COMPRESSED_STARTS = (GZIP_START, b"\xfd7zXZ", b"BZh9")
DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, RuntimeError, OSError)
XML_ENDINGS = (".tmx", ".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".xml")
# About as far as text is compressed.
USUAL_COMPRESSION = 10


def check_file_size(name: str, size: int) -> None:
    """XML may be larger than an upload: it is mostly markup, and is read a piece at a time."""
    if name.lower().endswith(XML_ENDINGS):
        if size > limits.UNPACKED_BYTES:
            raise Refused("The file is larger than the limit of 1 GB.")
    else:
        check_size(size)


@dataclass(frozen=True)
class File:
    # With its folders, if it is in an archive.
    name: str
    # Called when the content is needed, so that a large file is not held while its texts are stored.
    read: Callable[[], bytes]
    # What is in it, if it is a folder. It is then read like an archive.
    members: tuple["File", ...] = ()

    @classmethod
    def of(cls, name: str, content: bytes) -> Self:
        return cls(name, lambda: content)

    @classmethod
    def at(cls, path: Path) -> Self:
        if path.is_dir():
            return cls(path.resolve().name, bytes, tuple(_files_in_folder(path)))

        def read() -> bytes:
            check_file_size(path.name, path.stat().st_size)
            return path.read_bytes()

        return cls(path.name, read)

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)


@contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise Refused(f"It cannot be unpacked: it is damaged, or has a password ({error}).") from None


def _check_unpacked(size: int, count: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise Refused("It unpacks to more than the limit of 1 GB.")
    if count > limits.FILES:
        raise Refused(f"It holds more than the limit of {limits.FILES:,} files.")


def open_zip(content: bytes) -> zipfile.ZipFile:
    """The sizes that it states can be trusted: zipfile reads no further."""
    with unpacking():
        archive = zipfile.ZipFile(io.BytesIO(content))
    _check_unpacked(sum(entry.file_size for entry in archive.infolist()), len(archive.infolist()))
    return archive


def likely_unpacked_size(content: bytes) -> int:
    if content.startswith(COMPRESSED_STARTS):
        # Gzip ends with its true size, and the others do not say.
        stated = int.from_bytes(content[-4:], "little") if content.startswith(GZIP_START) else 0
        return max(stated, USUAL_COMPRESSION * len(content))
    if content.startswith(ZIP_START):
        with suppress(*DAMAGE):
            return sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).infolist())
    return len(content)


def _within_line_limit(files: list[File]) -> list[File]:
    """A small archive can hold millions of short lines, and each takes far more memory than its bytes."""
    lines = 0
    for file in files:
        if not file.name.lower().endswith((*XML_ENDINGS, ".score", ".json")):
            content = file.read()
            lines += max(content.count(b"\n"), content.count(b"\r"))
        if lines > limits.ROWS:
            raise Refused(
                f"Its files have more than the limit of {limits.ROWS:,} lines in all. Import a few at a time."
            )
    return files


def _without_litter(files: Iterable[File]) -> list[File]:
    return [
        file
        for file in files
        if not any(part.startswith((".", "__MACOSX")) for part in file.path.parts)
        and not file.path.name.lower().startswith(("readme", "license", "licence", "thumbs.db"))
    ]


def _files_in_folder(folder: Path) -> list[File]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    files = _without_litter(File(path.relative_to(folder).as_posix(), File.at(path).read) for path in paths)
    _check_unpacked(sum((folder / file.name).stat().st_size for file in files), len(files))
    if not files:
        raise Refused(f"The folder {folder.name} holds no file.")
    return files


def files_in_zip(archive: zipfile.ZipFile) -> list[File]:
    def read(entry: zipfile.ZipInfo) -> bytes:
        check_file_size(entry.filename, entry.file_size)
        with unpacking():
            return archive.read(entry)

    entries = (entry for entry in archive.infolist() if not entry.is_dir())
    files = _without_litter(File(entry.filename, partial(read, entry)) for entry in entries)
    return _within_line_limit(files)


def memoq_document(content: bytes) -> bytes | None:
    """The XLIFF in an `.mqxlz`, which is a ZIP of that and the original's skeleton."""
    if not content.startswith(ZIP_START):
        return None
    archive = open_zip(content)
    if "document.mqxliff" not in archive.NameToInfo:
        return None
    with unpacking():
        return archive.read("document.mqxliff")


def is_tar(content: bytes) -> bool:
    return content.startswith(COMPRESSED_STARTS) or content[257:263] in (b"ustar\0", b"ustar ")


def decompressed(content: bytes) -> bytes | None:
    """What a file such as scores.tsv.gz holds. None for a tar archive, or a file that is not compressed."""
    openers: tuple[Callable[[io.BytesIO], io.BufferedIOBase], ...] = (gzip.open, lzma.open, bz2.open)
    for start, opener in zip(COMPRESSED_STARTS, openers, strict=True):
        if content.startswith(start):
            with unpacking(), opener(io.BytesIO(content)) as stream:
                if is_tar(stream.read(tarfile.BLOCKSIZE)):
                    return None
                stream.seek(0)
                plain = stream.read(limits.UPLOAD_BYTES + 1)
            check_size(len(plain))
            return plain
    return None


def files_in_tar(content: bytes) -> list[File]:
    def read(entry: tarfile.TarInfo) -> bytes:
        check_file_size(entry.name, entry.size)
        with unpacking():
            return (archive.extractfile(entry) or io.BytesIO()).read()

    files = []
    size = 0
    try:
        archive = tarfile.open(fileobj=io.BytesIO(content))  # noqa: SIM115  (it is read later, from memory)
    except DAMAGE:
        raise Refused("It is compressed, but is no tar archive that can be read. Unpack it first.") from None
    with unpacking():
        for count, entry in enumerate(archive, 1):
            size += entry.size
            _check_unpacked(size, count)
            if entry.isfile():
                files.append(File(entry.name, partial(read, entry)))
    return _within_line_limit(_without_litter(files))
