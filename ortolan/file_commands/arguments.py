"""What the commands' options share."""

import argparse
from collections.abc import Callable
from typing import Any

# For an option that takes several values, and may be given more than once.
SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend"}


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=["text", "jsonl"], default="text")


def at_least(lowest: int) -> Callable[[str], int]:
    """The type of an argument that is a whole number."""

    def number(text: str) -> int:
        if not text.isdecimal() or not lowest <= int(text) < 10**9:
            raise argparse.ArgumentTypeError(f"give a whole number from {lowest}")
        return int(text)

    return number


def checked_language(text: str) -> str:
    """The list of languages is slow to load, so it is asked only where a slip would change the tokeniser."""
    if len(text) <= 2 and text.lower() not in ("jp", "cn"):
        return text
    from annotation.common.languages import clean_language

    return clean_language(text)


def action_parsers(
    parser: argparse.ArgumentParser, actions: dict[str, str]
) -> dict[str, argparse.ArgumentParser]:
    """A parser for each action of a command, from their names and what they do."""
    subparsers = parser.add_subparsers(dest="action", required=True)
    return {
        name: subparsers.add_parser(name, help=meaning, description=meaning, allow_abbrev=False)
        for name, meaning in actions.items()
    }
