"""The two JSON layouts in which the ORT study published its data."""

import json
import re
from collections.abc import Iterable
from typing import IO, Annotated, Any, Literal

from pydantic import Field

from annotation.common.errors import BadInput, Refused
from annotation.common.joins import as_one, runs_in
from annotation.common.phrasing import counted, quoted
from annotation.exchange.formats.bundle import (
    Bundle,
    FileDocument,
    FileJudgement,
    FileJudgementSet,
    FilePostEdit,
    FileRating,
    FileSegment,
    RatedColumn,
    RatedWording,
    at,
)
from annotation.exchange.formats.bundle_builder import BundleBuilder
from annotation.exchange.formats.evaluation.json_entries import (
    Entry,
    EntryModel,
    Name,
    Number,
    Text,
    validated,
)
from annotation.exchange.formats.runs import are_parts_of, checked_sources, whole_source
from annotation.exchange.formats.stated_languages import language_in

LANGUAGES = ("en", "cs")
NAMES = {"1": "P1", "2": "P2", "3": "P3", "4": "N1"}
KINDS = {"P1": "post-edited"}
JUDGEMENTS = FileJudgementSet("WMT20")
POST_EDIT_KEY = re.compile(r"(.+)_pe_(professional|student|layman)_(.+)")


Scores = dict[Name, Number | None]


class _RatedText(Entry):
    # Empty where the translation lacks the segment.
    orig: Text
    done: Text | None
    rating: Scores
    # Ours alone: what `orig` was corrected to since, and the source that was seen if that was corrected.
    corrected: Text | None = None
    seen_source: Text | None = None
    # Ours alone, where the line is several segments: the present text of each.
    parts: list[Text] | None = None

    @property
    def present(self) -> str:
        return self.orig if self.corrected is None else self.corrected

    @property
    def is_gap(self) -> bool:
        """A blank text that has scores is an empty output."""
        return not self.orig and all(score is None for score in self.rating.values())


class _RatedLine(Entry):
    source: Annotated[Text, Field(min_length=1)]
    comment: Text | None = None
    translations: dict[Name, _RatedText]
    # Ours alone, where the line is several segments that were rated as one.
    source_parts: list[Text] | None = None


class _RatedDocument(Entry):
    uid: Name
    expertise: Literal["professional", "student", "layman"] | None = None
    doc: Name
    # Ours alone: the study's file is English to Czech, and has one passage of each document.
    languages: tuple[Name, Name] = LANGUAGES
    first_segment: Annotated[int, Field(ge=1, lt=2**31)] | None = None
    time: Annotated[Number, Field(ge=0)] | None = None
    rating: Annotated[dict[Name, Scores], Field(min_length=1, max_length=6)]
    lines: Annotated[list[_RatedLine], Field(min_length=1)]


class _Output(Entry):
    tgt: Text
    # The integer 0 means "not judged" and 0.0 is a score, so the two types are kept apart.
    score: Annotated[int, Field(strict=True)] | Number | None


class _JudgedSegment(Entry):
    src: Annotated[Text, Field(min_length=1)]
    systems: dict[Name, _Output]
    ref: dict[Name, Text]


def _validated(entries: list[Any], model: type[EntryModel]) -> list[tuple[str, EntryModel]]:
    by_place = {f"entry {number}": entry for number, entry in enumerate(entries, 1)}
    return [(place, validated(place, entry, model)) for place, entry in by_place.items()]


def _present(scores: dict[str, float | None]) -> dict[str, float]:
    return {category: score for category, score in scores.items() if score is not None}


def _parted(line: _RatedLine) -> list[_RatedLine]:
    """A line for each of its segments. Each repeats what the rater said, and has its own text in `parts`."""
    if line.source_parts is None:
        return [line]
    sources = checked_sources(line.source_parts, line.source)
    lines = [_RatedLine(source=source, translations={}) for source in sources]
    lines[0].comment = line.comment
    for key, text in line.translations.items():
        parts = text.parts or [""] * len(sources)
        if len(parts) != len(sources) or not are_parts_of(parts, text.present):
            raise Refused(f"The parts of {quoted(key)} are not those of its text.")
        for own, part in zip(lines, parts, strict=True):
            own.translations[key] = text.model_copy(update={"parts": [part]})
    return lines


def _part_runs(place: str, entry: _RatedDocument) -> list[int]:
    """Gives the entry a line for each segment, and returns the indexes of the joined ones."""
    lines: list[_RatedLine] = []
    joined: list[int] = []
    for number, line in enumerate(entry.lines, 1):
        with at(f"{place}, line {number}"):
            parted = _parted(line)
        joined += range(len(lines) + 1, len(lines) + len(parted))
        lines += parted
    entry.lines = lines
    return joined


def _rated_column(entry: _RatedDocument, key: str) -> RatedColumn:
    texts = [line.translations[key] for line in entry.lines]
    edits = [None if text.done == text.orig else text.done or "" for text in texts]
    segment_scores = [_present(text.rating) for text in texts]
    gaps = [index for index, text in enumerate(texts) if text.is_gap]
    wordings = {
        index: RatedWording(text.seen_source, None if text.corrected is None else text.orig)
        for index, text in enumerate(texts)
        if text.seen_source is not None or text.corrected is not None
    }
    return RatedColumn(
        NAMES.get(key, key), _present(entry.rating[key]), segment_scores, edits, gaps, wordings
    )


def _rated_segments(place: str, entry: _RatedDocument) -> list[FileSegment]:
    segments = []
    for number, line in enumerate(entry.lines, 1):
        if line.translations.keys() != entry.rating.keys():
            raise BadInput(
                f"{place}, line {number}", "Its translations are not those that the document rating has."
            )
        texts = {
            NAMES.get(key, key): text.parts[0] if text.parts else text.present
            for key, text in line.translations.items()
            if not text.is_gap
        }
        segments.append(FileSegment(f"{place}, line {number}", line.source, texts))
    return segments


def _merge(builder: BundleBuilder, entry: _RatedDocument, segments: list[FileSegment]) -> FileDocument:
    """Raters of the same segment must have seen the same texts. Returns the rater's passage."""
    passage = FileDocument(entry.doc)
    for position, segment in enumerate(segments, entry.first_segment or 1):
        known = builder.segment(segment.place, entry.doc, position, segment.source)
        known.position = entry.first_segment and position
        for name, text in segment.texts.items():
            builder.add_text(segment.place, known, name, text)
            known.texts.setdefault(name, text)
        passage.segments.append(known)
    return passage


def _read_ratings(entries: list[tuple[str, _RatedDocument]]) -> Bundle:
    builder = BundleBuilder("the ORT study's ratings")
    rated: dict[tuple[str, str, str], str] = {}
    missing = 0
    for place, entry in entries:
        joined = _part_runs(place, entry)
        document = _merge(builder, entry, _rated_segments(place, entry))
        for key in entry.rating:
            earlier = rated.setdefault((entry.uid, entry.doc, key), place)
            if earlier != place:
                raise BadInput(place, f"{quoted(entry.uid)} has rated {entry.doc} already, in {earlier}.")
        # The keys stand in the order in which the rater saw the columns.
        columns = [_rated_column(entry, key) for key in entry.rating]
        comments = [line.comment or "" for line in entry.lines]
        builder.bundle.ratings.append(
            FileRating(
                place,
                entry.uid,
                entry.expertise or "",
                document,
                entry.time,
                columns,
                comments,
                joined=joined,
            )
        )
        rows = [
            *entry.rating.values(),
            *(text.rating for line in entry.lines for text in line.translations.values()),
        ]
        missing += sum(score is None for row in rows for score in row.values())
    keys = sorted({key for _, entry in entries for key in entry.rating})
    bundle = builder.finish()
    _, first_entry = entries[0]
    source, target = first_entry.languages
    bundle.languages = language_in(source), language_in(target)
    # Only the study's own P1 is known to be post-edited. Our exports say their languages.
    kinds = {} if "languages" in first_entry.model_fields_set else KINDS
    bundle.translations = {NAMES.get(key, key): kinds.get(NAMES.get(key, "")) for key in keys}
    for document in bundle.documents:
        document.segments.sort(key=lambda segment: segment.position or 0)
    if missing:
        bundle.remarks.append(f"{counted(missing, 'score was', 'scores were')} left blank and stay missing.")
    return bundle


def _reference_name(key: str) -> str:
    return NAMES.get(key.removeprefix("R"), key)


def _check_zeros(bundle: Bundle, cells: int) -> None:
    """A program that saves the file again may turn the mark for "not judged" into a score."""
    judged = bundle.judgements[JUDGEMENTS]
    zeros = [judgement for judgement in judged if judgement.score == 0]
    if len(judged) == cells and len(zeros) >= max(3, cells / 20):
        raise BadInput(
            zeros[0].segment.place,
            f"{len(zeros):,} scores are written 0.0 or “0”, "
            "and none as the integer 0 that means “not judged”. "
            "Write unjudged cells as 0 or null.",
        )
    if zeros:
        bundle.remarks.append(f"{counted(len(zeros), 'score')} of 0.0 counted as judged.")


def _name_systems(bundle: Bundle, entries: list[_JudgedSegment], references: list[str]) -> dict[str, str]:
    """Adds the systems to the bundle, and returns the name of each there.

    WMT had its own reference judged among the systems.
    """
    names = {}
    for system in sorted({system for entry in entries for system in entry.systems}):
        judged = [entry for entry in entries if system in entry.systems]
        twins = (
            key
            for key in references
            if all(entry.ref.get(key) == entry.systems[system].tgt for entry in judged)
        )
        if twin := next(twins, None):
            names[system] = _reference_name(twin)
            bundle.remarks.append(f"The system {quoted(system)} is {names[system]} itself.")
        elif system in bundle.translations:
            raise Refused(f"A system and a reference are both called {quoted(system)}.")
        else:
            names[system] = system
            bundle.translations[system] = "human" if system == "ref" else "machine"
    return names


def _add_references(bundle: Bundle, segment: FileSegment, texts: dict[str, str]) -> None:
    """The file has post-edits among the references, under keys that name their editor."""
    for key, text in texts.items():
        if text and not POST_EDIT_KEY.fullmatch(key):
            segment.texts[_reference_name(key)] = text
    for key, text in texts.items():
        post_edit = POST_EDIT_KEY.fullmatch(key)
        if text and post_edit:
            reference, expertise, editor = post_edit.groups()
            if _reference_name(reference) not in segment.texts:
                raise BadInput(
                    segment.place, f"It has the post-edit {quoted(key)} but not the reference {reference}."
                )
            bundle.post_edits.append(
                FilePostEdit(segment, _reference_name(reference), editor, expertise, text)
            )


def _read_judgements(entries: list[tuple[str, _JudgedSegment]]) -> Bundle:
    keys = {key for _, entry in entries for key in entry.ref}
    references = sorted(key for key in keys if not POST_EDIT_KEY.fullmatch(key))
    document = FileDocument(None)
    judgements: list[FileJudgement] = []
    bundle = Bundle(
        "the ORT study's WMT judgements", [document], {}, LANGUAGES, judgements={JUDGEMENTS: judgements}
    )
    bundle.translations = {name: KINDS.get(name) for name in map(_reference_name, references)}
    names = _name_systems(bundle, [entry for _, entry in entries], references)
    for place, entry in entries:
        segment = FileSegment(place, entry.src)
        document.segments.append(segment)
        _add_references(bundle, segment, entry.ref)
        for system, output in entry.systems.items():
            if output.tgt:
                segment.texts[names[system]] = output.tgt
            if output.score is not None and (isinstance(output.score, float) or output.score != 0):
                judgements.append(FileJudgement(segment, names[system], float(output.score)))
    cells = sum(len(entry.systems) for _, entry in entries)
    _check_zeros(bundle, cells)
    if unjudged := cells - len(judgements):
        bundle.remarks.append(f"{unjudged:,} of {cells:,} cells were not judged and stay missing.")
    return bundle


def read_ort_json(entries: list[Any]) -> Bundle | None:
    """None for any other list."""
    first = entries[0] if isinstance(entries[0], dict) else {}
    if first.keys() & {"uid", "lines"}:
        return _read_ratings(_validated(entries, _RatedDocument))
    if isinstance(first.get("ref"), dict) or ("ref" in first and "systems" in first):
        return _read_judgements(_validated(entries, _JudgedSegment))
    return None


def _entry(
    rating: FileRating, bundle: Bundle, categories: list[str], keys: dict[str, str]
) -> dict[str, object]:
    def scores(present: dict[str, float]) -> dict[str, float | None]:
        return {category: present.get(category) for category in categories}

    def text(column: RatedColumn, run: range) -> dict[str, object]:
        index = run.start
        segments = [] if index in column.gaps else rating.document.segments[run.start : run.stop]
        parts = [segment.texts[column.translation] for segment in segments]
        present = as_one(parts)
        seen = column.rated_wordings.get(index, RatedWording())
        original = present if seen.text is None else seen.text
        edited = column.post_edits[index]
        written: dict[str, object] = {
            "orig": original,
            "done": original if edited is None else edited,
            "rating": scores(column.segment_scores[index]),
        }
        if seen.text is not None:
            written["corrected"] = present
        if seen.source is not None:
            written["seen_source"] = seen.source
        if len(parts) > 1:
            written["parts"] = parts
        return written

    def line(run: range) -> dict[str, object]:
        segments = rating.document.segments[run.start : run.stop]
        written: dict[str, object] = {
            "source": whole_source(segments),
            "comment": rating.comments[run.start] or None,
            "translations": {keys[column.translation]: text(column, run) for column in rating.columns},
        }
        if len(run) > 1:
            written["source_parts"] = [segment.source for segment in segments]
        return written

    return {
        "uid": rating.rater,
        "expertise": rating.expertise or None,
        "doc": rating.document.name,
        "languages": bundle.languages,
        "first_segment": rating.document.segments[0].position,
        "time": rating.minutes,
        "rating": {keys[column.translation]: scores(column.scores) for column in rating.columns},
        "lines": list(map(line, runs_in(range(len(rating.document.segments)), rating.joined))),
    }


def write_ort_human(
    bundle: Bundle, ratings: Iterable[FileRating], categories: list[str], file: IO[bytes]
) -> None:
    """The study's four translations get their numbers back. Others go by name."""
    numbers = {name: key for key, name in NAMES.items()}
    # A name that is one of those numbers would come back as the study's.
    keys = {name: numbers.get(name, f"{name}." if name in NAMES else name) for name in bundle.translations}
    file.write(b"[")
    for index, rating in enumerate(ratings):
        entry = json.dumps(_entry(rating, bundle, categories, keys), ensure_ascii=False)
        separator = "," if index else ""
        file.write(f"{separator}\n{entry}".encode())
    file.write(b"\n]\n")
