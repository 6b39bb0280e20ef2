import logging
import re

TOKEN_IN_PATH = re.compile(r"(/(?:join|setup)/)[^/\s]+")


class TokenHidingFormatter(logging.Formatter):
    """Whoever reads a personal link can use it, so no log line or traceback holds one."""

    def format(self, record: logging.LogRecord) -> str:
        return TOKEN_IN_PATH.sub(r"\1***", super().format(record))
