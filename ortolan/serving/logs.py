import logging
import re

SECRETS = re.compile(
    r"((?:/|%2F)(?:join|setup|reset)(?:/|%2F))\S+"  # links
    r"|(\bortolan_)[0-9a-f]{64}"  # API tokens
    r"|(://[^:/\s]*:)\S+(?=@)"  # passwords in the addresses of services
)


class TokenHidingFormatter(logging.Formatter):
    """Whoever reads a personal link can use it, so no log line or traceback holds one."""

    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub(r"\1\2\3***", super().format(record))
