"""Shorthands for working at a desk."""

from chartmine.review.desk import Desk
from chartmine.review.records import Decision
from chartmine.settings import Settings
from tests.made_up import rows

ACCEPT = Decision(verdict="accept")
REJECT = Decision(verdict="reject", reason="wrong_key")


def desk_at(lake, selection=None, follow=False, **settings):
    """The settings are named without their `review_`."""
    named = {f"review_{name}": value for name, value in settings.items()}
    return Desk(lake, Settings(**named), selection, follow=follow)


def ids(items):
    return [(item.question.question_id if item.question else item.figure.figure_id) for item in items]


def work(desk, reviewer, decision=ACCEPT, most=1000, **how):
    """Decide until nothing is left. `decision` may be a function of the item."""
    seen = []
    while len(seen) < most and (items := desk.next(reviewer, **how)):
        desk.decide(reviewer, items[0].item_id, decision(items[0]) if callable(decision) else decision)
        seen += items
    return seen


def states(desk):
    desk.flush()
    return dict(rows(desk.lake, "SELECT question_id, review_state FROM review_states"))
