"""The head of the queue in SQLite: who may take what, and who holds what."""

import random
import sqlite3
import time
import uuid
from collections.abc import Iterable, Sequence
from itertools import groupby
from sqlite3 import Connection

import msgspec
from msgspec.structs import replace

from chartmine.review.checks import as_check
from chartmine.review.due import Claim, card_from, question_from, votes_from
from chartmine.review.records import Task
from chartmine.review.store import json_fields, to_json

# The lake's views decide what is due. This only takes off what they cannot know yet, or what is merely leased.
_RECOUNT = """
    UPDATE queue SET free = CASE WHEN EXISTS (
        SELECT 1 FROM decisions d WHERE d.figure_id = queue.figure_id
            AND d.verdict IN ('reject_figure', 'reject_reading', 'correct')
            AND d.standing AND d.seq > q.settled AND (d.fells = 'figure' OR d.fells = 'reading' AND queue.from_reading)
    ) THEN 0 ELSE wanted - (
        SELECT count(*) FROM items i WHERE i.subject = queue.subject AND i.purpose <> 'check'
            AND i.reviewer IS NOT queue.heard
            AND (i.state = 'open' OR i.state = 'done' AND i.seq > q.settled)
    ) - (
        SELECT count(*) FROM claims c WHERE c.subject = queue.subject AND holds AND c.reviewer IS NOT queue.heard
    ) END
    FROM queues q WHERE q.generation = queue.generation AND queue.figure_id = ?
"""
# A question that a reviewer met as a check is left to the others, unless `:again` says that nothing else is left.
_AVAILABLE = """
    SELECT queue.*, EXISTS (SELECT 1 FROM items WHERE subject = queue.subject AND reviewer = :reviewer
        AND purpose = 'check') AS met
    FROM queues q JOIN queue INDEXED BY queue_free USING (generation)
    WHERE selection = :selection AND free > 0 AND (purpose = 'adjudication') = :adjudicate AND heard IS NOT :reviewer
        AND NOT EXISTS (
            SELECT 1 FROM items i WHERE i.subject = queue.subject AND i.reviewer = :reviewer AND (
                i.state = 'open' OR (i.purpose = 'adjudication') = :adjudicate AND (
                    i.state = 'skipped'
                    OR i.state = 'done' AND CASE WHEN i.purpose = 'check' THEN NOT :again ELSE i.seq > q.settled END
                )
            )
        )
        AND NOT EXISTS (SELECT 1 FROM claims c WHERE c.subject = queue.subject AND c.reviewer = :reviewer)
    ORDER BY place
"""
_HAND = """
    INSERT INTO items (item_id, reviewer, subject, purpose, figure_id, from_reading, batch_id, turn,
        place, pile_size, state, task)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'open', ?)
    ON CONFLICT (subject, reviewer, purpose) DO UPDATE SET batch_id = excluded.batch_id, turn = excluded.turn,
        place = excluded.place, pile_size = excluded.pile_size, state = 'open', task = excluded.task
"""


def recount(database: Connection, figure_ids: Iterable[str]) -> None:
    database.executemany(_RECOUNT, [(figure_id,) for figure_id in set(figure_ids)])


def lapse(database: Connection, condition: str, values: Sequence[object] = ()) -> None:
    """Take back the open items that meet the SQL condition."""
    taken = database.execute(
        f"UPDATE items INDEXED BY items_open SET state = 'lapsed' WHERE state = 'open' "
        f"AND ({condition}) RETURNING figure_id",
        values,
    )
    recount(database, [row["figure_id"] for row in taken.fetchall()])


def expire(database: Connection) -> None:
    lapse(database, "(SELECT expires FROM batches b WHERE b.batch_id = items.batch_id) <= ?", [time.time()])


def yield_to_claims(database: Connection) -> None:
    """A file cannot be called back, so where both hold a question the app lets go."""
    lapse(
        database,
        "purpose <> 'check' AND subject IN (SELECT subject FROM claims WHERE holds) AND EXISTS ("
        "SELECT 1 FROM queues JOIN queue USING (generation) WHERE queue.subject = items.subject AND free < 0)",
    )


def add_claims(database: Connection, claims: Sequence[Claim]) -> None:
    """Only a refresh takes claims away, because only it knows what was decided under them."""
    if not claims:
        return
    now, rows = time.time(), to_json(claims)
    added = database.execute(
        f"INSERT OR IGNORE INTO claims SELECT {json_fields(range(5))}, ? FROM json_each(?) RETURNING subject",
        [now, rows],
    ).fetchall()
    figures = database.execute(
        "SELECT DISTINCT figure_id FROM queues JOIN queue USING (generation) "
        "WHERE subject IN (SELECT value FROM json_each(?))",
        [to_json([row["subject"] for row in added])],
    )
    recount(database, [row["figure_id"] for row in figures.fetchall()])
    yield_to_claims(database)


def _panel(task: Task) -> tuple[str, int]:
    """A panel's questions come together, so that its axes and legend are learnt once."""
    evidence = task.question and task.question.evidence
    if evidence and evidence.points:
        return evidence.points[0].graphic_id, evidence.points[0].panel
    return (evidence.nodes[0].graphic_id if evidence and evidence.nodes else ""), 0


def _tasks(database: Connection, pile: Sequence[sqlite3.Row], check_share: float) -> list[Task]:
    ids = [pile[0]["figure_id"], *(row["subject"] for row in pile)]
    found = database.execute(
        "SELECT id, body FROM bodies WHERE generation = ? AND id IN (SELECT value FROM json_each(?))",
        [pile[0]["generation"], to_json(ids)],
    )
    body = dict(map(tuple, found.fetchall()))
    card, tasks = card_from(body.pop(ids[0])), []
    for row in pile:
        task = Task(figure=card, question=question_from(body.get(row["subject"])), purpose=row["purpose"])
        # The lot is not seeded: a reviewer who has the settings must not be able to tell.
        if task.purpose != "adjudication" and not row["met"] and random.random() < check_share:
            task = as_check(task) or task
        tasks.append(replace(task, doubts=tuple(row["doubts"].split()), votes=votes_from(row["votes"])))
    return sorted(tasks, key=_panel)


def available(
    database: Connection,
    selection: str,
    reviewer: str,
    size: int,
    *,
    check_share: float,
    adjudicate: bool = False,
    again: bool = False,
) -> list[list[Task]]:
    """Whole piles, each on one figure, until there are `size` tasks."""
    expire(database)
    values = {"selection": selection, "reviewer": reviewer, "adjudicate": adjudicate, "again": again}
    rows, piles = database.execute(_AVAILABLE, values), []
    for _, pile in groupby(rows, key=lambda row: row["pile"]):
        piles.append(list(pile))
        if (size := size - len(piles[-1])) <= 0:
            break
    rows.close()
    return [_tasks(database, pile, check_share) for pile in piles]


def from_reading(task: Task) -> bool:
    question = task.question
    return question is not None and (question.origin == "computed" or question.variant_id is not None)


def hand(
    database: Connection, selection: str, reviewer: str, piles: Sequence[Sequence[Task]], expires: float
) -> None:
    """Lease the piles as one batch, behind what the reviewer already holds."""
    batch_id = uuid.uuid4().hex
    database.execute(
        "INSERT INTO batches (batch_id, reviewer, selection, expires) VALUES (?, ?, ?, ?)",
        [batch_id, reviewer, selection, expires],
    )
    (last,) = database.execute(
        "SELECT coalesce(max(turn), 0) FROM items WHERE reviewer = ? AND state = 'open'", [reviewer]
    ).fetchone()
    placed = [(task, place, len(pile)) for pile in piles for place, task in enumerate(pile, 1)]
    database.executemany(
        _HAND,
        [
            (
                *(
                    uuid.uuid4().hex,
                    reviewer,
                    task.subject,
                    task.purpose,
                    task.figure.figure_id,
                    from_reading(task),
                ),
                *(batch_id, turn, place, of, msgspec.json.encode(task)),
            )
            for turn, (task, place, of) in enumerate(placed, last + 1)
        ],
    )
    recount(database, (pile[0].figure.figure_id for pile in piles))


def renew(database: Connection, reviewer: str, seconds: float) -> None:
    """Most calls change nothing, which spares a write to the disk."""
    database.execute(
        "UPDATE batches SET expires = ?1 + ?2 WHERE expires < ?1 + 0.95 * ?2 "
        "AND batch_id IN (SELECT batch_id FROM items WHERE reviewer = ?3 AND state = 'open')",
        [time.time(), seconds, reviewer],
    )
