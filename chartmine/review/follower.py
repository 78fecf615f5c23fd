"""Keeping the SQLite file and the lake in step, in both directions."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby
from sqlite3 import Connection, Row
from typing import TypeVar

import msgspec

from chartmine.review import ledger, queue
from chartmine.review.checks import as_check
from chartmine.review.due import Due, claims, due, subject_of
from chartmine.review.store import Store, json_fields, to_json
from chartmine.settings import Settings
from storage.lake import delta
from storage.records.reviews import Lease, Review, Ruling, SpotCheck
from storage.records.selections import Draw, Selection
from storage.records.work import Unit

T = TypeVar("T")

WINDOW = 4000
"""Tasks of a lane that are kept in SQLite: for twenty reviewers, the work of ten minutes or more."""
_TICK_SECONDS = 2
# After a refresh the follower rests this many times as long, so that on a large lake it leaves most of a core.
_REST = 4
# Rows in one transaction of a refresh, which is what a reviewer may have to wait for.
_STEP = 100
_COMPACT_AFTER = 40  # flushes, each of which makes a shard
# More than the lake's newest decisions of one reviewer that `due` offers, as skips and undos are not among those.
_KNOWN = 400
_FOLLOWED = (Unit, Review, Ruling, SpotCheck, Selection, Draw)

_HELD = (
    "SELECT item_id, subject FROM items JOIN batches USING (batch_id) WHERE state = 'open' AND selection = ?"
)
_OUT = """
    SELECT b.batch_id, b.reviewer, b.expires, i.subject, i.purpose
    FROM items i INDEXED BY items_open JOIN batches b USING (batch_id) WHERE state = 'open' AND logged_until < expires
    ORDER BY b.batch_id, turn
"""
_BACK = """
    SELECT batch_id, reviewer FROM batches b WHERE logged_until > 0
        AND (? OR NOT EXISTS (SELECT 1 FROM items i WHERE i.batch_id = b.batch_id AND state = 'open'))
"""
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


class Follower:
    def __init__(self, store: Store, settings: Settings, selection: str | None) -> None:
        self._store, self._lake, self._settings, self._selection = store, store.lake, settings, selection
        self._flushing, self._refreshing = threading.RLock(), threading.RLock()
        self._stop = threading.Event()
        self._threads: list[threading.Thread] = []
        self._troubles: dict[str, str] = {}
        self._flushes = 0
        self._lease_shards: list[str] = []
        self._claimed: frozenset[str] = frozenset()
        self._followed: object = None
        self._rested = 0.0
        self.serving = False
        """Whether this process hands out items. Only then does it speak for the file's leases in the lake."""

    @property
    def trouble(self) -> str | None:
        return next(iter(self._troubles.copy().values()), None)

    def flush(self, *, closing: bool = False) -> None:
        with self._flushing:
            # Read first, so that a batch is given back in the lake only after its decisions are there.
            leases = self._changed_leases(closing=closing) if self.serving else []
            if self._store.flush() or leases:
                self._flushes += 1
            if leases:
                self._lake.append(leases)
                with self._store.transaction() as database:
                    database.executemany(
                        "UPDATE batches SET logged_until = ? WHERE batch_id = ?",
                        [(one.expires_at.timestamp() if one.subjects else 0, one.batch_id) for one in leases],
                    )

    def _changed_leases(self, *, closing: bool) -> list[Lease]:
        with self._store.transaction() as database:
            queue.expire(database)
            out = [] if closing else database.execute(_OUT).fetchall()
            back = database.execute(_BACK, [closing]).fetchall()
        now = datetime.now(UTC)

        def lease(batch_id: str, reviewer: str, until: datetime, rows: Sequence[Row] = ()) -> Lease:
            subjects, purposes = zip(*(row[3:] for row in rows), strict=True) if rows else ((), ())
            return Lease(
                batch_id=batch_id,
                reviewer=reviewer,
                desk=self._store.desk,
                subjects=subjects,
                purposes=purposes,
                expires_at=until,
                logged_at=now,
            )

        # With time to spare, or each renewal would need a row.
        spare = self._settings.review_lease_minutes * 30
        return [lease(batch_id, reviewer, now) for batch_id, reviewer in back] + [
            lease(batch_id, reviewer, datetime.fromtimestamp(expires + spare, UTC), list(rows))
            for (batch_id, reviewer, expires), rows in groupby(out, key=lambda row: row[:3])
        ]

    def note_claims(self) -> None:
        """Far quicker than a refresh, so a batch that was pulled elsewhere is honoured within seconds."""
        if (shards := delta.shards(self._lake.location, Lease)) != self._lease_shards:
            with self._lake.snapshot(Review) as snapshot:
                found = claims(snapshot, self._store.desk)
            with self._store.transaction() as database:
                queue.add_claims(database, found)
            self._lease_shards = shards
            self._claimed = frozenset(claim[0] for claim in found)

    def _state(self) -> object:
        return [delta.shards(self._lake.location, table) for table in _FOLLOWED]

    def catch_up(self) -> None:
        """Refresh, if anything has happened that could change the queue."""
        with self._refreshing:
            self.flush()
            self.note_claims()
            with self._store.transaction() as database:
                noted = database.execute(
                    "SELECT batch_id, max(expires) FROM claims GROUP BY batch_id"
                ).fetchall()
            freed = any(
                batch_id not in self._claimed or expires <= time.time() for batch_id, expires in noted
            )
            if freed or self._state() != self._followed:
                self.refresh()

    def refresh(self, more: int = 0) -> None:
        """`more` tasks are fetched beyond the usual window."""
        with self._refreshing:
            started, name = time.time(), self._selection or ""
            with self._flushing:
                with self._store.transaction() as database:
                    generation = (
                        database.execute("INSERT INTO generations VALUES (NULL, ?)", [name]).lastrowid or 0
                    )
                    (settled,) = database.execute("SELECT coalesce(max(seq), 0) FROM decisions").fetchone()
                    held = dict(map(tuple, database.execute(_HELD, [name]).fetchall()))
                    known = _known(database)
                self._store.flush()
                state, snapshot = self._state(), self._lake.snapshot()
            with snapshot:
                if self.serving:
                    snapshot.database.execute("SET threads = 1")
                found = due(
                    self._lake,
                    snapshot,
                    self._settings,
                    self._selection,
                    desk=self._store.desk,
                    window=WINDOW + more,
                    held=list(held.values()),
                    known=known,
                )
            self._write(generation, found)
            with self._store.transaction() as database:
                self._switch(database, generation, settled, started, list(held), found)
            self._sweep()
            self._followed, self._rested = state, time.time() + _REST * (time.time() - started)

    def _write(self, generation: int, found: Due) -> None:
        fields = json_fields([*range(10), 5])  # `free` starts as `wanted`
        for head in _steps(found.head):
            with self._store.transaction() as database:
                database.execute(
                    f"INSERT INTO queue SELECT ?, {fields} FROM json_each(?)",
                    [generation, to_json(head)],
                )
        for bodies in _steps([*found.bodies.questions.items(), *found.bodies.cards.items()]):
            with self._store.transaction() as database:
                database.execute(
                    "INSERT INTO bodies SELECT ?, key, value FROM json_each(?)",
                    [generation, to_json(dict(bodies))],
                )
        for reviews in _steps(found.past, 10):
            with self._store.transaction() as database:
                for review in reviews:
                    task = found.bodies.task(subject_of(review), review.purpose)
                    if task := as_check(task) if task and review.purpose == "check" else task:
                        ledger.adopt(database, review, task)

    def _switch(
        self, database: Connection, generation: int, settled: int, started: float, held: list[str], found: Due
    ) -> None:
        switched = database.execute(
            "INSERT INTO queues VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET generation = excluded.generation, "
            "settled = excluded.settled, totals = excluded.totals WHERE excluded.generation > generation",
            [self._selection or "", generation, settled, msgspec.json.encode(found.totals)],
        )
        if not switched.rowcount:  # another process has put in a newer one
            return
        database.executemany("UPDATE decisions SET standing = 0 WHERE review_id = ?", zip(found.retracted))
        database.execute("DELETE FROM claims WHERE noted < ?", [started])
        queue.add_claims(database, found.claims)
        touched = database.execute(
            "SELECT figure_id FROM items INDEXED BY items_open WHERE state = 'open' "
            "UNION SELECT figure_id FROM decisions WHERE seq > ?1 "
            "UNION SELECT figure_id FROM claims CROSS JOIN queue ON generation = ?2 AND queue.subject = claims.subject",
            [settled, generation],
        )
        queue.recount(database, [row["figure_id"] for row in touched.fetchall()])
        queue.lapse(
            database, _NO_LONGER_DUE, [to_json(held), settled, generation, to_json(found.totals.voided)]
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

    def _send(self) -> None:
        self.flush()
        self.note_claims()
        if self._flushes >= _COMPACT_AFTER:
            self._flushes = 0
            self._lake.compact(Review, Lease)

    def _follow(self) -> None:
        with self._store.transaction() as database:
            used, rows = database.execute(
                "SELECT total(free <= 0), count(*) FROM queues JOIN queue USING (generation) WHERE selection = ?",
                [self._selection or ""],
            ).fetchone()
        if time.time() >= self._rested or (rows >= WINDOW and used > rows / 3):
            self.catch_up()

    def _repeat(self, name: str, step: Callable[[], None]) -> None:
        while not self._stop.wait(_TICK_SECONDS):
            try:
                step()
                self._troubles.pop(name, None)
            # Whatever is wrong with the lake, reviewers can go on, and it may be right again at the next tick.
            except Exception as error:
                if name not in self._troubles:
                    logging.getLogger(__name__).warning(
                        "Cannot %s the lake, and will keep trying: %s", name, error
                    )
                self._troubles[name] = f"cannot {name} the lake: {error}"

    def start(self) -> None:
        """Two threads, so that a long refresh never holds up a flush."""
        for name, step in (("write to", self._send), ("read", self._follow)):
            self._threads.append(threading.Thread(target=self._repeat, args=(name, step), daemon=True))
            self._threads[-1].start()

    def stop(self) -> None:
        self._stop.set()
        try:
            self.flush(closing=True)
        finally:
            for thread in self._threads:
                thread.join()
        self.flush(closing=True)
