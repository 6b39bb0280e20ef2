"""Types the ORT study's real ratings into Chromium, counts the keys and finds the values in the export."""

import io
import json
import sys
from typing import Any

import pandas as pd

from benchmarks import common
from tests.support.browsing import saved, start
from tests.support.raters import CATEGORIES

TOP = 6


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


def type_document(page: Any, entry: dict[str, Any], columns: list[str]) -> int:
    rows = [[line["translations"][key]["rating"] for key in columns] for line in entry["lines"]]
    count, last = 0, None
    for ratings in [*rows, [entry["rating"][key] for key in columns]]:
        for rating in ratings:
            scores = [rating[category] for category in CATEGORIES]
            for key in keys_for(scores, last):
                page.keyboard.press(key)
                count += 1
            last = next((score for score in reversed(scores) if score is not None), last)
    saved(page)
    return count


def expected_rows(entry: dict[str, Any], name: str) -> dict[tuple[str, int, str], list[float | None]]:
    ratings = [
        entry["rating"],
        *({key: text["rating"] for key, text in line["translations"].items()} for line in entry["lines"]),
    ]
    return {
        (name, position, common.TRANSLATIONS[int(key) - 1]): [rating[category] for category in CATEGORIES]
        for position, row in enumerate(ratings)
        for key, rating in row.items()
    }


def main(every: int) -> None:
    entries = json.loads((common.ORT / "ort_human.json").read_bytes())[::every]
    by_name = {f"{entry['uid']} {entry['doc']}": entry for entry in entries}
    rows = [
        [name, line["source"], *(line["translations"][key]["orig"] for key in "1234")]
        for name, entry in by_name.items()
        for line in entry["lines"]
    ]
    with common.installation() as site, common.browser() as browser:
        [link] = common.study(
            site,
            common.write_csv(
                site.folder / "texts.csv", [["document", "source", *common.TRANSLATIONS], *rows]
            ),
        )
        site.serve()
        page, keys = start(browser.device(), link), 0
        expected: dict[tuple[str, int, str], list[float | None]] = {}
        page.get_by_role("link", name="My work").click()
        for address in page.eval_on_selector_all("tbody a", "links => links.map(each => each.href)"):
            page.goto(address)
            shown = json.loads(page.locator("#page-data").text_content())
            entry = by_name[shown["title"]]
            by_text = {
                tuple(line["translations"][key]["orig"].strip() for line in entry["lines"]): key
                for key in "1234"
            }
            columns = [
                by_text[tuple(each["texts"][at].strip() for each in shown["segments"])] for at in range(4)
            ]
            keys += type_document(page, entry, columns)
            expected |= expected_rows(entry, shown["title"])
        segments, documents = (
            pd.read_csv(io.StringIO(site.run("export", "study", f"{level}-ratings", "--include-unfinished")))
            for level in ("segment", "document")
        )
    exported = pd.concat([segments, documents.assign(segment=0)]).set_index(
        ["document", "segment", "translation"]
    )
    found = exported[CATEGORIES].astype(object).where(exported[CATEGORIES].notna(), None).T.to_dict("list")
    scores = [score for row in expected.values() for score in row if score is not None]
    print(f"{len(entries)} documents, {len(scores):,} scores, {keys:,} keys")
    common.report("Keys per score", keys / len(scores), "", at_most=1)
    common.report(
        "Keys per score in a spreadsheet (the score, then Tab)",
        sum(len(f"{each:g}") + 1 for each in scores) / len(scores),
        "",
    )
    common.report(
        "Rows that differ in the export",
        sum(found.get(key) != row for key, row in expected.items()),
        "",
        at_most=0,
    )


if __name__ == "__main__":
    # An argument N takes every Nth of the 220 rated documents.
    main(int(sys.argv[1]) if sys.argv[1:] else 1)
