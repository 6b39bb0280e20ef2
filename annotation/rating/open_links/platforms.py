"""What Prolific, MTurk and the like add to a link's address."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

# Prolific's, MTurk's, and one for a class or any other platform.
ID_PARAMETERS = ("PROLIFIC_PID", "workerId", "participant_id")
# They name the submission that is to be approved and paid.
SUBMISSION_PARAMETERS = ("STUDY_ID", "SESSION_ID", "hitId", "assignmentId")
ID_CHARACTERS = 100
# It leaves out a placeholder that no one has filled in, such as {{%PROLIFIC_PID%}}.
ID_PATTERN = re.compile(rf"\w[\w.@+/-]{{0,{ID_CHARACTERS - 1}}}")

# Prolific replaces these placeholders for each participant.
PROLIFIC_QUERY = "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"

# The assignmentId of a worker who is looking at a task, and has not accepted it.
MTURK_PREVIEW = "ASSIGNMENT_ID_NOT_AVAILABLE"
MTURK_SITES = ("https://www.mturk.com", "https://workersandbox.mturk.com")
MTURK_FRAMERS = ("https://*.mturk.com",)


@dataclass(frozen=True)
class Arrival:
    participant_id: str = ""
    # By the names in SUBMISSION_PARAMETERS.
    submission: Mapping[str, str] = field(default_factory=dict)
    is_preview: bool = False
    # Where a worker hands in their code. It is empty unless MTurk is showing the address in a frame.
    mturk_form_address: str = ""


def _well_formed(query: Mapping[str, str], names: tuple[str, ...]) -> dict[str, str]:
    values = {name: query.get(name, "").strip() for name in names}
    return {name: value for name, value in values.items() if ID_PATTERN.fullmatch(value)}


def read_arrival(query: Mapping[str, str]) -> Arrival:
    ids = _well_formed(query, ID_PARAMETERS)
    # Anyone can write an address, so a code is sent to none but MTurk's own sites.
    site = query.get("turkSubmitTo", "").rstrip("/")
    return Arrival(
        participant_id=next(iter(ids.values()), ""),
        submission=_well_formed(query, SUBMISSION_PARAMETERS),
        is_preview=query.get("assignmentId") == MTURK_PREVIEW,
        mturk_form_address=f"{site}/mturk/externalSubmit" if site in MTURK_SITES else "",
    )
