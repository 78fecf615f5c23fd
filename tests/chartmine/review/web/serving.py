"""A small lake with hostile text, and the app over it."""

import threading
from contextlib import contextmanager

from msgspec.structs import replace
from starlette.testclient import TestClient

from chartmine.review.desk import Desk
from chartmine.review.web import server
from chartmine.review.web.app import build_app
from chartmine.settings import Settings
from storage.lake import Lake
from storage.records.failures import Abstention, Cause, Failure
from storage.records.figures import Figure, GraphicReading, Paper
from storage.records.questions import Check, Evidence, EvidenceNode, EvidencePoint, Question
from storage.records.reading import Axis, Edge, Graph, Node, Panel, Reading, Series
from tests.made_up import attempt, built_once, paper_attempts

HOSTILE = """<img src=x onerror="document.title='ran'"><script>document.title='ran'</script></p>'"${1}&amp;"""
SECRET = "found_by_the_key"
"""In a question's evidence and checks, which would give its key away."""
EDGE = Edge("n1", "n2", path=((10, 10), (40, 30)))

_X = Axis("x", "linear", (0, 10), (10, 70))
_Y = Axis("y", "linear", (0, 100), (50, 10))
READING = Reading(
    "read",
    panels=(Panel(HOSTILE, (10, 10, 70, 50), _X, _Y, (Series(HOSTILE, "scatter", None, ((5, 25),)),)),),
    graph=Graph((Node("n1", HOSTILE), Node("n2", "End")), (EDGE,)),
    size=(80, 60),
)
"""Its graphic is drawn at two pixels to the point."""


def _hostile(record):
    match record:
        case Paper():
            return replace(record, title=HOSTILE)
        case Figure():
            return replace(record, caption=f"{record.caption} {HOSTILE}", context=(HOSTILE,))
        case Question():
            graphic_id = f"{record.figure_id}-g"
            point = EvidencePoint(graphic_id, 0, HOSTILE, 5, 25, (75, 75, 85, 85))
            node = EvidenceNode(graphic_id, "n1", HOSTILE, (0, 0, 30, 20))
            return replace(
                record,
                question=f"{record.question} {HOSTILE}",
                options=("1", "2", "3", HOSTILE),
                evidence=Evidence(SECRET, (point,), (EDGE,), (node,)),
                checks=(Check("reading", True, f"{SECRET} {HOSTILE}"),),
            )
    return record


@built_once
def hostile_lake(path, figures=2, questions=3):
    lake = Lake(str(path), create=True)
    made = paper_attempts(lake, "p0", figures, questions)
    troubles = (
        Failure("p0", "p0-f0", "read", Cause.TIMEOUT, HOSTILE),
        Abstention("p0", "p0-f0", "p0-f0-g", "questions", "too_small", HOSTILE),
    )
    readings = [GraphicReading(f"p0-f{n}-g", READING, "data_chart", ("scatter",)) for n in range(figures)]
    lake.commit(
        [
            *(replace(one, records=tuple(map(_hostile, one.records))) for one in made),
            attempt("p0", *readings, *troubles, stage="read"),
        ]
    )
    return lake


@contextmanager
def app_over(lake, tokens=None, hosts=(), exam=None, **settings):
    """Once it is left, every decision is in the lake."""
    settings = Settings(lake=lake.url, **settings)
    with Desk(lake, settings, leads=tokens and tokens.is_lead) as desk:
        yield build_app(lake, desk, tokens=tokens, hosts=hosts, blind=settings.review_blind, exam=exam)


def client_of(app, **credential):
    """In-process. With a `name` or a `token`, it is signed in."""
    client = TestClient(app, base_url="http://127.0.0.1:8765")
    if credential:
        assert client.post("/api/session", json=credential).status_code == 200
    return client


@contextmanager
def on_loopback(app):
    with server.listen("127.0.0.1", 0) as listener:
        url, running = server.url_of(listener), server.server_of(app)
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        try:
            yield url
        finally:
            running.should_exit = True
            thread.join()
