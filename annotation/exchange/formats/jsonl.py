"""JSON Lines."""

import json
from collections.abc import Iterable, Iterator, Sequence

# JSON allows these inside a string, but many readers would end the line there.
UNUSUAL_LINE_ENDS = ("\x85", "\u2028", "\u2029")


def write_jsonl(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    for row in rows:
        line = encode(dict(zip(columns, row, strict=True)))
        for character in UNUSUAL_LINE_ENDS:
            line = line.replace(character, f"\\u{ord(character):04x}")
        yield f"{line}\n".encode()
