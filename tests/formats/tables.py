"""The tables by which stored data is known to be whole."""

import json

FIRST_TABLES = (
    *("segments", "segment-ratings", "document-ratings", "pay", "judgements"),
    *("consensus-texts", "consensus-history", "consensus-drafts"),
)
TABLES = (*FIRST_TABLES, "texts", "documents", "error-spans", "corrections", "outdated-ratings", "coverage")
# Proposals and threads go by their ids, which an archive does not keep.
IDS = ("proposal", "thread")


def exported_tables(site, project, names, *options):
    tables = {}
    for name in names:
        lines = site.run("export", project, name, "--format", "jsonl", *options).split("\n")[:-1]
        tables[name] = list(map(json.loads, lines))
    return tables


def assert_whole(earlier, present):
    """A table may have gained columns."""
    for name, rows in earlier.items():
        columns = [column for column in rows[0] if column not in IDS] if rows else []
        expected = [[row[column] for column in columns] for row in rows]
        assert [[row[column] for column in columns] for row in present[name]] == expected, name
