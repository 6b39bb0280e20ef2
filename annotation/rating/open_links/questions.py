"""The coordinator's own questions, which are written one a line: `Native language? | Czech | Other`."""

from collections.abc import Mapping
from dataclasses import dataclass

from annotation.common.cleaning import check_text
from annotation.common.errors import Refused
from annotation.common.phrasing import listed, quoted

MOST_QUESTIONS = 10
ANSWER_CHARACTERS = 1000
OPTIONAL = "(optional)"


@dataclass(frozen=True)
class JoiningQuestion:
    wording: str
    # Without any, the answer is typed.
    choices: tuple[str, ...] = ()

    @property
    def is_optional(self) -> bool:
        return self.wording.lower().endswith(OPTIONAL)


def _read_line(line: str) -> JoiningQuestion:
    wording, *choices = (part.strip() for part in line.split("|"))
    if not wording:
        raise Refused(f"{quoted(line)} has no question before its choices.")
    if "" in choices or len(set(choices)) < len(choices):
        raise Refused(f"{quoted(wording)} has a choice that is empty, or the same one twice.")
    return JoiningQuestion(wording, tuple(choices))


def read_questions(lines: str) -> list[JoiningQuestion]:
    questions = [_read_line(line) for line in check_text(lines).splitlines() if line.strip()]
    if len(questions) > MOST_QUESTIONS:
        raise Refused(f"There are {len(questions)} questions, and the limit is {MOST_QUESTIONS}.")
    if len({question.wording for question in questions}) < len(questions):
        raise Refused("Two questions are the same.")
    return questions


def checked_answers(questions: list[JoiningQuestion], answers: Mapping[str, str]) -> dict[str, str]:
    """By the question's wording, in its order. One that was passed over is absent."""
    checked = {}
    for question in questions:
        answer = check_text(answers.get(question.wording, "")).strip()
        if not answer and question.is_optional:
            continue
        if not answer:
            raise Refused(f"Please answer {quoted(question.wording)}.")
        if question.choices and answer not in question.choices:
            raise Refused(f"The answer to {quoted(question.wording)} is one of {listed(question.choices)}.")
        if len(answer) > ANSWER_CHARACTERS:
            raise Refused(f"An answer may have at most {ANSWER_CHARACTERS:,} characters.")
        checked[question.wording] = answer
    return checked
