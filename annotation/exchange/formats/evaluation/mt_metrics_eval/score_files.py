"""The `.seg.score` and `.seg.rating` files of mt-metrics-eval: for each system, a line for each segment."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from annotation.common.cleaning import clean_name
from annotation.common.errors import Refused
from annotation.common.phrasing import counted
from annotation.exchange.formats.bundle import Bundle, FileJudgementSet, FileSpan, NamedJudgement, at, in_file
from annotation.exchange.formats.choices import TargetProject
from annotation.exchange.formats.decoding import split_lines
from annotation.exchange.formats.evaluation.json_entries import Entry, Number, Text, validated
from annotation.exchange.formats.evaluation.marked_spans import NO_SEVERITY, Offset
from annotation.exchange.formats.known_measures import names_mqm
from annotation.exchange.formats.left_out import LeftOut
from annotation.exchange.formats.stated_languages import pair_in, project_pairs
from annotation.exchange.formats.tabular.error_table import error_penalty
from annotation.exchange.formats.tabular.jsonl import parse_json
from annotation.exchange.formats.tabular.numbers import read_score

SCORES = ".seg.score"
RATINGS = ".seg.rating"
LANGUAGE_PAIR = r"([a-z]{2,3}(?:_\w+)?)-([a-z]{2,3}(?:_\w+)?)"
HUMAN_FILE = re.compile(rf"{LANGUAGE_PAIR}\.(.+)")
# As in mqm.rater3 and mqm.merged.
RATER_ENDING = re.compile(r"\.(?:(rater\d+)|merged)$")


class _Error(Entry):
    start: Offset | None = None
    end: Offset | None = None
    category: Text | None = None
    severity: Text | None = None
    score: Number | None = None
    is_source_error: bool = False

    def as_span(self) -> FileSpan:
        severity = (self.severity or NO_SEVERITY).lower()
        span = FileSpan(severity, is_in_source=self.is_source_error, category=self.category or "")
        if self.start is None or self.end is None or not 0 <= self.start < self.end:
            return span
        return span._replace(start=self.start, end=self.end)

    @property
    def penalty(self) -> float:
        if self.score is not None:
            return abs(self.score)
        return error_penalty((self.severity or "").lower(), self.category or "")


class _Rating(Entry):
    errors: list[_Error]

    @property
    def marked(self) -> list[_Error]:
        return [error for error in self.errors if (error.severity or "").lower() != "no-error"]


class ScoreFile(NamedTuple):
    name: str
    # Without the language pair and the ending, as in "mqm.rater3" or "BLEU-refA".
    stem: str
    text: str
    is_metric: bool
    # Only our own exports state it. Their penalties are negated, as the toolkit's are.
    is_penalty: bool | None = None


@dataclass(slots=True)
class _JudgedText:
    """What the files of one set say of one text. They go by rater, and "" stands for all raters."""

    place: str
    scores: dict[str, float] = field(default_factory=dict)
    ratings: dict[str, _Rating] = field(default_factory=dict)


def _metric(stem: str, references: Sequence[str]) -> FileJudgementSet:
    name, _, used = stem.rpartition("-")
    if not name:
        raise Refused("A metric's file is called NAME-REF.seg.score, and this one names no reference.")
    if used == "src":
        return FileJudgementSet(clean_name(name), ())
    if used == "all" and not references:
        raise Refused("Its name does not say which references “all” are. Name them, as in NAME-refA.refB.")
    return FileJudgementSet(clean_name(name), tuple(references if used == "all" else used.split(".")))


def is_named_as_penalty(judgement_set: FileJudgementSet) -> bool:
    return judgement_set.references is None and names_mqm(judgement_set.name)


class _SetReader:
    """Puts the files of one set together: the raters' mean, each rater's scores, and their errors."""

    def __init__(self, judgement_set: FileJudgementSet, left_out: LeftOut) -> None:
        self.judgement_set = judgement_set
        self.left_out = left_out
        # By system and line, from 1.
        self.texts: dict[tuple[str, int], _JudgedText] = {}
        self.line_counts: dict[str, int] = {}
        self.is_penalty: bool | None = None

    def take(self, file: ScoreFile, rater: str) -> None:
        line_counts: dict[str, int] = defaultdict(int)
        if file.is_penalty is not None:
            self.is_penalty = file.is_penalty
        has_ratings = file.name.endswith(RATINGS)
        for number, line in enumerate(split_lines(file.text), 1):
            if not line.strip():
                continue
            place = f"line {number}"
            with at(place):
                cells = line.strip().split("\t") if has_ratings else line.rsplit(None, 1)
                if len(cells) < 2:
                    raise Refused(f"A line must have a system and a {'rating' if has_ratings else 'score'}.")
                system = clean_name(cells[0])
                line_counts[system] += 1
                text = self.texts.setdefault((system, line_counts[system]), _JudgedText(place))
                if has_ratings and cells[1] != "None":
                    own_rater = clean_name(cells[2]) if len(cells) > 2 else rater
                    # The toolkit writes a file's name where it knows no rater.
                    own_rater = rater if own_rater == file.stem else own_rater
                    rating = validated(place, parse_json(cells[1], number), _Rating)
                    text.ratings.setdefault(own_rater, rating)
                elif not has_ratings and (score := read_score(cells[1])) is not None:
                    text.scores[rater] = score
        for system, count in line_counts.items():
            if self.line_counts.setdefault(system, count) != count:
                raise Refused(
                    f"{system} has {counted(count, 'line')} here, "
                    f"and {self.line_counts[system]:,} in another file of {self.judgement_set.name}."
                )

    def _penalty_sign(self) -> int:
        """What turns a score into minus a penalty, or 0 if the scores are no penalties."""
        if self.is_penalty is not None:
            return int(self.is_penalty)
        if self.judgement_set.references is not None:
            return 0
        scores = [score for text in self.texts.values() for score in text.scores.values()]
        if scores and not is_named_as_penalty(self.judgement_set):
            return 0
        if all(score <= 0 for score in scores):
            return 1
        # The toolkit's own are negated already. Those of both signs are standardised.
        return -1 if min(scores) >= 0 else 0

    def _raters(self, text: _JudgedText) -> list[str]:
        named = [rater for rater in {**text.scores, **text.ratings} if rater]
        if named:
            return named
        return [""] if text.scores or text.ratings else []

    def judgements(self) -> Iterator[NamedJudgement]:
        sign = self._penalty_sign()
        judgement_set = self.judgement_set._replace(is_penalty=bool(sign))
        for (system, line), text in self.texts.items():
            raters = self._raters(text)
            for rater in raters:
                # What is said of all raters is this one's own only if there is no other.
                shared = "" if len(raters) == 1 else rater
                score = text.scores.get(rater, text.scores.get(shared))
                rating = text.ratings.get(rater, text.ratings.get(shared))
                errors = rating.marked if rating else []
                if score is not None:
                    score *= sign or 1
                elif sign:
                    score = -round(sum(error.penalty for error in errors), 10)
                elif "" in text.scores:
                    score = text.scores[""]
                else:
                    self.left_out.add("rating", f"of {judgement_set.name} without a score")
                    continue
                yield NamedJudgement(
                    text.place,
                    judgement_set,
                    document=None,
                    segment=line,
                    translation=system,
                    score=score,
                    of_lines=self.line_counts[system],
                    rater=rater,
                    spans=tuple(error.as_span() for error in errors),
                )


def read_judgements(
    files: Sequence[ScoreFile], references: Sequence[str], left_out: LeftOut
) -> Iterator[NamedJudgement]:
    readers: dict[FileJudgementSet, _SetReader] = {}
    for file in files:
        with in_file(file.name):
            rater = ""
            if file.is_metric:
                judgement_set = _metric(file.stem, references)
            elif ending := RATER_ENDING.search(file.stem):
                judgement_set = FileJudgementSet(clean_name(file.stem[: ending.start()]))
                rater = ending[1] or ""
            else:
                judgement_set = FileJudgementSet(clean_name(file.stem))
            readers.setdefault(judgement_set, _SetReader(judgement_set, left_out)).take(file, rater)
    for reader in readers.values():
        yield from reader.judgements()


def loose_score_file(name: str, text: str, project: TargetProject) -> ScoreFile:
    """One that came without the layout's folders, so that only its name says what it is."""
    stem = name.rpartition("/")[2].removesuffix(SCORES).removesuffix(RATINGS)
    if human := HUMAN_FILE.fullmatch(stem):
        project_pairs([pair_in(human[1], human[2])], project)
        return ScoreFile(name, human[3], text, is_metric=False)
    return ScoreFile(name, stem, text, is_metric=name.endswith(SCORES))


def read_score_files(files: Sequence[ScoreFile]) -> Bundle:
    """For texts that the project has."""
    left_out = LeftOut()
    judgements = list(read_judgements(files, [], left_out))
    return Bundle(
        "segment scores of mt-metrics-eval", [], {}, named_judgements=judgements, remarks=left_out.remarks()
    )
