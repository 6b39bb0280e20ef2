"""Human scores and WMT rankings in tables. They name texts that the project has, and bring none."""

import math
import re
from collections.abc import Sequence
from pathlib import PurePath

from annotation.exchange.formats import delimited
from annotation.exchange.formats.bundle import Bundle, NamedJudgement, at
from annotation.exchange.formats.layout import HEADER_SEARCH_ROWS, cell
from annotation.exchange.formats.table import Table
from annotation.projects.errors import BadInput, Refused
from annotation.projects.languages import clean_language
from annotation.projects.text import clean_name, name_key
from annotation.projects.wording import counted, quoted

SCORE_HEADERS = {
    "judgement": "judge?ment",
    "document": "doc(ument)?(id|name)?",
    "segment": "(seg(ment)?|line)(id|no|number)?",
    "translation": "translation|sys(tem)?(id|name)?",
    "score": "(human|z|raw)?score",
    "ranking": "ranking",
}
NOT_JUDGED = {"", "na", "n/a", "#n/a", "nan", "none", "null", "-", "–"}
UNRANKED = -1


def _key(header: str) -> str:
    return re.sub(r"[\s_.-]", "", name_key(header))


def _whole_number(text: str, what: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,9}([.,]0+)?", text := text.strip().replace("−", "-")):
        raise Refused(f"{quoted(text)} is no {what}.")
    return int(re.split("[.,]", text)[0])


def _score(text: str, has_points: bool) -> float:
    typed = text.strip().replace("−", "-")
    try:
        # A comma is a decimal mark only in a file that has no decimal points.
        score = float(typed if has_points else typed.replace(",", "."))
    except ValueError:
        score = math.nan
    if not math.isfinite(score) or "_" in typed:
        raise Refused(f"{quoted(text)} is no score. Write a plain number, or leave the cell empty.")
    return score


def _read_scores(
    bundle: Bundle,
    rows: list[tuple[str, Sequence[str]]],
    columns: dict[str, int],
    default_name: str,
    escaped: bool,
) -> None:
    def text(row: Sequence[str], name: str) -> str:
        found = cell(row, columns[name]).strip() if name in columns else ""
        return delimited.unescape(found) if escaped else found

    has_points, skipped = any("." in text(row, "score") for _, row in rows), 0
    for place, row in rows:
        if text(row, "score").lower() in NOT_JUDGED:
            skipped += 1
            continue
        with at(place):
            bundle.named_judgements.append(
                NamedJudgement(
                    place,
                    clean_name(text(row, "judgement") or default_name),
                    clean_name(text(row, "document")) if "document" in columns else None,
                    _whole_number(text(row, "segment"), "segment number"),
                    clean_name(text(row, "translation")),
                    _score(text(row, "score"), has_points),
                    _whole_number(text(row, "ranking"), "ranking number") if text(row, "ranking") else None,
                )
            )
    bundle.remarks += [f"{counted(skipped, 'row has', 'rows have')} no score, and stay missing."] * bool(
        skipped
    )
    bundle.remarks.append("A higher score is taken to be better.")


def _read_rankings(bundle: Bundle, rows: list[tuple[str, Sequence[str]]], keys: list[str], name: str) -> None:
    systems = [
        (keys.index(key), keys.index(f"{key[:-2]}rank"))
        for key in keys
        if re.fullmatch(r"system\d+id", key) and f"{key[:-2]}rank" in keys
    ]
    if "srclang" in keys and "trglang" in keys:
        pairs = {
            (cell(row, keys.index("srclang")).strip(), cell(row, keys.index("trglang")).strip())
            for _, row in rows
        }
        if len({tuple(map(name_key, pair)) for pair in pairs}) > 1:
            raise Refused("It has rankings for several language pairs. Give only those of the project.")
        bundle.languages = next(((clean_language(one), clean_language(other)) for one, other in pairs), None)
    for number, (place, row) in enumerate(rows, 1):
        with at(place):
            line = _whole_number(cell(row, keys.index("srcindex")), "line number")
            ranks = {
                cell(row, system).strip(): _whole_number(cell(row, rank) or "-1", "rank")
                for system, rank in systems
            }
            ranked = {
                clean_name(system): rank for system, rank in ranks.items() if system and rank != UNRANKED
            }
        if len(ranked) > 1:
            bundle.named_judgements += [
                NamedJudgement(place, name, None, line, system, -rank, number)
                for system, rank in ranked.items()
            ]
    bundle.remarks.append(
        f"{counted(len(rows), 'ranking')}. Rank 1 is best, and srcIndex counts the project’s segments from 1."
    )


def read_judgement_table(file_name: str, table: Table) -> Bundle | None:
    """None for any other table."""
    for number, header in enumerate(table.rows[:HEADER_SEARCH_ROWS], 1):
        keys = list(map(_key, header))
        found = {
            name: [at for at, key in enumerate(keys) if re.fullmatch(pattern, key)]
            for name, pattern in SCORE_HEADERS.items()
        }
        is_ranking = {"srcindex", "system1id", "system1rank"} <= set(keys)
        if is_ranking or all(found[name] for name in ("segment", "translation", "score")):
            rows = [
                (f"row {at}", row)
                for at, row in enumerate(table.rows[number:], number + 1)
                if any(map(str.strip, row))
            ]
            if long := next((place for place, row in rows if any(map(str.strip, row[len(header) :]))), None):
                raise BadInput(
                    long,
                    "It has more cells than the header. A decimal comma needs quotes, "
                    "or semicolons between cells.",
                )
            bundle, name = (
                Bundle("WMT rankings" if is_ranking else "a table of human scores", [], {}),
                clean_name(PurePath(file_name).stem[:200]),
            )
            if is_ranking:
                _read_rankings(bundle, rows, keys, name)
            elif several := next((role for role, places in found.items() if len(places) > 1), None):
                raise BadInput(f"row {number}", f"Several columns could be the {several}. Keep one.")
            else:
                columns = {role: places[0] for role, places in found.items() if places}
                _read_scores(
                    bundle, rows, columns, name, escaped=table.sheet is None and keys[0] == "judgement"
                )
            if not bundle.named_judgements:
                raise Refused("The table has no judgements below its header.")
            return bundle
    return None
