"""Making a text safe to use in a spreadsheet or as the name of a file."""

import re

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "'")


def escape_formula(text: str) -> str:
    """Keeps a spreadsheet from running a text as a formula."""
    is_risky = text.startswith(FORMULA_STARTS) or text.lstrip().startswith(FORMULA_STARTS[:4])
    return "'" + text if is_risky else text


def as_file_name(name: str) -> str:
    """Without what would make it a path, or what some systems forbid."""
    return re.sub(r'[\x00-\x1f<>:"/\\|?*]|^\.', "_", name)
