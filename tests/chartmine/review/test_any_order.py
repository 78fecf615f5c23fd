import random
from contextlib import suppress

import pytest

from chartmine.review.records import Decision, Draft, Refused
from tests.chartmine.review.desks import ACCEPT, REJECT, desk_at, states, work
from tests.made_up import made_up_lake, rows

NAMES = "abc"
DECISIONS = [
    *[ACCEPT] * 12,
    *[REJECT] * 3,
    Decision(verdict="edit", draft=Draft(answer="4")),
    Decision(verdict="reject_figure"),
    Decision(verdict="correct", kind="other"),
    Decision(verdict="correct", kind="data_chart"),
]


def act(desk, name, lots):
    action = lots.choices(("decide", "skip", "undo", "change", "take back", "leave"), (10, 2, 3, 1, 1, 1))[0]
    if action in ("decide", "skip"):
        for item in desk.next(name):
            if action == "skip":
                desk.skip(name, item.item_id)
            else:
                desk.decide(name, item.item_id, lots.choice(DECISIONS))
    elif action == "undo":
        desk.undo(name)
    elif action == "leave":
        desk.leave(name)
    elif history := desk.history(name):
        past = lots.choice(history)
        if action == "change":
            desk.decide(name, past.item.item_id, lots.choice(DECISIONS))
        else:
            desk.undo(name, past.review_id)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_whatever_reviewers_do_each_question_ends_with_as_many_opinions_as_were_asked(tmp_path, seed):
    lake, lots, opinions = (
        made_up_lake(tmp_path, papers=5, figures=10, questions=4),
        random.Random(seed),
        1 + seed % 2,
    )
    with desk_at(lake, batch=6, double_share=opinions - 1, check_share=0.1) as desk:
        for step in range(1, 301):
            with suppress(Refused):
                act(desk, lots.choice(NAMES), lots)
            if step % 75 == 0:
                mine = [desk.progress(name).mine for name in NAMES]
                desk.refresh()
                assert mine == [desk.progress(name).mine for name in NAMES]
        for name in NAMES:
            desk.unskip(name)
            work(desk, name)
        assert "unreviewed" not in states(desk).values()
    counts = """
        SELECT count(*), min(review_state) FROM review.standing JOIN review_states USING (question_id)
        WHERE purpose = 'review' GROUP BY question_id
    """
    assert all(n == opinions or (n < opinions and state == "rejected") for n, state in rows(lake, counts))
