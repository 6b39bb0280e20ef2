"""The two JSON layouts in which the ORT study published its data."""

import json
import re
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from annotation.exchange.formats.bundle import (
    Bundle,
    FileDocument,
    FileJudgement,
    FilePostEdit,
    FileRating,
    FileSegment,
    RatedColumn,
    at,
)
from annotation.projects import limits
from annotation.projects.errors import BadInput, Refused
from annotation.projects.text import clean_name, clean_text
from annotation.projects.wording import counted, quoted

LANGUAGES = ("en", "cs")
NAMES = {"1": "P1", "2": "P2", "3": "P3", "4": "N1"}
KINDS = {"P1": "post-edited"}
JUDGEMENTS = "WMT20"
POST_EDIT_KEY = re.compile(r"(.+)_pe_(professional|student|layman)_(.+)")


def _reporting(clean: Any) -> AfterValidator:
    def validate(text: str) -> str:
        try:
            return str(clean(text))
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
Scores = dict[Name, Number | None]


class _Entry(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class _RatedText(_Entry):
    orig: Annotated[Text, Field(min_length=1)]
    done: Text | None
    rating: Scores


class _RatedLine(_Entry):
    source: Annotated[Text, Field(min_length=1)]
    comment: Text | None = None
    translations: dict[Name, _RatedText]


class _RatedDocument(_Entry):
    uid: Name
    expertise: Literal["professional", "student", "layman"] | None = None
    doc: Name
    time: Annotated[Number, Field(ge=0)] | None = None
    rating: Annotated[dict[Name, Scores], Field(min_length=1, max_length=6)]
    lines: Annotated[list[_RatedLine], Field(min_length=1)]


class _Output(_Entry):
    tgt: Text
    # The integer 0 means "not judged" and 0.0 is a score, so the two types are kept apart.
    score: Annotated[int, Field(strict=True)] | Number | None


class _JudgedSegment(_Entry):
    src: Annotated[Text, Field(min_length=1)]
    systems: dict[Name, _Output]
    ref: dict[Name, Text]


Entry = TypeVar("Entry", bound=_Entry)


def looks_like_json(text: str) -> bool:
    return re.match(r'\s*(\[\s*[\[{\]]|\{\s*["}])', text) is not None


def _parse(text: str) -> Any:
    too_deep = Refused(f"The JSON is nested deeper than the limit of {limits.NESTING_DEPTH} levels.")
    try:
        parsed = json.loads(text)
    except json.JSONDecodeError as error:
        raise BadInput(
            f"line {error.lineno}, column {error.colno}", f"This is not valid JSON: {error.msg}."
        ) from None
    except ValueError:
        raise Refused("The JSON holds a number with thousands of digits.") from None
    except RecursionError:
        raise too_deep from None
    level = [parsed]
    for _ in range(limits.NESTING_DEPTH):
        children = (
            each.values() if isinstance(each, dict) else each
            for each in level
            if isinstance(each, dict | list)
        )
        level = [child for group in children for child in group if isinstance(child, dict | list)]
    if level:
        raise too_deep
    return parsed


def _validated(entries: list[Any], model: type[Entry]) -> list[tuple[str, Entry]]:
    validated = []
    for number, entry in enumerate(entries, 1):
        try:
            validated.append((f"entry {number}", model.model_validate(entry)))
        except ValidationError as error:
            fault = error.errors()[-1]
            steps = [str(step + 1) if isinstance(step, int) else step for step in fault["loc"]]
            path = " > ".join(step for step in steps if not step.startswith("function-"))
            cause = "An object is expected" if fault["type"] == "model_type" else fault["msg"]
            place = f"entry {number}, {path}" if path else f"entry {number}"
            raise BadInput(place, cause.removeprefix("Value error, ").rstrip(".") + ".") from None
    return validated


def _present(scores: dict[str, float | None]) -> dict[str, float]:
    return {category: score for category, score in scores.items() if score is not None}


def _rated_column(entry: _RatedDocument, key: str) -> RatedColumn:
    texts = [line.translations[key] for line in entry.lines]
    edits = [None if text.done == text.orig else text.done or "" for text in texts]
    segment_scores = [_present(text.rating) for text in texts]
    return RatedColumn(NAMES.get(key, key), _present(entry.rating[key]), segment_scores, edits)


def _rated_segments(place: str, entry: _RatedDocument) -> list[FileSegment]:
    segments = []
    for number, line in enumerate(entry.lines, 1):
        if line.translations.keys() != entry.rating.keys():
            raise BadInput(
                f"{place}, line {number}", "Its translations are not those that the document rating has."
            )
        texts = {NAMES.get(key, key): text.orig for key, text in line.translations.items()}
        segments.append(FileSegment(f"{place}, line {number}", line.source, texts))
    return segments


def _merge(document: FileDocument, segments: list[FileSegment]) -> None:
    """Every rater of a document must have seen the same passage and the same texts."""
    if [each.source for each in segments] != [each.source for each in document.segments]:
        raise Refused(f"Its passage of {document.name} is not the one at {document.segments[0].place}.")
    for known, segment in zip(document.segments, segments, strict=True):
        for name, text in segment.texts.items():
            if known.texts.setdefault(name, text) != text:
                raise BadInput(segment.place, f"The text of {name} is not the one at {known.place}.")


def _read_ratings(entries: list[tuple[str, _RatedDocument]]) -> Bundle:
    documents: dict[str, FileDocument] = {}
    ratings: dict[tuple[str, str], FileRating] = {}
    missing = 0
    for place, entry in entries:
        segments = _rated_segments(place, entry)
        document = documents.setdefault(entry.doc, FileDocument(entry.doc, segments))
        with at(place):
            _merge(document, segments)
        if earlier := ratings.get((entry.uid, entry.doc)):
            raise BadInput(place, f"{quoted(entry.uid)} has rated {entry.doc} already, in {earlier.place}.")
        # The keys stand in the order in which the rater saw the columns.
        columns = [_rated_column(entry, key) for key in entry.rating]
        comments = [line.comment or "" for line in entry.lines]
        ratings[entry.uid, entry.doc] = FileRating(
            place, entry.uid, entry.expertise or "", document, entry.time, columns, comments
        )
        rows = [
            *entry.rating.values(),
            *(text.rating for line in entry.lines for text in line.translations.values()),
        ]
        missing += sum(score is None for row in rows for score in row.values())
    keys = sorted({key for _, entry in entries for key in entry.rating})
    translations: dict[str, str | None] = {
        NAMES.get(key, key): KINDS.get(NAMES.get(key, key)) for key in keys
    }
    remarks = (
        [f"{counted(missing, 'score was', 'scores were')} left blank and stay missing."] if missing else []
    )
    return Bundle(
        "the ORT study's ratings",
        [*documents.values()],
        translations,
        LANGUAGES,
        [*ratings.values()],
        remarks=remarks,
    )


def _reference_name(key: str) -> str:
    return NAMES.get(key.removeprefix("R"), key)


def _check_zeros(bundle: Bundle, cells: int) -> None:
    """A program that saves the file again may turn the mark for "not judged" into a score."""
    judged = bundle.judgements[JUDGEMENTS]
    zeros = [each for each in judged if each.score == 0]
    if len(judged) == cells and len(zeros) >= max(3, cells / 20):
        raise BadInput(
            zeros[0].segment.place,
            f"{len(zeros):,} scores are written 0.0 or “0”, "
            "and none as the integer 0 that means “not judged”. "
            "Write unjudged cells as 0 or null.",
        )
    if zeros:
        bundle.remarks.append(f"{counted(len(zeros), 'score')} of 0.0 counted as judged.")


def _read_judgements(entries: list[tuple[str, _JudgedSegment]]) -> Bundle:
    references = sorted(
        {key for _, entry in entries for key in entry.ref if not POST_EDIT_KEY.fullmatch(key)}
    )
    systems = sorted({name for _, entry in entries for name in entry.systems})
    document = FileDocument(None)
    bundle = Bundle("the ORT study's WMT judgements", [document], {}, LANGUAGES, judgements={JUDGEMENTS: []})
    bundle.translations = {_reference_name(key): KINDS.get(_reference_name(key)) for key in references}
    # WMT had its own reference judged among the systems.
    names = {name: name for name in systems}
    for name in systems:
        outputs = [(entry.systems[name].tgt, entry.ref) for _, entry in entries if name in entry.systems]
        if twin := next(
            (key for key in references if all(ref.get(key) == text for text, ref in outputs)), None
        ):
            names[name] = _reference_name(twin)
            bundle.remarks.append(f"The system {quoted(name)} is {names[name]} itself.")
        elif name in bundle.translations:
            raise Refused(f"A system and a reference are both called {quoted(name)}.")
        else:
            bundle.translations[name] = "human" if name == "ref" else "machine"
    cells = 0
    for place, entry in entries:
        segment = FileSegment(place, entry.src)
        document.segments.append(segment)
        for key, text in entry.ref.items():
            if text and not POST_EDIT_KEY.fullmatch(key):
                segment.texts[_reference_name(key)] = text
        for key, text in entry.ref.items():
            if (edit := POST_EDIT_KEY.fullmatch(key)) and text:
                if _reference_name(edit[1]) not in segment.texts:
                    raise BadInput(
                        place, f"It has the post-edit {quoted(key)} but not the reference {edit[1]}."
                    )
                bundle.post_edits.append(
                    FilePostEdit(segment, _reference_name(edit[1]), edit[3], edit[2], text)
                )
        for name, output in entry.systems.items():
            cells += 1
            if output.tgt:
                segment.texts[names[name]] = output.tgt
            if output.score is not None and (isinstance(output.score, float) or output.score != 0):
                bundle.judgements[JUDGEMENTS].append(FileJudgement(segment, names[name], float(output.score)))
    _check_zeros(bundle, cells)
    if unjudged := cells - len(bundle.judgements[JUDGEMENTS]):
        bundle.remarks.append(f"{unjudged:,} of {cells:,} cells were not judged and stay missing.")
    return bundle


def read_ort_json(text: str) -> Bundle:
    entries = _parse(text)
    first = entries[0] if isinstance(entries, list) and entries and isinstance(entries[0], dict) else {}
    if first.keys() & {"uid", "lines"}:
        return _read_ratings(_validated(entries, _RatedDocument))
    if first.keys() & {"systems", "ref"}:
        return _read_judgements(_validated(entries, _JudgedSegment))
    raise Refused("This JSON is laid out like neither ort_human.json nor ort_wmt.json.")
