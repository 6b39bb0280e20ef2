"""The names of a draft's and a desk's sheet, and the keys of their fields. Stored saves hold both."""

WORDING_PREFIX = "text/"
JOIN_PREFIX = "join/"
# What the field of a join holds while the segment is translated with the one before.
IS_JOINED = "joined"
# What follows it is the page's own choice, but each unsent note has one key that ends with the suffix.
UNSENT_PREFIX = "unsent/"
PURPOSE_SUFFIX = "/purpose"


def draft_sheet_name(draft_id: int) -> str:
    return f"draft/{draft_id}"


def desk_sheet_name(desk_id: int) -> str:
    return f"desk/{desk_id}"


def wording_key(position: int) -> str:
    return f"{WORDING_PREFIX}{position}"


def join_key(position: int) -> str:
    return f"{JOIN_PREFIX}{position}"


def position_of(key: str) -> int:
    return int(key.partition("/")[2])
