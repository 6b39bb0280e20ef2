"""Reading people's rankings or scores, and matching them with the systems' files."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from annotation.common.errors import Refused
from annotation.common.phrasing import quoted
from annotation.exchange.formats.bundle import NamedJudgement, at, in_file
from annotation.exchange.formats.choices import TargetProject
from annotation.exchange.formats.files import File
from annotation.exchange.formats.recognising import FileReader
from ortolan.file_commands.terrorcat.system_outputs import SystemOutputs
from scoring.errors.training_sets import TrainingSet, source_keys
from scoring.stats.rankings import HumanPreferences, from_rankings, preferences


class JudgedOutputs(NamedTuple):
    # Only the lines that were judged.
    outputs: SystemOutputs
    human: HumanPreferences

    def training_set(self) -> TrainingSet:
        options = self.outputs.options
        return TrainingSet.of(
            name=Path(options.judgements).stem,
            languages=(options.source_lang, options.target_lang),
            features=self.outputs.features,
            sources=source_keys(self.outputs.sources),
            better=self.human.cells[self.human.better],
            worse=self.human.cells[self.human.worse],
        )


def _system_index(system: str, file_names: list[str]) -> int:
    stems = [name.removesuffix(".txt") for name in file_names]
    ending_alike = [index for index, stem in enumerate(stems) if stem.endswith(system)]
    # onlineB must not be taken for my-onlineB where there is one that ends in .onlineB.
    exact = [index for index in ending_alike if f".{Path(stems[index]).name}".endswith(f".{system}")]
    candidates = exact or ending_alike
    if len(candidates) != 1:
        raise Refused(
            f"{'Several files' if candidates else 'No file'} of -i could be the system {quoted(system)}."
        )
    return candidates[0]


def _match_systems(judgements: list[NamedJudgement], outputs: SystemOutputs) -> dict[str, int]:
    """The index of each judged system's file. Judgements that do not fit the files are refused."""
    if not judgements or any(judgement.document for judgement in judgements):
        raise Refused("Give WMT rankings, or a table of segment, system and score that counts lines from 1.")
    line_count = len(outputs.files[outputs.options.source])
    systems: dict[str, int] = {}
    for judgement in judgements:
        with at(judgement.place):
            if not 1 <= judgement.segment <= line_count:
                raise Refused(f"There is no line {judgement.segment}: the files have {line_count:,}.")
            if judgement.translation not in systems:
                systems[judgement.translation] = _system_index(judgement.translation, outputs.system_names)
    return systems


def _preferences(
    judgements: list[NamedJudgement], systems: dict[str, int], outputs: SystemOutputs
) -> HumanPreferences:
    first_cells = {line + 1: row * len(outputs.systems) for row, line in enumerate(outputs.lines)}
    judgements = [judgement for judgement in judgements if judgement.segment in first_cells]
    cells = np.array(
        [first_cells[judgement.segment] + systems[judgement.translation] for judgement in judgements]
    )
    scores = np.array([judgement.score for judgement in judgements], float)
    if judgements[0].ranking is not None:
        return from_rankings(np.array([judgement.ranking for judgement in judgements]), cells, scores)
    judged_cells, places = np.unique(cells, return_inverse=True)
    means = (np.bincount(places, scores) / np.bincount(places)).round(10)
    return HumanPreferences(judged_cells, means, *preferences(means, outputs.segments[judged_cells]))


def read_judged(options: Namespace, documents_file: str | None = None) -> JudgedOutputs:
    outputs = SystemOutputs.read(options, documents_file)
    path = Path(options.judgements)
    reader = FileReader(project=TargetProject(options.source_lang, options.target_lang))
    judgements = [
        judgement for _, bundle in reader.read([File.at(path)]) for judgement in bundle.named_judgements
    ]
    with in_file(path.name):
        systems = _match_systems(judgements, outputs)
        judged_lines = {judgement.segment - 1 for judgement in judgements} & set(outputs.lines)
        if not judged_lines:
            raise Refused("None of its lines has a reference.")
    outputs = replace(outputs, lines=sorted(judged_lines))
    return JudgedOutputs(outputs, _preferences(judgements, systems, outputs))
