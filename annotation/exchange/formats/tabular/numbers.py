"""Numbers as people type them into tables."""

import math
import re
import unicodedata

from annotation.common.errors import Refused
from annotation.common.phrasing import quoted

NOT_JUDGED = {"", "na", "n/a", "#n/a", "nan", "none", "null", "-", "–"}
NUMBER = re.compile(r"[-+−－]?[.,．]?\d[\d.,．]*([eE][-+]?\d+)?")


def _in_ascii(text: str) -> str:
    """Keyboards for Chinese and Japanese type full-width digits, and others have digits of their own."""
    if text.isascii():
        return text.strip()
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    return "".join(str(unicodedata.decimal(character, character)) for character in text)


def read_whole_number(text: str, what: str) -> int:
    text = _in_ascii(text)
    if not re.fullmatch(r"-?[0-9]{1,9}([.,]0+)?", text):
        raise Refused(f"{quoted(text)} is no {what}.")
    return int(re.split("[.,]", text)[0])


def read_score(text: str, *, has_points: bool = True) -> float | None:
    """None if it is missing. A comma is a decimal mark only in a file that has no decimal points."""
    number = _in_ascii(text)
    if number.lower() in NOT_JUDGED:
        return None
    try:
        score = float(number if has_points else number.replace(",", "."))
    except ValueError:
        score = math.nan
    if not math.isfinite(score) or "_" in number:
        raise Refused(f"{quoted(text)} is no score. Write a plain number, or leave the cell empty.")
    return score
