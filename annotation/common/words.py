"""Cutting a text into words as people see them."""

import unicodedata

import regex

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
# Joined, the pieces are the text again. Scripts without spaces go by character.
PIECE = regex.compile(rf"(?:[[\p{{L}}\p{{N}}]--[{UNSPACED}]]\p{{M}}*)+|\s+|\X", regex.VERSION1)


def pieces_of(text: str) -> list[str]:
    return PIECE.findall(text)


def words_of(text: str) -> list[str]:
    return [piece for piece in pieces_of(unicodedata.normalize("NFC", text)) if not piece.isspace()]
