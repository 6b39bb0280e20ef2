"""Making a text safe to use in a spreadsheet or as the name of a file."""

import re

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "'")
# File systems allow 255, and an ending or a number may still be added.
FILE_NAME_BYTES = 200


def escape_formula(text: str) -> str:
    """Keeps a spreadsheet from running a text as a formula."""
    is_risky = text.startswith(FORMULA_STARTS) or text.lstrip().startswith(FORMULA_STARTS[:4])
    return "'" + text if is_risky else text


def as_file_name(name: str, most_bytes: int = FILE_NAME_BYTES) -> str:
    """Without what would make it a path, or what some systems forbid. A long one loses its middle."""
    name = re.sub(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*]|^\.', "_", name)
    encoded = name.encode()
    if len(encoded) <= most_bytes:
        return name
    end_bytes = most_bytes // 4
    start = encoded[: most_bytes - end_bytes - 1].decode(errors="ignore")
    end = encoded[-end_bytes:].decode(errors="ignore")
    return f"{start}~{end}"
