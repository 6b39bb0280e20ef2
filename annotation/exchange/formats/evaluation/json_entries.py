"""Checking the JSON objects of other tools' files against models of them."""

from collections.abc import Callable
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError

from annotation.common.cleaning import check_text, clean_name, clean_text
from annotation.common.errors import BadInput, Refused


def _reporting(clean: Callable[[str], str]) -> AfterValidator:
    def validate(text: str) -> str:
        try:
            return clean(text)
        except Refused as refusal:
            raise ValueError(str(refusal)) from None

    return AfterValidator(validate)


def _no_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("A number is expected.")
    return value


Text = Annotated[str, _reporting(clean_text)]
Name = Annotated[str, _reporting(clean_name)]
Number = Annotated[float, BeforeValidator(_no_boolean)]
# With its padding, for a text whose spans count that too.
WrittenText = Annotated[str, _reporting(check_text)]


class Entry(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


EntryModel = TypeVar("EntryModel", bound=Entry)


def validated(place: str, entry: object, model: type[EntryModel]) -> EntryModel:
    try:
        return model.model_validate(entry)
    except ValidationError as error:
        fault = error.errors()[-1]
        steps = [str(step + 1) if isinstance(step, int) else step for step in fault["loc"]]
        # Pydantic names the member of a union that it tried, as in "function-after[…]".
        path = " > ".join(step for step in steps if "[" not in step)
        cause = "An object is expected" if fault["type"] == "model_type" else fault["msg"]
        cause = cause.removeprefix("Value error, ").rstrip(".")
        raise BadInput(f"{place}, {path}" if path else place, f"{cause}.") from None
