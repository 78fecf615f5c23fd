"""When the SQLite file and the lake are brought into step."""

import logging
import threading
import time
from collections.abc import Callable

from chartmine.review import queue
from chartmine.review.due import claims, due
from chartmine.review.generations import Generation
from chartmine.review.leases import changed_leases, log_leases
from chartmine.review.store import Store
from chartmine.settings import Settings
from storage.lake import delta
from storage.records.reviews import Lease, Review, Ruling, SpotCheck
from storage.records.selections import Draw, Selection
from storage.records.work import Unit

WINDOW = 4000
"""Tasks of a lane that are kept in SQLite: for twenty reviewers, the work of ten minutes or more."""
_TICK_SECONDS = 2
# After a refresh the follower rests this many times as long, so that on a large lake it leaves most of a core.
_REST = 4
_COMPACT_AFTER = 40  # flushes, each of which makes a shard
_FOLLOWED = (Unit, Review, Ruling, SpotCheck, Selection, Draw)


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
            spare = self._settings.review_lease_minutes * 60 / 2
            # Read first, so that a batch is given back in the lake only after its decisions are there.
            leases = changed_leases(self._store, spare, closing=closing) if self.serving else []
            if self._store.flush() or leases:
                self._flushes += 1
            if leases:
                log_leases(self._store, leases)

    def _note_claims(self) -> None:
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
            self._note_claims()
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
            with self._flushing:
                generation = Generation(self._store, self._selection)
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
                    held=list(generation.held.values()),
                    known=generation.known,
                )
            generation.install(found)
            self._followed, self._rested = state, time.time() + _REST * (time.time() - generation.started)

    def _send(self) -> None:
        self.flush()
        self._note_claims()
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
