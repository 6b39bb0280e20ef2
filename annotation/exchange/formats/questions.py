"""What is asked where a file can be read in more than one way."""

import shlex
from collections.abc import Sequence
from typing import TypedDict

from annotation.common.errors import Refused


class Answer(TypedDict):
    label: str
    # The import's option that gives this answer, as the API spells it, and its value.
    option: str
    value: str


class QuestionData(TypedDict):
    text: str
    answers: list[Answer]


def _on_command_line(answer: Answer) -> str:
    return f"--{answer['option'].replace('_', '-')} {shlex.quote(answer['value'])}"


class Question(Refused):
    """Its message is for the command. The preview and the API word the answers from its particulars."""

    KEY = "question"
    # What stands between the question and its answers in the message.
    ADVICE = " Answer with "

    def __init__(self, text: str, answers: Sequence[Answer]) -> None:
        super().__init__(f"{text}{self.ADVICE}{' or '.join(map(_on_command_line, answers))}.")
        self.particulars = {self.KEY: QuestionData(text=text, answers=list(answers))}
