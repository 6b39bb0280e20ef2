"""Reading a rate of pay as people write it: 25, 12,50, €25, 25 EUR/h or 300 Kč per document."""

import unicodedata
from decimal import Decimal
from functools import cache
from typing import NamedTuple

import regex
from babel.numbers import list_currencies

from annotation.common.errors import Refused
from annotation.common.phrasing import quoted
from annotation.projects.models import PayUnit

DOLLARS = "USD CAD AUD NZD SGD HKD MXN"
# What each sign or word can stand for.
CURRENCY_SIGNS = {
    **dict.fromkeys(["€", "euro", "euros"], "EUR"),
    **dict.fromkeys(["$", "dollar", "dollars"], DOLLARS),
    **dict.fromkeys(["£", "pound", "pounds"], "GBP"),
    **dict.fromkeys(["kč", "kc"], "CZK"),
    **dict.fromkeys(["₽", "руб"], "RUB"),
    **dict.fromkeys(["₴", "грн"], "UAH"),
    "¥": "JPY CNY",
    "us$": "USD",
    "r$": "BRL",
    "zł": "PLN",
    "ft": "HUF",
    "fr": "CHF",
    "kr": "SEK NOK DKK ISK",
    "₹": "INR",
    "₩": "KRW",
    "₪": "ILS",
    "₺": "TRY",
}
UNIT_WORDS = {
    **dict.fromkeys(["h", "hr", "hour", "hourly", "hod", "std", "stunde", "heure", "hora"], PayUnit.HOUR),
    **dict.fromkeys(["doc", "document", "dokument"], PayUnit.DOCUMENT),
    **dict.fromkeys(["seg", "segment"], PayUnit.SEGMENT),
}
_SIGN = r"\p{L}{0,2}\p{Sc}|\p{L}{2,7}"
WRITTEN_RATE = regex.compile(
    rf"(?:(?P<sign>{_SIGN})\.? ?)?(?P<amount>[0-9](?:[0-9.,' ]*[0-9])?)(?:[.,][-–])?"
    rf"(?: ?(?!per |hourly)(?P<sign>{_SIGN})\.?)??(?:(?: ?/ ?| per | an? | (?=hourly))(?P<unit>\p{{L}}+)\.?)?"
)
# Three decimals could as well be thousands.
PLAIN_AMOUNT = regex.compile(r"[0-9]{1,8}([.,][0-9]{1,2}|\.[0-9]{4})?|0[.,][0-9]{1,4}")
# A space or an apostrophe can only part thousands, and so can a mark that another one follows.
GROUPED_AMOUNT = regex.compile(
    r"(?P<whole>[1-9][0-9]{0,2})(?:[ ']|,(?=...\.)|\.(?=...,))(?P<rest>[0-9]{3}([.,][0-9]{1,2})?)"
)


class Rate(NamedTuple):
    amount: Decimal
    # As written, or empty.
    currency: str
    unit: PayUnit | None


@cache
def _currency_codes() -> set[str]:
    return list_currencies()


def currencies_of(sign: str) -> set[str]:
    """The codes that it can mean. Empty if it is no currency."""
    if sign.lower() in CURRENCY_SIGNS:
        return set(CURRENCY_SIGNS[sign.lower()].split())
    is_sign = regex.fullmatch(r"\p{L}{0,2}\p{Sc}", sign)
    return {sign.upper()} if is_sign or sign.upper() in _currency_codes() else set()


def check_currency(written: str, expected: str, whose: str) -> None:
    """Nothing is ever converted, so a rate in another currency would be paid wrongly."""
    if not written or not currencies_of(expected):
        return
    if currencies_of(written).isdisjoint(currencies_of(expected)):
        raise Refused(f"This rate is in {written}, but {whose} is in {expected}. Convert it.")


def read_unit(word: str) -> PayUnit:
    unit = UNIT_WORDS.get(word.lower().removeprefix("per ").removesuffix("s"))
    if unit is None:
        raise Refused(f"Pay is per hour, document or segment, and cannot be per {quoted(word)}.")
    return unit


def has_currency(text: str) -> bool:
    """Whether it is an amount of money, and so no name."""
    match = WRITTEN_RATE.fullmatch(text)
    signs = match.captures("sign") if match else []
    # “Bob 2” is no sum in bolivianos.
    return any(
        currencies_of(sign) and (sign.lower() in CURRENCY_SIGNS or not sign.istitle()) for sign in signs
    )


def read_rate(text: str) -> Rate:
    match = WRITTEN_RATE.fullmatch(" ".join(unicodedata.normalize("NFKC", text).split()))
    signs = match.captures("sign") if match else []
    amount = match["amount"] if match else ""
    if grouped := GROUPED_AMOUNT.fullmatch(amount):
        amount = grouped["whole"] + grouped["rest"]
    if not match or not PLAIN_AMOUNT.fullmatch(amount) or not all(map(currencies_of, signs)):
        raise Refused(f"{quoted(text)} is not a rate. Write it as 25 or 12.50, with no thousands mark.")
    unit = read_unit(match["unit"]) if match["unit"] else None
    return Rate(Decimal(amount.replace(",", ".")), signs[-1] if signs else "", unit)
