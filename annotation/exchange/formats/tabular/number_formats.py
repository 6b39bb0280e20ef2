"""What a spreadsheet shows for a number, given the code of its format."""

import re
from decimal import ROUND_HALF_UP, localcontext

from babel.numbers import format_decimal

# The formats that XLSX has by number. Those of dates are left out, since a date arrives as one.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    48: "##0.0E+0",
    # Money, whose sign depends on the reader's computer.
    **dict.fromkeys([5, 6, 7, 8, *range(37, 45)], "¤"),
}
# Quoted text, an escaped character, a currency with its locale, or a sign that stands for itself.
LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|([ %$€£¥()+-])')
AFFIX = f"(?:{LITERAL.pattern})*"
PLAIN_FORMAT = re.compile(rf"(?P<before>{AFFIX})(?P<digits>[#,]*0+(?:\.0*#*)?)(?P<after>{AFFIX})")


def _literal_text(affix: str) -> str:
    return "".join("".join(parts) for parts in LITERAL.findall(affix))


def shown_number(value: float, code: str) -> str | None:
    """With English separators. None for a format such as a fraction's, which is not worked out here."""
    for_positive, *for_others = code.split(";")
    parts = PLAIN_FORMAT.fullmatch(for_positive)
    if not parts or (for_others and value <= 0) or abs(value) >= 1e15 or len(parts["digits"]) > 12:
        return None
    is_percentage = any(sign == "%" for *_, sign in LITERAL.findall(parts["before"] + parts["after"]))
    size = abs(value) * 100 if is_percentage else abs(value)
    with localcontext(rounding=ROUND_HALF_UP, prec=40):
        digits = format_decimal(f"{size:.15g}", parts["digits"], locale="en")
    sign = "-" if value < 0 else ""
    return sign + _literal_text(parts["before"]) + digits + _literal_text(parts["after"])
