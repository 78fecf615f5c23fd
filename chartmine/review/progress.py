"""How far review has got: the lake's totals at the last refresh, with what was decided here since."""

from sqlite3 import Connection

import msgspec

from chartmine.review.due import Totals
from chartmine.review.records import Progress


def totals_of(database: Connection, selection: str) -> tuple[Totals, int]:
    """With the `seq` that they hold up to."""
    totals, settled = database.execute(
        "SELECT totals, settled FROM queues WHERE selection = ?", [selection]
    ).fetchone()
    return msgspec.json.decode(totals, type=Totals), settled


def progress_of(database: Connection, selection: str, reviewer: str) -> Progress:
    totals, settled = totals_of(database, selection)
    mine, everyone, closed = database.execute(
        "SELECT total(adds * (reviewer = ?)), total(adds), total(closes) FROM decisions WHERE seq > ?",
        [reviewer, settled],
    ).fetchone()
    (adjudicated,) = database.execute(
        "SELECT count(*) FROM items WHERE state = 'done' AND purpose = 'adjudication' AND seq > ?",
        [settled],
    ).fetchone()
    done, size = database.execute(
        "SELECT total(state <> 'open'), count(*) FROM items WHERE batch_id = "
        "(SELECT batch_id FROM items WHERE reviewer = ? AND state = 'open' ORDER BY turn LIMIT 1)",
        [reviewer],
    ).fetchone()
    return Progress(
        mine=totals.decided.get(reviewer, 0) + int(mine),
        batch_done=int(done),
        batch_size=size,
        done=sum(n for name, n in totals.decided.items() if name not in totals.voided) + int(everyone),
        left=max(totals.left - int(closed) + adjudicated, 0),
        disputed=max(totals.disputed - adjudicated, 0),
    )
