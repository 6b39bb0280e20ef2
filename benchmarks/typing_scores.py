"""Types the ORT study's real ratings into Chromium, counts the keys and finds the values in the export."""

import io
import json
import sys
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.support import sites
from benchmarks.support.measuring import report
from benchmarks.support.texts import ORT, TRANSLATIONS, write_csv
from tests.support.browsing import saved, start
from tests.support.raters import CATEGORIES

TOP = 6

# The scores by document, segment and translation. Segment 0 is the whole document.
ScoreRows = dict[tuple[str, int, str], list[float | None]]
# One rater's work on one document, as ort_human.json has it.
Entry = dict[str, Any]


def keys_for(scores: list[float | None], last: float | None) -> list[str]:
    """The keys for one translation, by the plain rules that the grid's help gives. `=` is not used."""
    keys: list[str] = []
    for place, score in enumerate(scores):
        if score is not None and set(scores[place:]) == {score} and score in (last, TOP):
            return [*keys, "t" if score == TOP else "Space"]
        if score is None:
            keys.append("ArrowRight")
        else:
            text = f"{score:g}"
            keys += list(text) if len(text) <= 3 else ["F2", *text, "Tab"]
            last = score
    return keys


def type_document(page: Any, entry: Entry, columns: list[str]) -> int:
    rows = [[line["translations"][key]["rating"] for key in columns] for line in entry["lines"]]
    count = 0
    last = None
    for ratings in [*rows, [entry["rating"][key] for key in columns]]:
        for rating in ratings:
            scores = [rating[category] for category in CATEGORIES]
            for key in keys_for(scores, last):
                page.keyboard.press(key)
                count += 1
            last = next((score for score in reversed(scores) if score is not None), last)
    saved(page)
    return count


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


def main(every: int) -> None:
    entries = json.loads((ORT / "ort_human.json").read_bytes())[::every]
    by_name = {f"{entry['uid']} {entry['doc']}": entry for entry in entries}
    keys = 0
    expected: ScoreRows = {}
    with sites.installation() as site, sites.browser() as browser:
        [link] = sites.hand_out_study(site, write_texts(site.folder / "texts.csv", by_name))
        site.serve()
        page = start(browser.device(), link)
        page.get_by_role("link", name="My work").click()
        for address in page.eval_on_selector_all("tbody a", "links => links.map(link => link.href)"):
            page.goto(address)
            shown = json.loads(page.locator("#page-data").text_content())
            entry = by_name[shown["title"]]
            keys += type_document(page, entry, shown_order(entry, shown["segments"]))
            expected |= expected_rows(entry, shown["title"])
        exported = exported_rows(site)
    scores = [score for row in expected.values() for score in row if score is not None]
    print(f"{len(entries)} documents, {len(scores):,} scores, {keys:,} keys")
    report("Keys per score", keys / len(scores), "", at_most=1)
    spreadsheet_keys = sum(len(f"{score:g}") + 1 for score in scores)
    report("Keys per score in a spreadsheet (the score, then Tab)", spreadsheet_keys / len(scores), "")
    differing = sum(exported.get(place) != row for place, row in expected.items())
    report("Rows that differ in the export", differing, "", at_most=0)


if __name__ == "__main__":
    # An argument N takes every Nth of the 220 rated documents.
    main(int(sys.argv[1]) if sys.argv[1:] else 1)
