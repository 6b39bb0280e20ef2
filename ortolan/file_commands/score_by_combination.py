"""`ortolan score -m combination`: a project's learned combination on plain files."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from annotation.common.errors import Refused
from annotation.common.phrasing import listed
from annotation.common.sameness import name_key
from ortolan.file_commands.printing import tell
from ortolan.file_commands.reading import read_json
from scoring import metrics
from scoring.arrays import Floats
from scoring.metrics.combination import Combination, Measures
from scoring.metrics.scorers import Failed, scorers


def read_combination(name: str | None) -> Combination:
    if not name:
        raise Refused("Give --combination FILE. A project offers the file under Results, More metrics.")
    try:
        return Combination.model_validate(read_json(name))
    except ValidationError:
        raise Refused(f"{name} is not a combination that a project has saved.") from None


def reference_order(model: Combination, files: Sequence[str]) -> list[int]:
    """For each of the model's references, the place of its file: by the files' names, or else as given."""
    if len(files) != len(model.references):
        raise Refused(f"The combination needs a file for each of its references: {listed(model.references)}.")
    stems = [name_key(Path(file).stem) for file in files]
    wanted = list(map(name_key, model.references))
    if sorted(stems) == sorted(wanted):
        return list(map(stems.index, wanted))
    if any(stem in wanted and stem != name for stem, name in zip(stems, wanted, strict=True)):
        raise Refused(
            f"Give the references in this order, or name each file after one: {listed(model.references)}."
        )
    tell(f"The references are taken to be {listed(model.references)}, in that order.")
    return list(range(len(files)))


def _scorer_table(
    name: str, signature: str, sources: list[str], hypotheses: list[str], references: list[list[str]]
) -> Floats:
    scorer = scorers().get(name)
    lack = scorer.lack() if scorer else "Name its class in ORTOLAN_METRICS."
    if scorer is None or lack:
        raise Refused(f"The combination uses {name}, which is not set up here. {lack}")
    if scorer.signature() != signature:
        raise Refused(f"The combination was learned with {signature}, but here it is {scorer.signature()}.")
    if scorer.needs_source and not any(sources):
        raise Refused(f"The combination uses {scorer.label}, which needs --source.")
    has_text = np.array([[bool(text.strip()) for text in lines] for lines in references]).T
    places = np.argwhere(has_text).tolist()
    table = np.full(has_text.shape, np.nan)
    try:
        table[has_text] = scorer.score(
            [sources[row] for row, _ in places],
            [hypotheses[row] for row, _ in places],
            [references[column][row] for row, column in places],
        )
    except Failed as failure:
        raise Refused(str(failure)) from None
    return table


def combined_scores(
    model: Combination, sources: list[str], hypotheses: list[str], references: list[list[str]]
) -> Floats:
    """Each hypothesis has a reference, and the references are in the model's order."""
    singles = {}
    together = {}
    for name, signature in model.metrics.items():
        if name in metrics.METRICS:
            metric = metrics.metric(name, model.target_language)
            sign = 1 if metric.higher_is_better else -1
            columns = [metric.sentence_scores(hypotheses, [lines]) for lines in references]
            singles[name] = sign * np.column_stack(columns)
            together[name] = sign * metric.sentence_scores(hypotheses, references)
        else:
            singles[name] = _scorer_table(name, signature, sources, hypotheses, references)
    lengths = np.array([len(text) for text in hypotheses], float)
    reference_lengths = np.array(
        [[len(text) if text.strip() else np.nan for text in lines] for lines in references]
    )
    return model.scores(Measures(singles, together, lengths, reference_lengths.T))
