"""The method's three conditions for one version of a text, with the evidence in words."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import TypedDict

from annotation.common.phrasing import counted, listed
from annotation.consensus.models import Draft, RoundText
from annotation.consensus.reading.first_condition import earlier_writers, has_two_independent, is_by_machine
from annotation.consensus.reading.past import PastText
from annotation.consensus.reading.viewers import Viewer
from annotation.projects.models import Kind

MOST_NAMES = 30


class Condition(TypedDict):
    condition: str
    is_met: bool
    evidence: str


def _earlier_work(viewer: Viewer, draft: Draft) -> str:
    if draft.origin and is_by_machine(draft):
        kind = "machine output" if draft.origin.kind == Kind.MACHINE else "post-edited machine output"
        return f"existed before the round, and turned out to be {kind}"
    writers = earlier_writers(draft)
    if not writers:
        return "existed before the round, with no author on record"
    names = [viewer.names[writer] for writer in sorted(writers & viewer.names.keys())]
    if not names:
        return "existed before the round, written outside the panel"
    if outsiders := len(writers) - len(names):
        names.append(f"{counted(outsiders, 'person', 'people')} outside the panel")
    return f"existed before the round, written by {listed(names, MOST_NAMES)}"


def _how_made(viewer: Viewer, draft: Draft, handed_in_by: Collection[int | None]) -> str:
    author = viewer.names.get(draft.author_id or 0)
    if draft.origin is None or draft.began_empty:
        return f"written under seal by {author}"
    if draft.author_id in handed_in_by:
        return f"{_earlier_work(viewer, draft)}; finished under seal by {author}"
    return _earlier_work(viewer, draft)


def _drafts_condition(viewer: Viewer, past: PastText, drafts: list[Draft]) -> Condition:
    handed_in_by = {entry.member_id for entry in past.entries if entry.action == "handed-in"}
    numbers_by_making = defaultdict(list)
    for number, draft in enumerate(drafts, 1):
        numbers_by_making[_how_made(viewer, draft, handed_in_by)].append(number)
    sentences = []
    for making, numbers in numbers_by_making.items():
        noun = "Draft" if len(numbers) == 1 else "Drafts"
        sentences.append(f"{noun} {listed(numbers, MOST_NAMES)}: {making}.")
    is_met = has_two_independent(drafts)
    if not drafts:
        sentences.append("The drafts are not all in.")
    elif not is_met:
        sentences.append("No two of them are the own work of different people.")
    return {
        "condition": "Two or more translations by different translators at the start",
        "is_met": is_met,
        "evidence": " ".join(sentences),
    }


def _discussion_condition(text: RoundText, past: PastText) -> Condition:
    agreed = len(past.wordings)
    undone = {entry.undone_step for entry in past.entries if entry.undone_step}
    actions = Counter(entry.action for entry in past.entries if entry.step not in undone)
    discussion = [
        counted(actions["proposed"], "proposal"),
        counted(actions["objected"], "objection"),
        counted(actions["commented"], "comment"),
    ]
    return {
        "condition": "Discussion among experts that ends in consensus",
        "is_met": agreed == text.length,
        "evidence": f"{agreed} of {counted(text.length, 'segment')} adopted with the backing of every "
        f"creator at the time, after {listed(discussion)}.",
    }


def _editing_condition(viewer: Viewer, past: PastText) -> Condition:
    version = f"Version {past.version}, in pass {past.pass_number},"
    if not past.version:
        evidence = "Editing has not begun."
    elif past.signers:
        names = [viewer.names[member_id] for member_id in past.signers]
        evidence = f"{version} is signed by {listed(names, MOST_NAMES)}."
    else:
        evidence = f"{version} has no signature."
    return {
        "condition": "Editing until no creator has anything better",
        "is_met": past.has_converged,
        "evidence": evidence,
    }


def conditions_of(viewer: Viewer, text: RoundText, past: PastText, drafts: list[Draft]) -> list[Condition]:
    return [
        _drafts_condition(viewer, past, drafts),
        _discussion_condition(text, past),
        _editing_condition(viewer, past),
    ]
