"""What a reviewer sees of their items and decisions. Each function runs inside its caller's transaction."""

from sqlite3 import Connection, Row
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from chartmine.review.decisions import answered_right
from chartmine.review.records import Gone, Item, Past, Task
from storage.records.questions import Question
from storage.records.reviews import Review

_Q = TypeVar("_Q", bound=Question)


def keyless(question: _Q) -> _Q:
    """Without its key, and whatever would give that away."""
    return replace(
        question, answer="", answerable=True, tolerance=None, template=None, evidence=None, checks=()
    )


def find(database: Connection, reviewer: str, item_id: str) -> Row:
    row: Row | None = database.execute(
        "SELECT * FROM items WHERE item_id = ? AND reviewer = ?", [item_id, reviewer]
    ).fetchone()
    if row is None:
        raise Gone("that item was not given to you")
    return row


def logged_review(row: Row) -> Review:
    return msgspec.json.decode(row["review"], type=Review)


def task_of(database: Connection, item: Row) -> Task:
    """With the figure's kind as it was last corrected here."""
    task = msgspec.json.decode(item["task"], type=Task)
    corrected = database.execute(
        "SELECT review FROM decisions WHERE figure_id = ? AND verdict = 'correct' AND standing ORDER BY decided DESC",
        [item["figure_id"]],
    ).fetchone()
    if corrected is None or (edit := logged_review(corrected).edit) is None:
        return task
    return replace(
        task, figure=replace(task.figure, kind=edit.kind, chart_types=edit.chart_types or (), unsure=False)
    )


def shown(database: Connection, item: Row, *, blind: bool) -> Item:
    task, response = task_of(database, item), item["response"]
    question = task.question
    hidden = blind and question is not None and not item["seen"] and task.purpose != "adjudication"
    if question and hidden:
        question = keyless(question)
    elif not item["seen"]:
        database.execute("UPDATE items SET seen = 1 WHERE item_id = ?", [item["item_id"]])
    return Item(
        item_id=item["item_id"],
        figure=task.figure,
        question=question,
        doubts=task.doubts,
        votes=task.votes,
        hidden=hidden,
        response=response,
        response_matches=answered_right(response, question) if question and response else None,
        place=item["place"],
        of=item["pile_size"],
    )


def past(database: Connection, decision: Row, *, blind: bool) -> Past:
    review = logged_review(decision)
    return Past(
        review_id=review.review_id,
        verdict=review.verdict,
        reason=review.reason,
        note=review.note,
        made=review.edit.question if review.edit else None,
        decided_at=review.decided_at,
        item=shown(database, find(database, review.reviewer, decision["item_id"]), blind=blind),
    )
