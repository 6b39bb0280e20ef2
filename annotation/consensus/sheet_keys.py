"""The names of a draft's and a desk's sheet, and the keys of their fields. Stored saves hold both."""

WORDING_PREFIX = "text/"
# What follows it is the page's own choice.
UNSENT_PREFIX = "unsent/"


def draft_sheet_name(draft_id: int) -> str:
    return f"draft/{draft_id}"


def desk_sheet_name(desk_id: int) -> str:
    return f"desk/{desk_id}"


def wording_key(position: int) -> str:
    return f"{WORDING_PREFIX}{position}"


def position_of(key: str) -> int:
    return int(key.removeprefix(WORDING_PREFIX))
