"""Replies in a file, a JSON line each, for the command that has no database."""

import json
from pathlib import Path

from pydantic import BaseModel, ValidationError

from annotation.common.errors import Refused
from scoring.judge.answers import Outcome, Reply


class _Line(BaseModel):
    key: str
    outcome: Outcome
    content: str
    tokens: int


class AnswerFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.replies: dict[str, Reply] = {}
        content = path.read_bytes() if path.exists() else b""
        if content.strip() and not content.lstrip().startswith(b'{"key"'):
            raise Refused(
                f"{path} is no file of a judge's answers. Name a new file, or one from an earlier run."
            )
        for text in content.splitlines():
            try:
                line = _Line.model_validate_json(text)
            except ValidationError:
                # A run that was killed may have left half a line.
                continue
            self.replies[line.key] = Reply(line.outcome, line.content, line.tokens)

    def open_for_writing(self) -> None:
        """Before anything is paid for. It also ends a line that was cut off."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a", encoding="ascii") as file:
            file.write("\n")

    def store(self, key: str, reply: Reply) -> None:
        self.replies[key] = reply
        with self.path.open("a", encoding="ascii") as file:
            file.write(json.dumps({"key": key, **reply._asdict()}) + "\n")
