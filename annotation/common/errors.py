"""The refusals that pages, the API and commands all know how to show."""

from collections.abc import Mapping

from annotation.common import limits


class Refused(Exception):
    """A request that cannot be met. The message is for the person who made it, and nothing was changed."""

    # How an endpoint answers it.
    status = 400
    particulars: Mapping[str, object] = {}


class BadInput(Refused):
    """A fault at one place in a file. Whoever knows the file's name puts it in front."""

    def __init__(self, place: str, cause: str) -> None:
        super().__init__(f"{place}: {cause}")


class Forbidden(Refused):
    status = 403


class Conflict(Refused):
    """Things no longer stand as the person saw them."""

    status = 409


class Incomplete(Refused):
    """Work cannot be handed in while these fields are empty."""

    status = 422

    def __init__(self, message: str, fields: list[str]) -> None:
        super().__init__(message)
        self.particulars = {"missing": fields}


class NotSignedIn(Exception):
    pass


class TooLarge(Refused):
    status = 413

    def __init__(self) -> None:
        super().__init__(f"A save may hold at most {limits.SAVE_BYTES // limits.MEGABYTE} MB.")
