"""The full-text index of an agent's files: one SQLite file, written by one writer and then only read."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from toolroll.domain import limits
from toolroll.domain.problems import Failure
from toolroll.formats.documents.passage import Passage
from toolroll.search import terms

FORMAT = 1

# `terms` has already split and folded the words. Porter adds English verb forms: ship, shipped, shipping.
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE passages (
        id INTEGER PRIMARY KEY, file TEXT NOT NULL, name TEXT NOT NULL,
        text TEXT NOT NULL, page INTEGER, heading TEXT
    );
    CREATE INDEX passages_by_file ON passages (file);
    CREATE VIRTUAL TABLE terms USING fts5 (heading, text, tokenize = 'porter ascii');
    CREATE TRIGGER forget AFTER DELETE ON passages BEGIN DELETE FROM terms WHERE rowid = old.id; END;
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""
# The unary plus keeps SQLite from running the match once for each passage of the files.
_SEARCH = """
    SELECT file, name, text, page, heading FROM (
        SELECT rowid AS id, bm25(terms, 2.0, 1.0) AS score FROM terms
        WHERE terms MATCH :match
            AND +rowid IN (SELECT id FROM passages WHERE file IN (SELECT value FROM json_each(:files)))
        ORDER BY score, id LIMIT :limit
    ) JOIN passages USING (id) ORDER BY score, id
"""


@dataclass(frozen=True)
class Hit:
    file: str
    name: str
    passage: Passage


def put_file(index: Path, file: str, name: str, passages: list[Passage]) -> None:
    """Add a file's passages in place of any that it had, creating the index if need be."""
    with _writing(index) as database, database:
        database.execute("DELETE FROM passages WHERE file = ?", [file])
        for passage in passages:
            added = database.execute(
                "INSERT INTO passages (file, name, text, page, heading) VALUES (?, ?, ?, ?, ?)",
                [file, name, passage.text, passage.page, passage.heading],
            )
            database.execute(
                "INSERT INTO terms (rowid, heading, text) VALUES (?, ?, ?)",
                [added.lastrowid, terms.of_text(passage.heading or ""), terms.of_text(passage.text)],
            )


def keep_only(index: Path, files: Collection[str]) -> None:
    """Drop every other file, leaving none of its text in the index's bytes."""
    with _writing(index) as database:
        with database:
            database.execute(
                "DELETE FROM passages WHERE file NOT IN (SELECT value FROM json_each(?))",
                [json.dumps(list(files))],
            )
        # Deleted words stay in FTS5's segments until those merge, and in free pages until a vacuum.
        with database:
            database.execute("INSERT INTO terms (terms) VALUES ('optimize')")
        database.execute("VACUUM")


def search(index: Path, files: Collection[str], query: str) -> list[Hit]:
    """The best passages that have any of the query's words. The index must not be written meanwhile."""
    # A term holds no punctuation, so once quoted it cannot be read as syntax.
    match = " OR ".join(f'"{term}"' for term in terms.of_query(query))
    if not match:
        return []
    with closing(sqlite3.connect(f"{index.absolute().as_uri()}?mode=ro&immutable=1", uri=True)) as database:
        _check_format(database)
        rows = database.execute(
            _SEARCH, {"match": match, "files": json.dumps(list(files)), "limit": limits.PASSAGES}
        )
        return [Hit(file, name, Passage(*passage)) for file, name, *passage in rows]


@contextmanager
def _writing(index: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(index)) as database:
        if not database.execute("SELECT 1 FROM sqlite_schema").fetchall():
            database.executescript(_SCHEMA)
        _check_format(database)
        yield database


def _check_format(database: sqlite3.Connection) -> None:
    (found,) = database.execute("PRAGMA user_version").fetchone()
    if found != FORMAT:
        raise Failure(
            "index_format",
            f"The search index has format {found}, and this release of Toolroll reads format {FORMAT}. "
            "Deploy the release that wrote it.",
        )
