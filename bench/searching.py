"""Searching, beside the sqlite3 shell on the same text in an unencrypted FTS5 table."""

import json
import shlex
import sqlite3
from collections.abc import Iterator
from contextlib import closing

from corpus import documents, word
from measuring import Result, race_quick, shell, slower

QUERIES = {
    "a rare word": word(30_000),
    "a usual word": word(1_000),
    "a common word": word(50),
    "a word in all": word(0),
    "two words": f"{word(100)} {word(200)}",
    "a phrase": f'"{word(10)} {word(20)}"',
    "a prefix": f"{word(500)}*",
}


def make_plain_table(path: str, count: int) -> None:
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE VIRTUAL TABLE papers USING fts5 (title, body)")
        database.executemany("INSERT INTO papers VALUES (?, ?)", documents(count))


def searches(vault: str, count: int) -> Iterator[Result]:
    """Each side ranks all that match, and prints the best 20 with their titles and snippets."""
    make_plain_table("plain.db", count)
    totals = [0.0, 0.0]
    for name, query in QUERIES.items():
        ours = f"coffer --vault {vault} search --limit 20 {shlex.quote(query)}"
        columns = "rowid, title, snippet(papers, 1, '', '', '…', 28)"
        select = f"SELECT {columns} FROM papers WHERE papers MATCH '{query}' ORDER BY rank LIMIT 20"
        theirs = f"sqlite3 plain.db {shlex.quote(select)}"
        if len(json.loads(shell(f"{ours} --json"))) != 20:
            raise SystemExit(f"fewer than 20 hits: {ours}")
        times = race_quick(ours, theirs, repeats=41)
        totals = [total + seconds for total, seconds in zip(totals, times)]
        yield slower(f"search for {name}", "of sqlite3", times, 2)
    yield slower("those searches in all", "of sqlite3", totals, 2)
