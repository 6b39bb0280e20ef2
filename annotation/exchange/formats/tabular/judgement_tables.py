"""Scores by people or by a metric, and WMT rankings. They name texts that the project has, and bring none."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from annotation.common.cleaning import clean_name
from annotation.common.errors import BadInput, Refused
from annotation.common.phrasing import counted, listed
from annotation.exchange.formats.bundle import Bundle, FileJudgementSet, NamedJudgement, at
from annotation.exchange.formats.choices import ColumnRole, TargetProject
from annotation.exchange.formats.stated_languages import language_in, may_be
from annotation.exchange.formats.tabular import delimited
from annotation.exchange.formats.tabular.layout import cell, role_by_header
from annotation.exchange.formats.tabular.numbers import read_score, read_whole_number
from annotation.exchange.formats.tabular.text_tables import FileTable

SCORE_HEADERS = {
    "judgement": "judge?ment",
    "metric": "metric",
    "references": "references?",
    "document": "doc(ument)?(id|name)?",
    "segment": "(seg(ment)?|line)(id|no|number)?",
    "translation": "translation|sys(tem)?(id|name)?",
    "score": "(human|z|raw)?score",
    "ranking": "ranking",
}
UNRANKED = -1

Body = list[tuple[str, Sequence[str]]]


def _read_scores(
    bundle: Bundle, rows: Body, columns: dict[str, int], default_name: str, escaped: bool
) -> None:
    def text(row: Sequence[str], name: str) -> str:
        found = cell(row, columns[name]).strip() if name in columns else ""
        return delimited.unescape(found) if escaped else found

    has_points, skipped = any("." in text(row, "score") for _, row in rows), 0
    for place, row in rows:
        with at(place):
            if (score := read_score(text(row, "score"), has_points=has_points)) is None:
                skipped += 1
                continue
            if "metric" in columns:
                # Names may hold a plus themselves, so they are told apart among the project's.
                scoring = FileJudgementSet(
                    clean_name(text(row, "metric"), "metric"), tuple(filter(None, [text(row, "references")]))
                )
            else:
                scoring = FileJudgementSet(clean_name(text(row, "judgement") or default_name))
            bundle.named_judgements.append(
                NamedJudgement(
                    place,
                    scoring,
                    clean_name(text(row, "document"), "document") if "document" in columns else None,
                    read_whole_number(text(row, "segment"), "segment number"),
                    clean_name(text(row, "translation"), "translation"),
                    score,
                    read_whole_number(text(row, "ranking"), "ranking number")
                    if text(row, "ranking")
                    else None,
                )
            )
    if skipped:
        bundle.remarks.append(f"{counted(skipped, 'row has', 'rows have')} no score, and stay missing.")


def _read_rankings(bundle: Bundle, rows: Body, keys: list[str], name: str, setting: TargetProject) -> None:
    systems = [
        (keys.index(key), keys.index(f"{key[:-2]}rank"))
        for key in keys
        if re.fullmatch(r"system\d+id", key) and f"{key[:-2]}rank" in keys
    ]
    if "srclang" in keys and "trglang" in keys:
        pairs: dict[tuple[str, str], Body] = defaultdict(list)
        known = cache(language_in)
        for place, row in rows:
            source, target = (known(cell(row, keys.index(key)).strip()) for key in ("srclang", "trglang"))
            if not source or not target:
                raise BadInput(place, "Its srclang or trglang is no known language.")
            pairs[source, target].append((place, row))
        ours = [
            pair
            for pair in pairs
            if all(map(may_be, pair, (setting.source_language, setting.target_language)))
        ]
        if len(ours) != 1 and pairs:
            raise Refused(
                f"It has rankings for {listed('-'.join(pair) for pair in pairs)}, "
                f"and {'several' if ours else 'none'} of those could be the project's."
            )
        if len(pairs) > 1:
            bundle.remarks.append(
                f"{counted(len(rows) - len(pairs[ours[0]]), 'ranking')} for other language pairs stay out."
            )
        rows = pairs[ours[0]] if ours else []
    for number, (place, row) in enumerate(rows, 1):
        with at(place):
            line = read_whole_number(cell(row, keys.index("srcindex")), "line number")
            ranks = {
                cell(row, system).strip(): read_whole_number(cell(row, rank) or "-1", "rank")
                for system, rank in systems
            }
            ranked = {
                clean_name(system): rank for system, rank in ranks.items() if system and rank != UNRANKED
            }
        if len(ranked) > 1:
            bundle.named_judgements += [
                NamedJudgement(place, FileJudgementSet(name), None, line, system, -rank, number)
                for system, rank in ranked.items()
            ]
    bundle.remarks.append(
        f"{counted(len(rows), 'ranking')}. Rank 1 is best, and srcIndex counts the project’s segments from 1."
    )


def _keys(header: list[str]) -> list[str]:
    return [re.sub(r"[_.]", "", key) for key in header]


def _score_columns(header: list[str]) -> dict[str, list[int]]:
    return {
        name: places
        for name, pattern in SCORE_HEADERS.items()
        if (places := [at for at, key in enumerate(_keys(header)) if re.fullmatch(pattern, key)])
    }


def _is_ranking(header: list[str]) -> bool:
    return {"srcindex", "system1id", "system1rank"} <= set(_keys(header))


def _is_scores(header: list[str]) -> bool:
    """With its texts, a table of human scores is a long table."""
    found, has_source = _score_columns(header), ColumnRole.SOURCE in map(role_by_header, header)
    return found.keys() >= {"segment", "translation", "score"} and (
        not has_source or bool(found.keys() & {"metric", "judgement"})
    )


def read_judgement_table(name: str, table: FileTable, setting: TargetProject) -> Bundle | None:
    """None for any other table. `name` is for a set that the table does not name."""
    number, header = table.header_with(lambda keys: _is_ranking(keys) or _is_scores(keys))
    if not number:
        return None
    rows, found, name = list(table.body(number)), _score_columns(header), clean_name(name[:200])
    bundle = Bundle(f"a table of {'metric' if 'metric' in found else 'human'} scores", [], {})
    if _is_ranking(header):
        bundle.format_name = "WMT rankings"
        _read_rankings(bundle, rows, _keys(header), name, setting)
    elif several := next((role for role, places in found.items() if len(places) > 1), None):
        raise BadInput(table.place(number), f"Several columns could be the {several}. Keep one.")
    else:
        is_own = header[0] in ("judgement", "metric") or header[:4] == [
            "document",
            "segment",
            "translation",
            "references",
        ]
        columns = {role: places[0] for role, places in found.items()}
        _read_scores(bundle, rows, columns, name, escaped=table.sheet is None and is_own)
    if not bundle.named_judgements:
        raise Refused("The table has no scores below its header.")
    return bundle
