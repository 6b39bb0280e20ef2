"""A random study, written in each shape, is read as it is or asked about. It is never silently different."""

import csv
import io
import random
from collections import Counter
from typing import NamedTuple

import pytest

from annotation.common.errors import Refused
from annotation.exchange.formats.choices import Choices, ColumnRole, TargetProject
from annotation.exchange.formats.files import File
from annotation.exchange.formats.questions import Question
from annotation.exchange.formats.recognising import FileReader

STUDIES = 150
# The last of some is known to no one, so that it must be asked about.
HEADERS = {
    "document": ["document", "doc", "doc_id", "Document ID", "article", "docName", "talk"],
    "segment": ["segment", "seg_id", "sentence_id", "SID", "line", "segmentId"],
    "source": [
        "source",
        "src",
        "Source text",
        "src_text",
        "original",
        "de-DE",
        "German",
        "原文",
        "Texto de origen",
    ],
    "system": ["system", "model", "SYS", "engine", "system_name", "sysId"],
    "output": [
        "mt",
        "hypothesis",
        "target",
        "translation",
        "output",
        "text",
        "hyp",
        "response",
        "generated",
        "Перевод",
    ],
    "rater": ["rater", "annotator", "judgeId", "WorkerId", "user", "Checked by", "who"],
    "score": ["score", "RAW.SCR", "human_score", "rating", "Score (0-100)", "verdict"],
    "penalty": ["penalty", "mqm", "errors", "MQM score", "HTER score"],
    "rank": ["rank"],
    "severity": ["severity"],
    "category": ["category", "error_type"],
}
STRAY_COLUMNS = {
    "id": lambda generator, number: number,
    "timestamp": lambda generator, number: f"2024-05-{number % 28 + 1:02}",
    "seconds": lambda generator, number: round(generator.uniform(1, 99), 2),
    "lp": lambda generator, number: "de-en",
    "is_checked": lambda generator, number: generator.choice(["True", "False"]),
    "batch": lambda generator, number: generator.choice(["early", "late"]),
    "words": lambda generator, number: generator.randint(1, 30),
    "z_scores": lambda generator, number: f"[0.{number}, -1.2, 0.3]",
    "is_attention_check": lambda generator, number: "False",
    "Anmerkung": lambda generator, number: generator.choice(
        ["Bitte noch einmal prüfen.", "ist so in Ordnung"]
    ),
    "Context": lambda generator, number: f"It is shown on page {number} of the form.",
    "email": lambda generator, number: "office@example.org",
    "BLEU": lambda generator, number: round(generator.uniform(1, 99), 1),
}
SYSTEMS = ["ONLINE-B", "GPT-4", "small", "Agency A"]


class Judged(NamedTuple):
    document: str
    segment: int
    source: str
    system: str
    output: str
    rater: str
    score: int


def random_study(generator):
    systems = generator.sample(SYSTEMS, generator.randint(2, 3))
    raters = generator.choice([["anna", "ben"], ["1", "2", "3"]])
    study = []
    for document in ("letter", "news.17", "d3")[: generator.randint(2, 3)]:
        for segment in range(1, generator.randint(2, 4)):
            source = generator.choice(["Ja, gut.", f"Satz {segment} von {document}, bitte."])
            for system in systems:
                output = f"Sentence {segment} of {document}; by {system}."
                study += [
                    Judged(document, segment, source, system, output, rater, generator.randint(0, 20))
                    for rater in raters
                ]
    return study


def rows_of(shape, study):
    """Each row's cells by role, or by header for a translation."""
    if shape == "wide":
        rows = {}
        for judged in study:
            row = rows.setdefault(judged[:2], {"document": judged.document, "source": judged.source})
            row[judged.system] = judged.output
        return list(rows.values())
    rows = [judged._asdict() for judged in study]
    for row in rows:
        if shape in ("scores", "penalties", "rankings"):
            del row["source"], row["output"]
        if shape in ("penalties", "rankings"):
            row["penalty" if shape == "penalties" else "rank"] = row.pop("score") + 1
        if shape == "long":
            del row["rater"], row["score"]
        if shape == "errors":
            row |= {"severity": "Major" if row.pop("score") % 2 else "Minor", "category": "Style"}
            row["output"] = row["output"].replace("Sentence", "<v>Sentence</v>")
    return list({tuple(row.values()): row for row in rows}.values())


def written(rows, generator):
    """The file, and the role of each of its headers."""
    headers = {key: generator.choice(HEADERS.get(key, [key])) for key in rows[0]}
    roles = {header: key if key in HEADERS else "translation" for key, header in headers.items()}
    strays = generator.sample(list(STRAY_COLUMNS), generator.randint(0, 3))
    roles |= dict.fromkeys(strays, "ignore")
    order = generator.sample(list(roles), len(roles))
    writer = csv.DictWriter(buffer := io.StringIO(), order, delimiter=generator.choice(",;\t"))
    writer.writeheader()
    for number, row in enumerate(rows, 1):
        cells = {headers[key]: cell for key, cell in row.items()}
        writer.writerow(cells | {name: STRAY_COLUMNS[name](generator, number) for name in strays})
    return buffer.getvalue(), roles


def read_answering(content, roles):
    """Answers each question truly. Returns the bundle and the number of questions."""
    answers = {}
    while True:
        reader = FileReader(Choices(roles=answers), TargetProject("de", "en"))
        try:
            [(_, bundle)] = reader.read([File.of("study.csv", content.encode())])
        except Refused as refusal:
            if Question.KEY not in refusal.particulars:
                raise
            question = refusal.particulars[Question.KEY]
        else:
            return bundle, len(answers)
        offered = [answer["value"].split("=") for answer in question["answers"]]
        true = {name: ColumnRole(role) for name, role in offered if roles[name] == role}
        assert true.keys() - answers.keys(), f"{question}\n{content}"
        answers |= true


def expected_score(shape, score):
    if shape == "errors":
        return -5 if score % 2 else -1
    return -score - 1 if shape in ("penalties", "rankings") else score


@pytest.mark.parametrize("shape", ["wide", "long", "scored", "errors", "scores", "penalties", "rankings"])
def test_an_import_equals_the_study_or_asks(shape):
    unasked = 0
    for seed in range(STUDIES):
        generator = random.Random(seed)
        study = random_study(generator)
        content, roles = written(rows_of(shape, study), generator)
        bundle, questions = read_answering(content, roles)
        unasked += not questions
        places = {
            id(segment): (document.name, number)
            for document in bundle.documents
            for number, segment in enumerate(document.segments, 1)
        }
        texts = {
            (*places[id(segment)], segment.source, *text)
            for segment in bundle.segments
            for text in segment.texts.items()
        }
        judgements = Counter(
            (named.document, named.segment, named.translation, named.rater, named.score)
            for named in bundle.named_judgements
        )
        judgements.update(
            (*places[id(judged.segment)], judged.translation, judged.rater, judged.score)
            for in_set in bundle.judgements.values()
            for judged in in_set
        )
        has_texts = shape in ("wide", "long", "scored", "errors")
        assert texts == {judged[:5] for judged in study if has_texts}, content
        assert judgements == Counter(
            (*judged[:2], judged.system, judged.rater, expected_score(shape, judged.score))
            for judged in study
            if shape not in ("wide", "long")
        ), content
    assert unasked > STUDIES / 2
