"""The one door to review for the app and for files. Any thread may call any method."""

from __future__ import annotations

import random
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from sqlite3 import Connection

from msgspec.structs import replace

from chartmine.review import ledger, queue
from chartmine.review.decisions import checked_text, reviewer_name
from chartmine.review.due import claims
from chartmine.review.follower import WINDOW, Follower
from chartmine.review.progress import progress_of, totals_of
from chartmine.review.pulled import hold, release
from chartmine.review.records import Batch, Decision, Gone, Item, NotAllowed, Past, Progress, Refused, Task
from chartmine.review.showing import find, past, shown
from chartmine.review.statistics import Statistics, statistics
from chartmine.review.store import Store
from chartmine.settings import Settings
from storage.lake import Lake
from storage.records.reviews import Review

# With fewer questions than this a refresh takes a second or two, which a lead with no disputes left can wait for.
_SMALL_LAKE = 100_000
_PULL_TRIES = 5


class Desk:
    def __init__(
        self,
        lake: Lake,
        settings: Settings,
        selection: str | None = None,
        *,
        follow: bool = True,
        leads: Callable[[str], bool] | None = None,
    ) -> None:
        """Flushes what an earlier desk left. Without `follow`, later flushes and refreshes are the caller's.

        `leads` tells who is a lead beside those that the settings name.
        """
        self._leads = leads
        self.lake, self.settings, self.selection = lake, settings, selection
        self._name = selection or ""
        self._seconds = settings.review_lease_minutes * 60
        self._store = Store(lake, settings)
        self._follower = Follower(self._store, settings, selection)
        try:
            self._follower.refresh()
        except BaseException:
            self._store.close()
            raise
        self._closed = False
        if follow:
            self._follower.start()

    def __enter__(self) -> Desk:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            try:
                self._follower.stop()
            finally:
                self._store.close()

    def flush(self) -> None:
        self._follower.flush()

    def refresh(self) -> None:
        """Flush, and bring the queue up to date with the lake."""
        self._follower.refresh()

    def is_lead(self, reviewer: str) -> bool:
        named = reviewer_name(reviewer) in map(str.strip, self.settings.review_leads.split(","))
        return named or (self._leads is not None and self._leads(reviewer))

    @contextmanager
    def _working(self, reviewer: str, *, synced: bool = False) -> Iterator[Connection]:
        if reviewer != reviewer_name(reviewer):
            raise Refused("a reviewer's name has no space at either end")
        with self._store.transaction(synced=synced) as database:
            if reviewer in totals_of(database, self._name)[0].voided:
                raise NotAllowed(
                    f"the decisions of {reviewer} were voided, so new ones would not count: ask a lead"
                )
            queue.renew(database, reviewer, self._seconds)
            yield database

    def _available(
        self, database: Connection, reviewer: str, size: int, *, adjudicate: bool = False, idle: bool = True
    ) -> list[list[Task]]:
        share = self.settings.review_check_share
        for again in (False, True) if idle and not adjudicate else (False,):
            if piles := queue.available(
                database, self._name, reviewer, size, check_share=share, adjudicate=adjudicate, again=again
            ):
                return piles
        return []

    def _next(self, reviewer: str, count: int, *, blind: bool, adjudicate: bool) -> list[Item]:
        query = (
            "SELECT items.* FROM items WHERE reviewer = ? AND state = 'open' AND (purpose = 'adjudication') = ? "
            "ORDER BY turn LIMIT ?"
        )
        with self._working(reviewer) as database:
            rows = database.execute(query, [reviewer, adjudicate, count]).fetchall()
            if len(rows) < count:
                size = max(count - len(rows), 1 if adjudicate else self.settings.review_batch)
                if piles := self._available(database, reviewer, size, adjudicate=adjudicate, idle=not rows):
                    queue.hand(database, self._name, reviewer, piles, time.time() + self._seconds)
                    rows = database.execute(query, [reviewer, adjudicate, count]).fetchall()
            return [shown(database, row, blind=blind or self.settings.review_blind) for row in rows]

    def next(
        self, reviewer: str, count: int = 1, *, blind: bool = False, adjudicate: bool = False
    ) -> list[Item]:
        """The same items until they are decided or skipped. None are left if the list is empty."""
        if adjudicate and not self.is_lead(reviewer):
            raise NotAllowed("only a lead can adjudicate: the setting `review_leads` names them")
        self._follower.serving = True
        if items := self._next(reviewer, count, blind=blind, adjudicate=adjudicate):
            return items
        with self._store.transaction() as database:
            small = totals_of(database, self._name)[0].questions < _SMALL_LAKE
        # The last decisions may have made more work: a top-up, a dispute, a second opinion.
        if (small or not adjudicate) and not self._follower.trouble:
            self._follower.catch_up()
        return self._next(reviewer, count, blind=blind, adjudicate=adjudicate)

    def item(self, reviewer: str, item_id: str) -> Item:
        """A key that was not shown before is not shown now."""
        with self._working(reviewer) as database:
            return shown(database, find(database, reviewer, item_id), blind=True)

    def answer(self, reviewer: str, item_id: str, response: str) -> Item:
        """Record a blind answer, and reveal the key. Only the first counts, and none once the key was shown."""
        response = checked_text(response, "the answer")
        with self._working(reviewer) as database:
            database.execute(
                "UPDATE items SET response = ?, seen = 1 WHERE item_id = ? AND reviewer = ? AND NOT seen",
                [response, item_id, reviewer],
            )
            return shown(database, find(database, reviewer, item_id), blind=False)

    def decide(self, reviewer: str, item_id: str, decision: Decision) -> Past:
        """Once this returns, the decision is on the disk. The same one again changes nothing."""
        with self._working(reviewer, synced=True) as database:
            item = find(database, reviewer, item_id)
            on_key = decision.verdict in ("accept", "edit") and item["subject"] != item["figure_id"]
            if on_key and not item["seen"]:
                raise Refused("give your own answer first: you have not seen the key")
            logged = ledger.decide(database, item, decision, time.time() + self._seconds)
            return past(database, logged, blind=True)

    def skip(self, reviewer: str, item_id: str) -> None:
        """The question goes to someone else."""
        with self._working(reviewer) as database:
            ledger.skip(database, find(database, reviewer, item_id))

    def unskip(self, reviewer: str) -> int:
        """Let what the reviewer skipped come to them again. Gives how many those are."""
        with self._working(reviewer) as database:
            return database.execute(
                "UPDATE items SET state = 'lapsed' WHERE state = 'skipped' AND item_id IN "
                "(SELECT item_id FROM decisions WHERE reviewer = ? AND standing AND verdict = 'skip')",
                [reviewer],
            ).rowcount

    def undo(self, reviewer: str, review_id: str | None = None) -> Item | None:
        """Take back a decision, by default the newest one or skip. None if there is none."""
        with self._working(reviewer, synced=True) as database:
            if (last := ledger.last_action(database, reviewer, review_id)) is None:
                return None
            try:
                ledger.undo(database, last, time.time() + self._seconds)
                return shown(database, find(database, reviewer, last["item_id"]), blind=True)
            except Gone as error:
                # Raised once the skip is struck off, so that the next undo gets past it.
                gone = error
        raise gone

    def leave(self, reviewer: str) -> None:
        """Give back what the reviewer holds."""
        with self._store.transaction() as database:
            queue.lapse(database, "reviewer = ?", [reviewer])

    def history(self, reviewer: str, limit: int = 50, offset: int = 0) -> list[Past]:
        """The reviewer's standing decisions, newest first."""
        with self._store.transaction() as database:
            rows = database.execute(
                "SELECT * FROM decisions WHERE reviewer = ? AND standing AND verdict <> 'skip' "
                "ORDER BY decided DESC LIMIT ? OFFSET ?",
                [reviewer, limit, offset],
            ).fetchall()
            return [past(database, row, blind=True) for row in rows]

    def progress(self, reviewer: str) -> Progress:
        with self._store.transaction() as database:
            counted = progress_of(database, self._name, reviewer)
        return replace(counted, lead=self.is_lead(reviewer), trouble=self._follower.trouble)

    def statistics(self) -> Statistics:
        self.flush()
        return statistics(self.lake)

    def _claim(self, batch_id: str, reviewer: str, size: int, expires_at: datetime) -> tuple[Batch, set[str]]:
        """With the batches that were known to be out."""
        with self._working(reviewer) as database:
            tasks = [task for pile in self._available(database, reviewer, size) for task in pile][:size]
            until = expires_at.timestamp()
            queue.add_claims(
                database,
                [(batch_id, reviewer, task.subject, until, task.purpose != "check") for task in tasks],
            )
            known = {row["batch_id"] for row in database.execute("SELECT DISTINCT batch_id FROM claims")}
        return Batch(batch_id, reviewer, expires_at, tuple(tasks)), known

    def lease(self, reviewer: str, size: int, days: float = 7, batch_id: str | None = None) -> Batch:
        """At most `size` tasks for a file. With none, nothing is recorded."""
        batch_id = batch_id or uuid.uuid4().hex[:12]
        for tries in range(_PULL_TRIES):
            if tries or size > WINDOW / 2:
                time.sleep(random.uniform(0, tries))
                self._follower.refresh(size)
            else:
                self._follower.catch_up()
            batch, known = self._claim(batch_id, reviewer, size, datetime.now(UTC) + timedelta(days=days))
            if not batch.tasks:
                return batch
            hold(self.lake, batch)
            # Of two machines that claim at once, at least the later sees the other here, and steps back.
            with self.lake.snapshot(Review) as snapshot:
                found = claims(snapshot, self._store.desk)
            taken = {subject for other, _, subject, _, holds in found if holds and other not in known}
            if taken.isdisjoint(task.subject for task in batch.tasks):
                return batch
            release(self.lake, batch.batch_id)
        raise Refused("other machines keep taking the same questions: try again")
