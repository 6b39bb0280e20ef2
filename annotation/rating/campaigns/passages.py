"""Which passages a design asks for, given the documents that the project has today."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from django.db.models import Max, Value
from django.db.models.functions import Length, Replace

from annotation.common.errors import Refused
from annotation.common.joins import in_whole_runs, passage_in_words, widened
from annotation.common.languages import likely_script
from annotation.common.phrasing import quoted
from annotation.projects.models import Project, Segment
from annotation.projects.texts.stored_joins import ProjectJoins
from annotation.rating.campaigns.design import Design
from annotation.rating.models import Exercise

# For scripts that put no spaces between words, roughly.
CHARACTERS_PER_WORD = {"Hans": 1.6, "Hant": 1.6, "Jpan": 2.3, "Thai": 4.5, "Laoo": 4.5, "Khmr": 5, "Mymr": 5}
TYPED_PASSAGE = re.compile(r"(\d{1,9})(?:\s*(?:[-–—]|to)\s*(\d{1,9}))?")


def source_words(project: Project, documents: Iterable[int] | None = None) -> dict[int, list[int]]:
    """By document, the words of each segment, counted by the database to spare loading the texts."""
    per_word = CHARACTERS_PER_WORD.get(likely_script(project.source_language))
    if per_word:
        count = Length("source") / Value(float(per_word)) + Value(1.0)
    else:
        count = Length("source") - Length(Replace("source", Value(" "), Value(""))) + 1
    segments = Segment.objects.filter(document__project=project).order_by("document", "position")
    if documents is not None:
        segments = segments.filter(document__in=documents)
    words = defaultdict(list)
    for document, number in segments.values_list("document", count):
        words[document].append(int(number))
    return words


class Documents:
    """What handing out must know of a project's documents. Each is given by id."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._segments = Segment.objects.filter(document__project=project)
        self.lengths: dict[int, int] = dict(self._segments.values_list("document").annotate(Max("position")))
        given_out = Exercise.objects.filter(document__project=project, is_draft=False)
        self.exercises = {exercise.document_id: exercise for exercise in given_out}
        set_aside = {document for document, exercise in self.exercises.items() if not exercise.keeps_rest}
        in_use = project.documents.filter(is_retired=False).values_list("pk", "name")
        # Those that can be handed out, in the project's order.
        self.names = {pk: name for pk, name in in_use if pk not in set_aside and pk in self.lengths}

    @cached_property
    def words(self) -> dict[int, list[int]]:
        return source_words(self.project)

    @cached_property
    def joins(self) -> ProjectJoins:
        return ProjectJoins(self.project)

    def joined(self, design: Design, document: int) -> set[int]:
        return self.joins.among([*design.translations, design.task.reference_id], document)

    def name_of(self, document: int, passage: range) -> str:
        """As in “report” for a whole document, and “report (5–8)” for a passage of it."""
        is_whole = len(passage) == self.lengths[document]
        return self.names[document] if is_whole else f"{self.names[document]} ({passage_in_words(passage)})"

    def words_in(self, document: int, passage: range) -> int:
        return sum(self.words[document][passage.start - 1 : passage.stop - 1])


def cut_by_words(passage: range, words: Sequence[int], about: int) -> list[range]:
    """Into passages of similar length, so that the last is no scrap. `words` has each segment's count."""
    totals = [0, *accumulate(words)]
    count = round(totals[-1] / about)
    cuts = {0, len(passage)}
    for number in range(1, min(count, totals[-1])):
        goal = totals[-1] * number / count
        after = bisect_left(totals, goal)
        is_nearer_before = goal - totals[after - 1] < totals[after] - goal
        cuts.add(after - 1 if is_nearer_before else after)
    return [passage[first:stop] for first, stop in pairwise(sorted(cuts))]


def outside(passage: range, other: range) -> list[range]:
    """What is left of a passage before and after another."""
    before = range(passage.start, min(passage.stop, other.start))
    after = range(max(passage.start, other.stop), passage.stop)
    return [rest for rest in (before, after) if rest]


def _passages_in(document: int, design: Design, documents: Documents) -> Sequence[range]:
    if own := design.own_passages.get(document):
        return own
    passage = range(design.start, documents.lengths[document] + 1)[: design.length]
    if not passage:
        return []
    if design.passage_words is None:
        return [passage]
    words = documents.words[document][passage.start - 1 : passage.stop - 1]
    return cut_by_words(passage, words, design.passage_words)


def passages_of(design: Design, documents: Documents) -> dict[int, Sequence[range]]:
    """By document, in the project's order. A document that ends before the design's start has none."""
    passages = {}
    for document in documents.names:
        if design.documents is None or document in design.documents:
            passages[document] = _passages_in(document, design, documents)
            if joined := documents.joined(design, document):
                passages[document] = in_whole_runs(passages[document], joined)
    for document, exercise in documents.exercises.items():
        if document in passages:
            set_aside = widened(exercise.passage, documents.joined(design, document))
            rests = [outside(passage, set_aside) for passage in passages[document]]
            passages[document] = [rest for pair in rests for rest in pair]
    return passages


def covers(passages: Mapping[int, Sequence[range]], others: Mapping[int, Sequence[range]]) -> bool:
    """Whether every segment of the others lies in one of the passages."""
    return all(
        set[int]().union(*own) <= set[int]().union(*passages.get(document, ()))
        for document, own in others.items()
    )


def passages_as_typed(passages: Iterable[range]) -> str:
    return ", ".join(map(passage_in_words, passages))


def read_passages(typed: str) -> tuple[range, ...]:
    """From words such as “1-4, 9-12”."""
    passages = []
    for piece in filter(None, map(str.strip, re.split("[,;]", typed))):
        match = TYPED_PASSAGE.fullmatch(piece)
        if not match:
            raise Refused(f"{quoted(piece)} is no passage. Write its first and last segment, as in 1-4.")
        passages.append(range(int(match[1]), int(match[2] or match[1]) + 1))
    return tuple(sorted(passages, key=lambda passage: passage.start))
