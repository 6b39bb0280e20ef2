import chardet

from annotation.projects.errors import Refused


def decode(content: bytes) -> str:
    # All of it is examined: a file may be plain ASCII until its last row.
    encoding = chardet.detect(content, max_bytes=len(content), prefer_superset=True)["encoding"]
    try:
        return content.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Refused(f"Line {line} cannot be read as text. Save the file as CSV UTF-8 or XLSX.") from None
