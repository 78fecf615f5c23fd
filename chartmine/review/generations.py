"""Replacing the queue in SQLite with a newer one, in steps so short that reviewers can go on."""

import time
from collections.abc import Iterator, Sequence
from sqlite3 import Connection
from typing import TypeVar

import msgspec

from chartmine.review import ledger, queue
from chartmine.review.due import Due, subject_of
from chartmine.review.store import Store, json_fields, to_json

T = TypeVar("T")
# Rows in one transaction of a refresh, which is what a reviewer may have to wait for.
_STEP = 100
# More than the lake's newest decisions of one reviewer that `due` offers, as skips and undos are not among those.
_KNOWN = 400
_HELD = (
    "SELECT item_id, subject FROM items JOIN batches USING (batch_id) WHERE state = 'open' AND selection = ?"
)
_NO_LONGER_DUE = """
    item_id IN (SELECT value FROM json_each(?1)) AND seq <= ?2 AND purpose <> 'check' AND NOT EXISTS (
        SELECT 1 FROM queue q WHERE generation = ?3 AND q.subject = items.subject AND q.heard IS NOT items.reviewer
            AND (q.purpose = 'adjudication') = (items.purpose = 'adjudication')
    ) OR reviewer IN (SELECT value FROM json_each(?4))
"""


def _steps(rows: Sequence[T], size: int = _STEP) -> Iterator[Sequence[T]]:
    for start in range(0, len(rows), size):
        yield rows[start : start + size]
        # A lock is not fair: without a pause this thread would take it again before a waiting reviewer does.
        time.sleep(0.005)


def _known(database: Connection) -> list[str]:
    """The ids of each reviewer's newest decisions."""
    (text,) = database.execute(
        "SELECT json_group_array(review_id) FROM (SELECT DISTINCT reviewer FROM decisions WHERE standing) r "
        "JOIN decisions d ON d.rowid IN (SELECT rowid FROM decisions WHERE reviewer = r.reviewer AND standing "
        "ORDER BY decided DESC LIMIT ?)",
        [_KNOWN],
    ).fetchone()
    return msgspec.json.decode(text, type=list[str])


class Generation:
    """It notes how the desk stands before the lake is read, so that it can tell what was decided meanwhile."""

    def __init__(self, store: Store, selection: str | None) -> None:
        self._store, self._name, self.started = store, selection or "", time.time()
        with store.transaction() as database:
            self._number = database.execute(
                "INSERT INTO generations VALUES (NULL, ?)", [self._name]
            ).lastrowid
            (self._settled,) = database.execute("SELECT coalesce(max(seq), 0) FROM decisions").fetchone()
            self.held: dict[str, str] = dict(map(tuple, database.execute(_HELD, [self._name]).fetchall()))
            """The subject of each open item."""
            self.known = _known(database)

    def install(self, found: Due) -> None:
        self._write(found)
        with self._store.transaction() as database:
            self._switch(database, found)
        self._sweep()

    def _write(self, found: Due) -> None:
        fields = json_fields([*range(10), 5])  # `free` starts as `wanted`
        for head in _steps(found.head):
            with self._store.transaction() as database:
                database.execute(
                    f"INSERT INTO queue SELECT ?, {fields} FROM json_each(?)", [self._number, to_json(head)]
                )
        for bodies in _steps([*found.bodies.questions.items(), *found.bodies.cards.items()]):
            with self._store.transaction() as database:
                database.execute(
                    "INSERT INTO bodies SELECT ?, key, value FROM json_each(?)",
                    [self._number, to_json(dict(bodies))],
                )
        for reviews in _steps(found.past, 10):
            with self._store.transaction() as database:
                for review in reviews:
                    if task := found.bodies.task(subject_of(review), review.purpose):
                        ledger.adopt(database, review, task)

    def _switch(self, database: Connection, found: Due) -> None:
        switched = database.execute(
            "INSERT INTO queues VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET generation = excluded.generation, "
            "settled = excluded.settled, totals = excluded.totals WHERE excluded.generation > generation",
            [self._name, self._number, self._settled, msgspec.json.encode(found.totals)],
        )
        if not switched.rowcount:  # another process has put in a newer one
            return
        database.executemany("UPDATE decisions SET standing = 0 WHERE review_id = ?", zip(found.retracted))
        database.execute("DELETE FROM claims WHERE noted < ?", [self.started])
        queue.add_claims(database, found.claims)
        touched = database.execute(
            "SELECT figure_id FROM items INDEXED BY items_open WHERE state = 'open' "
            "UNION SELECT figure_id FROM decisions WHERE seq > ?1 "
            "UNION SELECT figure_id FROM claims CROSS JOIN queue ON generation = ?2 AND queue.subject = claims.subject",
            [self._settled, self._number],
        )
        queue.recount(database, [row["figure_id"] for row in touched.fetchall()])
        queue.lapse(
            database,
            _NO_LONGER_DUE,
            [to_json(list(self.held)), self._settled, self._number, to_json(found.totals.voided)],
        )
        queue.yield_to_claims(database)

    def _sweep(self) -> None:
        with self._store.transaction() as database:
            old = database.execute(
                "SELECT g.generation FROM generations g JOIN queues q USING (selection) "
                "WHERE g.generation < q.generation"
            ).fetchall()
        for (generation,) in old:
            for table, key in (("queue", "subject"), ("bodies", "id")):
                some = f"SELECT {key} FROM {table} WHERE generation = ?1 LIMIT {_STEP}"
                deleted = 1
                while deleted:
                    with self._store.transaction() as database:
                        deleted = database.execute(
                            f"DELETE FROM {table} WHERE generation = ?1 AND {key} IN ({some})", [generation]
                        ).rowcount
                    time.sleep(0.005)
            with self._store.transaction() as database:
                database.execute("DELETE FROM generations WHERE generation = ?", [generation])
