import chardet

from annotation.projects import limits
from annotation.projects.errors import Refused


def check_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        raise Refused(f"The file is larger than the limit of {limits.UPLOAD_BYTES // limits.MEGABYTE} MB.")


def decode(content: bytes) -> str:
    # All of it is examined: a file may be plain ASCII until its last row.
    encoding = chardet.detect(content, max_bytes=len(content), prefer_superset=True)["encoding"]
    try:
        return content.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Refused(f"Line {line} cannot be read as text. Save the file as UTF-8.") from None


def split_lines(text: str) -> list[str]:
    """Unlike str.splitlines, it keeps U+2028, a form feed or a stray carriage return inside their line."""
    end = "\n" if "\n" in text else "\r"
    return [line.removesuffix("\r") for line in text.removesuffix(end).split(end)] if text else []
