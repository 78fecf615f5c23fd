from chartmine.pipeline.job import Source
from chartmine.pipeline.line import Line
from chartmine.pipeline.stages import STAGES

EXTRACT, CLASSIFY, READ = STAGES[:3]
QUICK, SLOW, NEW = (Source(name, name, name) for name in ("quick", "slow", "new"))


def begun():
    line = Line([EXTRACT, CLASSIFY, READ], [[QUICK, SLOW], [NEW]])
    assert line.take() == (EXTRACT, [QUICK, SLOW])
    return line


def test_a_committed_paper_goes_on_before_a_slow_one_ends_or_a_new_one_starts():
    line = begun()
    line.hold(EXTRACT, QUICK)
    line.release()
    assert line.take() == (CLASSIFY, [QUICK])


def test_the_next_batch_fills_in_while_no_paper_is_committed():
    line = begun()
    line.hold(EXTRACT, QUICK)
    assert line.take() == (EXTRACT, [NEW])
    assert line.take() is None
    assert line


def test_a_slow_paper_catches_up_first():
    line = begun()
    line.advance(CLASSIFY, [QUICK])
    line.advance(EXTRACT, [SLOW])
    assert [line.take() for _ in range(3)] == [(CLASSIFY, [SLOW]), (READ, [QUICK]), (EXTRACT, [NEW])]
    line.hold(READ, QUICK)
    assert not line
