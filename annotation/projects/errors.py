from collections.abc import Mapping


class Refused(Exception):
    """A request that cannot be met. The message is for the person who made it, and nothing was changed."""

    # How an endpoint answers it.
    status = 400
    particulars: Mapping[str, object] = {}


class BadInput(Refused):
    """A fault at one place in a file. Whoever knows the file's name puts it in front."""

    def __init__(self, place: str, cause: str) -> None:
        super().__init__(f"{place}: {cause}")
