"""Choosing the set that a file's judgements belong to, and adding to it those that it lacks."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePath

from annotation.common.bulk_writes import in_batches, insert_rows
from annotation.common.errors import BadInput, Refused
from annotation.common.limits import NAME_CHARACTERS
from annotation.common.phrasing import quoted
from annotation.common.sameness import name_key
from annotation.exchange.formats.bundle import FileJudgementSet, FileSpan, at
from annotation.exchange.importing.context import ImportContext
from annotation.exchange.importing.placement import BATCH
from annotation.projects.models import ErrorSpan, Judgement, JudgementSet, Side, Translation
from annotation.projects.texts.wordings import PRESENT, Seen

# A segment's id, and those of the translations that are judged.
Subject = tuple[int, ...]
# Where a judgement stores each part of `Seen`.
SEEN_FIELDS = ("seen_source", "seen_text", "is_outdated")


@dataclass(slots=True)
class Opinion:
    """What one rater said at once: a score of one text, or a ranking of several."""

    segment_id: int
    rater_id: int | None
    # By translation id.
    scores: dict[int, float]
    # As `Judgement.group`. A score from a file has None.
    group: int | None
    spans: tuple[FileSpan, ...] = ()
    # Where it stands in the file or, if it is stored, its rows.
    place: str = ""
    judgement_ids: tuple[int, ...] = ()
    # Each translation's id that was judged in an earlier wording, with that wording.
    seen: tuple[tuple[int, Seen], ...] = ()
    # Whether its text has been corrected, and the file does not say which wording it is of.
    is_wording_assumed: bool = False
    # As `Judgement.last_position`.
    last_position: int | None = None

    @property
    def subject(self) -> Subject:
        return (self.segment_id, *sorted(self.scores))

    def may_share_rater(self, other: "Opinion") -> bool:
        return self.rater_id == other.rater_id or None in (self.rater_id, other.rater_id)

    def seen_of(self, translation_id: int) -> Seen:
        return dict(self.seen).get(translation_id, PRESENT) if self.seen else PRESENT

    def has_same_wordings(self, other: "Opinion") -> bool:
        return set(self.seen) == set(other.seen) and self.last_position == other.last_position

    def repeats(self, other: "Opinion") -> bool:
        """Of one with the same subject. Either may be silent on the rater or the spans."""
        if self.last_position != other.last_position:
            return False
        if not self.is_wording_assumed and not self.has_same_wordings(other):
            return False
        if self.spans and other.spans and set(self.spans) != set(other.spans):
            return False
        # A spreadsheet keeps 15 digits.
        return self.may_share_rater(other) and all(
            math.isclose(score, other.scores[translation_id], rel_tol=1e-13)
            for translation_id, score in self.scores.items()
        )


def _stored_spans(judgement_set: JudgementSet) -> dict[int, list[FileSpan]]:
    spans = defaultdict(list)
    rows = ErrorSpan.objects.filter(judgement__judgement_set=judgement_set).values_list(
        "judgement", "severity", "start", "end", "side", "category", "note"
    )
    for judgement_id, severity, start, end, side, category, note in rows:
        spans[judgement_id].append(FileSpan(severity, start, end, side == Side.SOURCE, category, note))
    return spans


def _stored_opinions(judgement_set: JudgementSet) -> list[Opinion]:
    spans = _stored_spans(judgement_set)
    opinions: dict[object, Opinion] = {}
    rows = judgement_set.judgements.order_by("id").values_list(
        "pk", "translation", "segment", "group", "score", "rater", "last_position", *SEEN_FIELDS
    )
    for judgement_id, translation_id, segment_id, group, score, rater_id, last, *seen in rows.iterator():
        identity = (segment_id, group) if judgement_set.is_ranking else judgement_id
        opinion = opinions.setdefault(identity, Opinion(segment_id, rater_id, {}, group, last_position=last))
        opinion.scores[translation_id] = score
        opinion.spans += tuple(spans.get(judgement_id, ()))
        opinion.judgement_ids += (judgement_id,)
        if tuple(seen) != PRESENT:
            opinion.seen += ((translation_id, Seen(*seen)),)
    return list(opinions.values())


@dataclass
class _Comparison:
    """A file's opinions beside those of a set."""

    judgement_set: JudgementSet
    stored: list[Opinion]
    new: list[Opinion] = field(default_factory=list)
    # Each as the set has it, and as the file does.
    repeated: list[tuple[Opinion, Opinion]] = field(default_factory=list)
    not_in_file: dict[Subject, list[Opinion]] = field(default_factory=lambda: defaultdict(list))

    @property
    def is_same_file(self) -> bool:
        """Whether the file is the set's own again, perhaps longer or shorter."""
        return not self.new or not any(self.not_in_file.values())


def _compare(judgement_set: JudgementSet, incoming: list[Opinion]) -> _Comparison:
    comparison = _Comparison(judgement_set, _stored_opinions(judgement_set))
    for stored in comparison.stored:
        comparison.not_in_file[stored.subject].append(stored)
    for opinion in incoming:
        candidates = comparison.not_in_file.get(opinion.subject, [])
        twins = [stored for stored in candidates if opinion.repeats(stored)]
        if not twins:
            comparison.new.append(opinion)
            continue
        twin = next((stored for stored in twins if stored.rater_id == opinion.rater_id), twins[0])
        candidates.remove(twin)
        comparison.repeated.append((twin, opinion))
    return comparison


def _holds(judgement_set: JudgementSet) -> str:
    if judgement_set.is_ranking:
        return "rankings"
    return "penalties" if judgement_set.is_penalty else "scores for which higher is better"


def _check_agreement(comparison: _Comparison, wanted: JudgementSet) -> None:
    """A set that the file names itself is added to, but never contradicted."""
    known = comparison.judgement_set
    advice = "To keep both, give these scores another name."
    if comparison.new and _holds(known) != _holds(wanted):
        raise BadInput(
            comparison.new[0].place,
            f"{known.name} holds {_holds(known)}, and these are {_holds(wanted)}. {advice}",
        )
    if known.is_ranking:
        return
    sign = -1 if known.is_penalty else 1
    for opinion in comparison.new:
        for stored in comparison.not_in_file.get(opinion.subject, []):
            if not opinion.may_share_rater(stored) or not opinion.has_same_wordings(stored):
                continue
            [(translation_id, score)] = opinion.scores.items()
            stored_score = stored.scores[translation_id]
            name = quoted(Translation.objects.get(pk=translation_id).name)
            difference = f"the score {sign * score} here and {sign * stored_score}"
            if score == stored_score:
                difference = "other errors marked here than"
            raise BadInput(opinion.place, f"{name} has {difference} in {known.name}. {advice}")


def _references(context: ImportContext, names: tuple[str, ...]) -> set[Translation]:
    """Several may be joined by a plus, unless a translation has that very name."""
    known = {
        name_key(name)
        for name in (*context.translations, *context.project.translations.values_list("name", flat=True))
    }
    parts = (part for name in names for part in ([name] if name_key(name) in known else name.split("+")))
    return set(map(context.translation_called, parts))


def _numbered(name: str) -> Iterator[str]:
    yield name
    for number in count(2):
        yield f"{name[: NAME_CHARACTERS - 8]} ({number})"


def _make_room(context: ImportContext, metric: JudgementSet, opinions: list[Opinion]) -> list[Opinion]:
    """A metric has one score for a text. In a corrected segment, that of the present wordings prevails.

    Returns the opinions that are still of use.
    """
    corrected = {key.segment_id for key in context.placement.history.corrections}
    if not corrected:
        return opinions
    stored = {
        opinion.subject: opinion for opinion in _stored_opinions(metric) if opinion.segment_id in corrected
    }
    useful = []
    replaced_ids: list[int] = []
    for opinion in opinions:
        earlier = stored.get(opinion.subject)
        if earlier and opinion.seen:
            continue
        useful.append(opinion)
        if earlier and (earlier.seen or not opinion.repeats(earlier)):
            replaced_ids += earlier.judgement_ids
    for ids in in_batches(replaced_ids, BATCH):
        Judgement.objects.filter(pk__in=ids).delete()
    context.added["replaced metric score"] += len(replaced_ids)
    context.added["metric score"] -= len(replaced_ids)
    return useful


def _compare_with_metric(
    context: ImportContext, wanted: JudgementSet, references: set[Translation], opinions: list[Opinion]
) -> _Comparison:
    for known in context.project.judgement_sets.filter(name=wanted.name, is_metric=True):
        if set(known.references.all()) == references:
            comparison = _compare(known, _make_room(context, known, opinions))
            _check_agreement(comparison, wanted)
            return comparison
    wanted.save()
    wanted.references.set(sorted(references, key=lambda translation: translation.pk))
    return _Comparison(wanted, [], opinions)


def _compare_with_people(
    context: ImportContext, wanted: JudgementSet, opinions: list[Opinion]
) -> _Comparison:
    """Two files that merely share a name get a set each."""
    if name_key(wanted.name) in context.project.rubric.keys:
        raise Refused(f"{quoted(wanted.name)} is a category of the rubric. Give the judgements another name.")
    by_name = {
        name_key(known.name): known for known in context.project.judgement_sets.filter(is_metric=False)
    }
    file_name = PurePath(context.file_name).name
    stems = (PurePath(file_name).stem, file_name.partition(".")[0])
    is_named_after_file = name_key(wanted.name) in [name_key(stem[:NAME_CHARACTERS]) for stem in stems]
    for name in _numbered(wanted.name):
        if name_key(name) not in by_name:
            break
        comparison = _compare(by_name[name_key(name)], opinions)
        if not is_named_after_file:
            _check_agreement(comparison, wanted)
            return comparison
        is_alike = _holds(comparison.judgement_set) == _holds(wanted)
        if not comparison.new or (is_alike and comparison.is_same_file):
            return comparison
    if name != wanted.name:
        context.bundle.remarks.append(
            f"The project's {quoted(wanted.name)} has other judgements, so these are a set of their own, "
            f"{quoted(name)}."
        )
    wanted.name = name
    wanted.save()
    return _Comparison(wanted, [], opinions)


def _give_groups(comparison: _Comparison) -> None:
    """A ranking keeps its number from the file, unless a stored one has it."""
    if comparison.judgement_set.is_ranking:
        taken = {(opinion.segment_id, opinion.group) for opinion in comparison.stored}
        spare = count(max(opinion.group or 0 for opinion in (*comparison.stored, *comparison.new)) + 1)
        for opinion in comparison.new:
            if (opinion.segment_id, opinion.group) in taken:
                opinion.group = next(spare)
            taken.add((opinion.segment_id, opinion.group))
        return
    last_groups: dict[Subject, int] = {}
    for opinion in comparison.stored:
        last_groups[opinion.subject] = max(opinion.group or 0, last_groups.get(opinion.subject, 0))
    for opinion in comparison.new:
        opinion.group = last_groups.get(opinion.subject, 0) + 1
        last_groups[opinion.subject] = opinion.group


def _insert(judgement_set: JudgementSet, opinions: list[Opinion]) -> int:
    rows = (
        (
            judgement_set.pk,
            translation_id,
            opinion.segment_id,
            opinion.group,
            score,
            opinion.rater_id,
            opinion.last_position,
            *opinion.seen_of(translation_id),
        )
        for opinion in opinions
        for translation_id, score in opinion.scores.items()
    )
    columns = [
        "judgement_set_id",
        "translation_id",
        "segment_id",
        "group",
        "score",
        "rater_id",
        "last_position",
        *SEEN_FIELDS,
    ]
    inserted = insert_rows(Judgement, columns, rows)
    if any(opinion.spans for opinion in opinions):
        # The project is locked, so the set's newest rows are these.
        newest = list(judgement_set.judgements.order_by("-pk").values_list("pk", flat=True)[:inserted])
        for opinion in opinions:
            opinion.judgement_ids = tuple(newest.pop() for _ in opinion.scores)
    return inserted


def _insert_spans(opinions: list[Opinion]) -> int:
    rows = (
        (
            opinion.judgement_ids[0],
            (Side.SOURCE if span.is_in_source else Side.TRANSLATION).value,
            span.start,
            span.end,
            span.severity[:NAME_CHARACTERS],
            span.category[:NAME_CHARACTERS],
            span.note,
        )
        for opinion in opinions
        for span in opinion.spans
    )
    return insert_rows(
        ErrorSpan, ["judgement_id", "side", "start", "end", "severity", "category", "note"], rows
    )


def _fill_in(context: ImportContext, repeated: list[tuple[Opinion, Opinion]]) -> None:
    """Gives stored judgements the raters and spans that an earlier file did not have."""
    named = []
    marked = []
    for stored, opinion in repeated:
        if opinion.rater_id and not stored.rater_id:
            named += [Judgement(pk=pk, rater_id=opinion.rater_id) for pk in stored.judgement_ids]
        if opinion.spans and not stored.spans and opinion.has_same_wordings(stored):
            stored.spans = opinion.spans
            marked.append(stored)
    context.added["attributed judgement"] += Judgement.objects.bulk_update(named, ["rater"], BATCH // 4)
    context.added["error span"] += _insert_spans(marked)


def store_set(context: ImportContext, file_set: FileJudgementSet, opinions: list[Opinion]) -> None:
    wanted = JudgementSet(
        project=context.project,
        name=file_set.name,
        is_ranking=opinions[0].group is not None,
        is_metric=file_set.references is not None,
        is_penalty=file_set.is_penalty,
    )
    with at(opinions[0].place):
        if file_set.references is None:
            comparison = _compare_with_people(context, wanted, opinions)
        else:
            references = _references(context, file_set.references)
            comparison = _compare_with_metric(context, wanted, references, opinions)
    _give_groups(comparison)
    noun = "metric score" if wanted.is_metric else "judgement"
    context.added[noun] += _insert(comparison.judgement_set, comparison.new)
    context.added["error span"] += _insert_spans(comparison.new)
    _fill_in(context, comparison.repeated)
