"""All that decides a judge's answer, and the request that it makes of one text."""

import hashlib
import json
from functools import cached_property
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, JsonValue

from annotation.common.languages import language_name
from annotation.projects.rubric import Rubric
from annotation.rating.protocols.typology import MINOR_AND_MAJOR, WMT_TYPOLOGY, Typology, read_typology
from scoring.judge.prompts import ANSWER_SHAPES, PROMPTS, JudgeTask
from scoring.judge.service import Service

JsonObject = dict[str, JsonValue]

ESA_SCORE = "score"
DEFAULT_OPTIONS: JsonObject = {"temperature": 0, "max_tokens": 1000}
# A scale of up to this many points is offered in halves.
LONGEST_HALVED_SCALE = 10
# It ends the list of a model that has begun to repeat itself.
MOST_ERRORS = 20
BYTES_PER_TOKEN = 3
USUAL_ANSWER_TOKENS = 100
# What a server's chat template may add.
TEMPLATE_TOKENS = 100


class Texts(NamedTuple):
    source: str
    translation: str
    reference: str | None = None


def _object(properties: JsonObject) -> JsonObject:
    """As strict schemas must be: with every property required, and no other allowed."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


class JudgeSetup(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    model: str
    # Further fields of each request, such as the temperature.
    options: JsonObject
    task: JudgeTask
    # The prompt, with the languages, scale and categories after it.
    instructions: str
    # The scores that an answer has, and the one that serves as the metric. MQM has none.
    categories: list[str] = []
    overall: str = ""
    lowest: int = 0
    highest: int = 100

    @property
    def typology(self) -> Typology | None:
        """None if the task has no error spans."""
        if self.task == JudgeTask.RUBRIC:
            return None
        return read_typology(WMT_TYPOLOGY) if self.task == JudgeTask.MQM else MINOR_AND_MAJOR

    def _score_schema(self) -> JsonObject:
        # Some servers enforce bounds only on whole numbers, and all enforce a list.
        if self.highest - self.lowest > LONGEST_HALVED_SCALE:
            return {"type": "integer", "minimum": self.lowest, "maximum": self.highest}
        halves = range(2 * self.lowest, 2 * self.highest + 1)
        return {"type": "number", "enum": [half / 2 if half % 2 else half // 2 for half in halves]}

    @cached_property
    def answer_schema(self) -> JsonObject:
        properties: JsonObject = {}
        if self.typology:
            error: JsonObject = {"text": {"type": "string"}}
            if self.typology.categories:
                error["category"] = {"type": "string", "enum": list(self.typology.categories)}
            error["severity"] = {"type": "string", "enum": list(self.typology.severities)}
            properties["errors"] = {"type": "array", "items": _object(error), "maxItems": MOST_ERRORS}
        return _object(properties | dict.fromkeys(self.categories, self._score_schema()))

    @cached_property
    def digest(self) -> str:
        """Of the fields alone, so that no later change to this code loses answers that were paid for."""
        return _sha256(json.dumps(self.model_dump(mode="json"), sort_keys=True))

    def signature(self, *, has_reference: bool) -> str:
        """`prompt` stands for the instructions, the scale and the options."""
        return (
            f"judge|model:{self.model}|task:{self.task}|nrefs:{int(has_reference)}|prompt:{self.digest[:12]}"
        )

    @staticmethod
    def message(texts: Texts) -> str:
        """As JSON, so that no text can pass for the end of the data."""
        present = {name: text for name, text in texts._asdict().items() if text is not None}
        return json.dumps(present, ensure_ascii=False)

    def key(self, texts: Texts) -> str:
        """What an answer is stored under."""
        return _sha256(self.digest + self.message(texts))

    def request(self, texts: Texts) -> JsonObject:
        schema: JsonObject = {"name": "assessment", "strict": True, "schema": self.answer_schema}
        return {
            **self.options,
            "model": self.model,
            "messages": [
                {"role": "system", "content": self.instructions},
                {"role": "user", "content": self.message(texts)},
            ],
            "response_format": {"type": "json_schema", "json_schema": schema},
        }

    @cached_property
    def _fixed_bytes(self) -> int:
        return len(self.instructions.encode()) + len(json.dumps(self.answer_schema))

    def _bytes(self, texts: Texts) -> int:
        return self._fixed_bytes + len(self.message(texts).encode())

    def usual_tokens(self, texts: Texts) -> int:
        """An estimate for the request and its answer. Only the service knows its tokeniser."""
        return self._bytes(texts) // BYTES_PER_TOKEN + USUAL_ANSWER_TOKENS

    def most_tokens(self, texts: Texts) -> int:
        """No token is shorter than a byte."""
        limit = self.options.get("max_completion_tokens") or self.options.get("max_tokens")
        return self._bytes(texts) + TEMPLATE_TOKENS + (limit if isinstance(limit, int) else 0)


def _instructions(task: JudgeTask, prompt: str, rubric: Rubric, languages: tuple[str, str]) -> str:
    parts = [prompt.replace("\r\n", "\n").strip() or PROMPTS[task]]
    sides = zip(("source", "translation"), languages, strict=True)
    parts.append(" ".join(f"The {side} is in {language_name(tag)}." for side, tag in sides if tag))
    if task == JudgeTask.RUBRIC:
        meanings = [f"{category.key}: {category.meaning or category.label}" for category in rubric.categories]
        parts.append(
            "\n".join([f"Scores go from {rubric.lowest} (worst) to {rubric.highest} (best).", *meanings])
        )
    if task == JudgeTask.MQM:
        parts.append(f"The categories are: {', '.join(read_typology(WMT_TYPOLOGY).categories)}.")
    return "\n\n".join([*filter(None, parts), f"Answer with JSON only: {ANSWER_SHAPES[task]}."])


def judge_setup(
    service: Service, task: JudgeTask, prompt: str, rubric: Rubric, languages: tuple[str, str]
) -> JudgeSetup:
    """An empty prompt stands for ours, and an empty language for an unknown one."""
    options = DEFAULT_OPTIONS | service.options
    setup = JudgeSetup(
        model=service.model,
        options={name: value for name, value in options.items() if value is not None},
        task=task,
        instructions=_instructions(task, prompt, rubric, languages),
    )
    if task == JudgeTask.MQM:
        return setup
    if task == JudgeTask.ESA:
        return setup.model_copy(update={"categories": [ESA_SCORE], "overall": ESA_SCORE})
    scale = {"lowest": rubric.lowest, "highest": rubric.highest}
    return setup.model_copy(update={"categories": rubric.keys, "overall": rubric.overall.key, **scale})
