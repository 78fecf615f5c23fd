"""Making decisions in SQLite, and taking them back. Each function runs inside its caller's transaction."""

import uuid
from datetime import UTC, datetime
from operator import attrgetter
from sqlite3 import Connection, Row

import msgspec
from msgspec.structs import replace

from chartmine.review import queue
from chartmine.review.decisions import ON_QUESTION, review_of
from chartmine.review.records import Decision, Gone, Refused, Task
from chartmine.review.showing import find, logged_review, task_of
from storage.records.figures import ASKED_KINDS
from storage.records.reviews import Review

_GIST = attrgetter("verdict", "reason", "note", "edit")


def _fells(review: Review) -> str | None:
    not_asked = (
        review.verdict == "correct" and review.edit is not None and review.edit.kind not in ASKED_KINDS
    )
    if review.verdict == "reject_figure" or not_asked:
        return "figure"
    return "reading" if review.verdict == "reject_reading" else None


def _next_seq(database: Connection) -> int:
    return int(database.execute("SELECT coalesce(max(seq), 0) + 1 FROM decisions").fetchone()[0])


def _log(
    database: Connection, review: Review, item_id: str, seq: int, *, adds: int = 0, closes: int = 0
) -> Row:
    # A skip is the desk's own business, unless an answer came before it.
    local = seq == 0 or (review.verdict == "skip" and review.response is None)
    (row,) = database.execute(
        "INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING *",
        [
            *(review.review_id, seq, review.reviewer, item_id, review.figure_id, review.verdict),
            *(review.decided_at.timestamp(), _fells(review), review.verdict != "undo", adds, closes, local),
            msgspec.json.encode(review),
        ],
    ).fetchall()
    logged: Row = row
    return logged


def _strike(database: Connection, review_id: str) -> None:
    database.execute("UPDATE decisions SET standing = 0 WHERE review_id = ?", [review_id])


def _earlier(database: Connection, review: Review, item_id: str) -> Row | None:
    """The reviewer's standing decision that this one repeats or replaces."""
    verdicts = ON_QUESTION if review.verdict in ON_QUESTION else (review.verdict,) * 3
    rows: list[Row] = database.execute(
        "SELECT * FROM decisions INDEXED BY decisions_figure "
        "WHERE figure_id = ? AND verdict IN (?, ?, ?) AND reviewer = ? AND standing",
        [review.figure_id, *verdicts, review.reviewer],
    ).fetchall()
    if review.verdict in ON_QUESTION:
        return next((row for row in rows if row["item_id"] == item_id), None)
    return next((row for row in rows if logged_review(row).question_id == review.question_id), None)


def _reopen(
    database: Connection, reviewer: str, condition: str, values: list[object], seq: int, expires: float
) -> int:
    """Put items back at the front of the reviewer's batch, in their order."""
    (front,) = database.execute(
        "SELECT min(coalesce(min(turn), 0), 0) FROM items WHERE reviewer = ? AND state = 'open'", [reviewer]
    ).fetchone()
    rows = database.execute(
        "UPDATE items SET state = 'open', seq = ?, turn = ? - pile_size - 1 + place, batch_id = "
        "coalesce(batch_id, item_id) "
        f"WHERE reviewer = ? AND {condition} RETURNING batch_id",
        [seq, front, reviewer, *values],
    ).fetchall()
    database.executemany(
        "INSERT INTO batches (batch_id, reviewer, selection, expires) VALUES (?, ?, '', ?) "
        "ON CONFLICT DO UPDATE SET expires = excluded.expires",
        [(row["batch_id"], reviewer, expires) for row in rows],
    )
    return len(rows)


def _fell(database: Connection, figure_id: str, seq: int) -> int:
    """Open items fall with the decisions that stand on their figure."""
    return database.execute(
        "UPDATE items INDEXED BY items_figure SET state = 'fallen', seq = ?1 WHERE figure_id = ?2 "
        "AND state = 'open' AND EXISTS ("
        "SELECT 1 FROM decisions d WHERE d.figure_id = ?2 AND d.standing "
        "AND (d.fells = 'figure' OR d.fells = 'reading' AND items.from_reading))",
        [seq, figure_id],
    ).rowcount


def _retract(database: Connection, earlier: Row, seq: int, expires: float) -> int:
    """How many tasks are open again that had fallen with it."""
    _strike(database, earlier["review_id"])
    if not earlier["fells"]:
        return 0
    condition = "figure_id = ? AND state = 'fallen'"
    reopened = _reopen(database, earlier["reviewer"], condition, [earlier["figure_id"]], seq, expires)
    return reopened - _fell(database, earlier["figure_id"], seq)


def _require_claim(database: Connection, item: Row) -> None:
    """An item that lapsed or was skipped can be taken up again, so long as the queue still has room on it."""
    if item["state"] == "fallen":
        raise Gone("that question fell with a decision on its figure: undo that first")
    if item["state"] in ("open", "done") or item["purpose"] == "check":
        return
    room = database.execute(
        "SELECT 1 FROM queues JOIN queue USING (generation) WHERE subject = ? AND free > 0 "
        "AND (purpose = 'adjudication') = ? AND heard IS NOT ?",
        [item["subject"], item["purpose"] == "adjudication", item["reviewer"]],
    ).fetchone()
    if room is None:
        raise Gone("that question has gone to someone else, or needs no review any more")


def decide(database: Connection, item: Row, decision: Decision, expires: float) -> Row:
    task = task_of(database, item)
    review = review_of(
        task,
        decision,
        item["reviewer"],
        review_id=uuid.uuid4().hex,
        batch_id=item["batch_id"],
        response=item["response"],
    )
    seq, closes = _next_seq(database), 0
    finishes = review.verdict in ON_QUESTION or (task.question is None and review.verdict == "correct")
    if finishes:
        _require_claim(database, item)
    if earlier := _earlier(database, review, item["item_id"]):
        old = logged_review(earlier)
        same = _GIST(old) == _GIST(review)
        if same and (not finishes or item["state"] == "done"):
            return earlier
        review = replace(review, supersedes=old.review_id)
        closes -= _retract(database, earlier, seq, expires)
    if finishes:
        closes += item["state"] != "done"
        database.execute("UPDATE items SET state = 'done', seq = ? WHERE item_id = ?", [seq, item["item_id"]])
    logged = _log(database, review, item["item_id"], seq, adds=earlier is None, closes=closes)
    if logged["fells"]:
        fallen = _fell(database, review.figure_id, seq)
        database.execute("UPDATE decisions SET closes = closes + ? WHERE seq = ?", [fallen, seq])
    if earlier or logged["fells"] or item["state"] != "open":
        queue.recount(database, [review.figure_id])
    return logged


def skip(database: Connection, item: Row) -> None:
    if item["state"] not in ("open", "lapsed"):
        return
    review = Review(
        review_id=uuid.uuid4().hex,
        question_id=None if item["subject"] == item["figure_id"] else item["subject"],
        figure_id=item["figure_id"],
        reviewer=item["reviewer"],
        verdict="skip",
        purpose=item["purpose"],
        response=item["response"],
        batch_id=item["batch_id"],
        decided_at=datetime.now(UTC),
    )
    _log(database, review, item["item_id"], _next_seq(database))
    database.execute("UPDATE items SET state = 'skipped' WHERE item_id = ?", [item["item_id"]])
    queue.recount(database, [item["figure_id"]])


def _unskip(database: Connection, last: Row, item: Row, expires: float) -> None:
    _strike(database, last["review_id"])
    database.execute("UPDATE items SET state = 'lapsed' WHERE item_id = ?", [item["item_id"]])
    _require_claim(database, item)
    _reopen(database, item["reviewer"], "item_id = ?", [item["item_id"]], item["seq"], expires)


def last_action(database: Connection, reviewer: str, review_id: str | None) -> Row | None:
    """A skip counts only while its item is still skipped."""
    row: Row | None = database.execute(
        "SELECT d.* FROM decisions d JOIN items i USING (item_id) WHERE d.reviewer = ?1 AND standing "
        "AND (?2 IS NULL OR review_id = ?2) AND (verdict <> 'skip' OR i.state = 'skipped') "
        "ORDER BY decided DESC LIMIT 1",
        [reviewer, review_id],
    ).fetchone()
    if row is None and review_id is not None:
        raise Refused("you have no such decision, or it was taken back already")
    return row


def undo(database: Connection, last: Row, expires: float) -> None:
    """Raises `Gone` for a skipped question that another reviewer has taken. The caller still commits."""
    item, old = find(database, last["reviewer"], last["item_id"]), logged_review(last)
    if old.verdict == "skip":
        _unskip(database, last, item, expires)
    else:
        seq = _next_seq(database)
        reopened = _retract(database, last, seq, expires)
        if old.verdict in ON_QUESTION or (old.verdict == "correct" and item["subject"] == item["figure_id"]):
            reopened += _reopen(database, old.reviewer, "item_id = ?", [item["item_id"]], seq, expires)
            reopened -= _fell(database, old.figure_id, seq)
        taken_back = Review(
            review_id=uuid.uuid4().hex,
            question_id=old.question_id,
            figure_id=old.figure_id,
            reviewer=old.reviewer,
            verdict="undo",
            supersedes=old.review_id,
            purpose=old.purpose,
            decided_at=datetime.now(UTC),
        )
        _log(database, taken_back, item["item_id"], seq, adds=-1, closes=-reopened)
    queue.recount(database, [old.figure_id])


def adopt(database: Connection, review: Review, task: Task) -> None:
    """Take over a decision from the lake, so that its reviewer can go back to it here."""
    if database.execute("SELECT 1 FROM decisions WHERE review_id = ?", [review.review_id]).fetchone():
        return
    ((item_id,),) = database.execute(
        "INSERT INTO items (item_id, reviewer, subject, purpose, figure_id, from_reading, state, seen, response, task) "
        "VALUES (?, ?, ?, ?, ?, ?, 'done', 1, ?, ?) ON CONFLICT (subject, reviewer, purpose) "
        "DO UPDATE SET state = 'done', seen = 1 RETURNING item_id",
        [
            *(uuid.uuid4().hex, review.reviewer, task.subject, task.purpose, review.figure_id),
            *(queue.from_reading(task), review.response, msgspec.json.encode(task)),
        ],
    ).fetchall()
    earlier = _earlier(database, review, item_id)
    _log(database, review, item_id, 0)
    if earlier:
        newer = earlier["decided"] > review.decided_at.timestamp()
        _strike(database, review.review_id if newer else earlier["review_id"])
