"""The types that the bodies of API requests are made of."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

Id = Annotated[int, Field(ge=0, lt=2**31)]
Name = Annotated[str, Field(max_length=250, pattern=r"^[^\x00]*$")]
Names = Annotated[list[Name], Field(max_length=5000)]
Ids = Annotated[list[Id], Field(min_length=1, max_length=30_000)]
Rate = Annotated[float, Field(ge=0, lt=10**7)]
DryRun = Annotated[bool, Field(description="Only says what would happen.")]
Confirmation = Annotated[str | None, Field(max_length=100, description="As the dry run gave it.")]


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)

    def given(self, *names: str) -> dict[str, Any]:
        """Those of these fields that the request has, even as null."""
        return {name: getattr(self, name) for name in names if name in self.model_fields_set}


class NoOptions(Body):
    pass


class MayBeDryRun(Body):
    dry_run: DryRun = False
