"""Types the ORT study's real ratings, counts the keys and checks the values.

All go through the grid's state machine. With an argument N, every Nth document is also typed in Chromium and
looked for in the export, which takes about ten seconds a document.
"""

import io
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.support import sites
from benchmarks.support.measuring import report
from benchmarks.support.texts import ORT, TRANSLATIONS, write_csv
from tests.static.test_javascript import FOLDER, NODE
from tests.support.browsing import press, saved, start
from tests.support.raters import CATEGORIES

TOP = 6

# The scores by document, segment and translation. Segment 0 is the whole document.
ScoreRows = dict[tuple[str, int, str], list[float | None]]
# One rater's work on one document, as ort_human.json has it.
Entry = dict[str, Any]


def keys_of_score(score: float) -> list[str]:
    whole, _, decimals = f"{score:g}".partition(".")
    if not decimals:
        return [whole]
    opening = ["a"] if int(whole) == TOP - 1 else [whole, "."]
    return [*opening, *"m".join(decimals)]


def keys_of_text(scores: list[float | None], last: float | None) -> list[str]:
    """The keys for one translation, by the plain rules that the grid's help gives."""
    keys: list[str] = []
    for place, score in enumerate(scores):
        if score is not None and set(scores[place:]) == {score} and score in (last, TOP):
            return [*keys, "t" if score == TOP else " "]
        if score is None:
            keys.append("ArrowRight")
        else:
            keys += keys_of_score(score)
            last = score
    return keys


def scores_by_text(entry: Entry, columns: list[str]) -> list[list[float | None]]:
    """In the grid's reading order."""
    ratings = [line["translations"][key]["rating"] for line in entry["lines"] for key in columns]
    ratings += [entry["rating"][key] for key in columns]
    return [[rating[category] for category in CATEGORIES] for rating in ratings]


def texts_by_segment(entry: Entry, columns: list[str]) -> list[list[str]]:
    return [
        [" ".join(line["translations"][key]["orig"].split()) for key in columns] for line in entry["lines"]
    ]


def with_skips(keys: list[str]) -> list[str]:
    """Right after a score an arrow only leaves that score, so skipping a cell takes a second one."""
    pressed: list[str] = []
    for key in keys:
        if key == "ArrowRight" and pressed and pressed[-1] != key:
            pressed.append(key)
        pressed.append(key)
    return pressed


def keys_of_document(entry: Entry, columns: list[str]) -> list[str]:
    texts = texts_by_segment(entry, columns)
    all_scores = scores_by_text(entry, columns)
    keys = []
    last = None
    for index, scores in enumerate(all_scores):
        row, column = divmod(index, len(columns))
        first_twin = texts[row].index(texts[row][column]) if row < len(texts) else column
        twins_scores = all_scores[index - column + first_twin]
        if first_twin < column and scores == twins_scores and None not in scores:
            keys.append("s")
        else:
            keys += keys_of_text(scores, last)
        last = next((score for score in reversed(scores) if score is not None), last)
    return with_skips(keys)


def expected_rows(entry: Entry, name: str) -> ScoreRows:
    ratings = [
        entry["rating"],
        *({key: text["rating"] for key, text in line["translations"].items()} for line in entry["lines"]),
    ]
    return {
        (name, position, TRANSLATIONS[int(key) - 1]): [rating[category] for category in CATEGORIES]
        for position, row in enumerate(ratings)
        for key, rating in row.items()
    }


def write_texts(path: Path, entries: dict[str, Entry]) -> Path:
    rows = [
        [name, line["source"], *(line["translations"][key]["orig"] for key in "1234")]
        for name, entry in entries.items()
        for line in entry["lines"]
    ]
    return write_csv(path, [["document", "source", *TRANSLATIONS], *rows])


def shown_order(entry: Entry, segments: list[Any]) -> list[str]:
    """The grid does not name its columns, so each is recognised by its texts."""
    by_texts = {
        tuple(line["translations"][key]["orig"].strip() for line in entry["lines"]): key for key in "1234"
    }
    return [by_texts[tuple(segment["texts"][column].strip() for segment in segments)] for column in range(4)]


def exported_rows(site: Any) -> Any:
    """In the shape of ScoreRows."""
    segments, documents = (
        pd.read_csv(io.StringIO(site.run("export", "study", f"{level}-ratings", "--include-unfinished")))
        for level in ("segment", "document")
    )
    both = pd.concat([segments, documents.assign(segment=0)])
    scores = both.set_index(["document", "segment", "translation"])[CATEGORIES]
    return scores.astype(object).where(scores.notna(), None).T.to_dict("list")


def type_in_state_machine(entries: list[Entry]) -> None:
    columns = list("1234")
    keys = [keys_of_document(entry, columns) for entry in entries]
    documents = [
        {"keys": document_keys, "texts": texts_by_segment(entry, columns)}
        for entry, document_keys in zip(entries, keys, strict=True)
    ]
    task = json.dumps({"categories": CATEGORIES, "documents": documents})
    output = subprocess.check_output([NODE, FOLDER / "support" / "type-documents.js"], input=task, text=True)
    typed = [score for document in json.loads(output) for score in document]
    meant = [score for entry in entries for text in scores_by_text(entry, columns) for score in text]
    scores = [score for score in meant if score is not None]
    key_count = sum(map(len, keys))
    print(f"{len(entries)} documents, {len(scores):,} scores, {key_count:,} keys")
    report("Keys per score", key_count / len(scores), "", at_most=0.8)
    spreadsheet_keys = sum(len(f"{score:g}") + 1 for score in scores)
    report("Keys per score in a spreadsheet (the score, then Tab)", spreadsheet_keys / len(scores), "")
    differing = sum(got != wanted for got, wanted in zip(typed, meant, strict=True))
    report("Scores that differ", differing, "", at_most=0)


def type_in_browser(entries: list[Entry]) -> None:
    by_name = {f"{entry['uid']} {entry['doc']}": entry for entry in entries}
    expected: ScoreRows = {}
    with sites.installation() as site, sites.browser() as browser:
        [link] = sites.hand_out_study(site, write_texts(site.folder / "texts.csv", by_name))
        site.serve()
        page = start(browser.device(), link)
        page.get_by_role("link", name="My work").click()
        page.wait_for_selector("tbody a")
        for address in page.eval_on_selector_all("tbody a", "links => links.map(link => link.href)"):
            page.goto(address)
            shown = json.loads(page.locator("#page-data").text_content())
            entry = by_name[shown["title"]]
            press(page, *keys_of_document(entry, shown_order(entry, shown["segments"])))
            saved(page)
            expected |= expected_rows(entry, shown["title"])
        exported = exported_rows(site)
    differing = sum(exported.get(place) != row for place, row in expected.items())
    report(
        f"Rows that differ in the export, of {len(expected):,} typed in Chromium", differing, "", at_most=0
    )


def main() -> None:
    entries = json.loads((ORT / "ort_human.json").read_bytes())
    type_in_state_machine(entries)
    if sys.argv[1:]:
        type_in_browser(entries[:: int(sys.argv[1])])


if __name__ == "__main__":
    main()
