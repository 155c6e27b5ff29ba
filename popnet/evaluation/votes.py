"""Blind rankings, in SQLite. The file holds titles and ranks, and no lyrics."""

import csv
import io
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from popnet.errors import PopNetError
from popnet.evaluation.estimates import Estimate, estimate
from popnet.spreadsheet import as_cell
from popnet.storage import FORMAT_VERSIONS, check_stamp

CONTESTANTS = ("reference", "baseline", "gpt2", "lstm")
_SCHEMA = f"""CREATE TABLE IF NOT EXISTS votes (
    visitor TEXT NOT NULL, item TEXT NOT NULL, contest TEXT NOT NULL, task TEXT NOT NULL,
    title TEXT NOT NULL, cast_at TEXT NOT NULL,
    {", ".join(f"{name} INTEGER NOT NULL" for name in CONTESTANTS)},
    PRIMARY KEY (visitor, item, contest)
)"""
_APPLICATION_ID = int.from_bytes(b"PopN")
_WAIT_SECONDS = 30


class Vote(NamedTuple):
    """A row of the table. It ends with each contestant's rank."""

    visitor: str
    item: str
    contest: str
    task: str
    title: str
    cast_at: str
    reference: int
    baseline: int
    gpt2: int
    lstm: int


class Votes:
    """Each call has its own connection, so threads and processes may share one file.

    `contest` names the models and the dataset. Votes on others stay in the file, unused.
    """

    def __init__(self, path: Path, contest: str) -> None:
        self.path, self._contest = path, contest
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._connect() as database:
            database.execute("BEGIN IMMEDIATE")
            if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                database.execute(_SCHEMA)
                database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                database.execute(f"PRAGMA user_version = {FORMAT_VERSIONS['votes file']}")
            owner, version = (
                database.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("application_id", "user_version")
            )
        kind = "votes file" if owner == _APPLICATION_ID else None
        check_stamp({"kind": kind, "format_version": version}, "votes file", path)

    def cast(
        self, visitor: str, item: str, task: str, title: str, ranks: Mapping[str, int]
    ) -> bool:
        """False if this visitor has already ranked this item, whose first vote then stands."""
        if sorted(ranks.get(name, 0) for name in CONTESTANTS) != [1, 2, 3, 4]:
            raise PopNetError("Give each of the four texts a different rank, from 1 to 4.")
        now = datetime.now(UTC).isoformat(timespec="seconds")
        given = (ranks[name] for name in CONTESTANTS)
        return self.add([Vote(visitor, item, self._contest, task, title, now, *given)]) > 0

    def add(self, votes: Iterable[Vote]) -> int:
        """Returns how many were new."""
        query = f"INSERT OR IGNORE INTO votes VALUES ({', '.join('?' * len(Vote._fields))})"
        with self._connect() as database:
            return database.executemany(query, votes).rowcount

    def all(self) -> list[Vote]:
        """Of this contest: another's titles may be from songs that are not on show."""
        query = "SELECT * FROM votes WHERE contest = ? ORDER BY rowid"
        with self._connect() as database:
            return list(map(Vote._make, database.execute(query, (self._contest,))))

    def ranked_by(self, visitor: str) -> set[str]:
        with self._connect() as database:
            query = "SELECT item FROM votes WHERE visitor = ? AND contest = ?"
            return {item for (item,) in database.execute(query, (visitor, self._contest))}

    def mean_ranks(self, task: str) -> tuple[int, dict[str, Estimate | None]]:
        """The number of votes, and each contestant's mean rank.

        A visitor's votes are alike, so the interval resamples visitors and not votes.
        """
        sums = ", ".join(f"SUM({name})" for name in CONTESTANTS)
        query = (
            f"SELECT COUNT(*), {sums} FROM votes WHERE task = ? AND contest = ? GROUP BY visitor"
        )
        with self._connect() as database:
            rows = database.execute(query, (task, self._contest)).fetchall()
        counts = [row[0] for row in rows]
        return sum(counts), {
            name: estimate([row[column] for row in rows], counts)
            for column, name in enumerate(CONTESTANTS, 1)
        }

    def to_csv(self) -> str:
        """Visitors are numbered in the order of their first votes."""
        rows = self.all()
        numbers = {name: n for n, name in enumerate(dict.fromkeys(row[0] for row in rows), 1)}
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(Vote._fields)
        writer.writerows(
            [numbers[row[0]], *(as_cell(str(value)) for value in row[1:])] for row in rows
        )
        return text.getvalue()

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, _WAIT_SECONDS)) as database, database:
                yield database
        except sqlite3.Error as error:
            raise PopNetError(f"The votes in {self.path.name} cannot be used: {error}.") from error
