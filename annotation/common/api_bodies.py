"""The types that the bodies of API requests are made of."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Id = Annotated[int, Field(ge=0, lt=2**31)]
Name = Annotated[str, Field(max_length=250, pattern=r"^[^\x00]*$")]
Names = Annotated[list[Name], Field(max_length=5000)]


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)
