import shutil

import pytest
from msgspec.structs import replace

from chartmine.evaluation.exams import open_exam, packet_files
from chartmine.evaluation.running import evaluations, load
from storage.lake import Lake
from tests.chartmine.evaluation.exams.drawn import SMALL, invoke, versioned_lake
from tests.chartmine.evaluation.report.sitting import result_of
from tests.chartmine.review.web.browser import Reviewer, chromium, needs_chromium
from tests.chartmine.review.web.serving import HOSTILE, app_over, client_of, on_loopback


@pytest.fixture(scope="module")
def examined_lake(tmp_path_factory):
    lake = versioned_lake(
        tmp_path_factory.mktemp("examining") / "lake",
        change=lambda one: replace(one, question=f"{one.question} {HOSTILE}"),
    )
    for seed, name in enumerate(("quiz", "next")):
        invoke(lake, "exam", "v1", *SMALL, "--name", name, "--seed", seed)
    return lake


@pytest.fixture
def lake(examined_lake, tmp_path):
    return Lake(str(shutil.copytree(examined_lake.url, tmp_path / "lake")))


@pytest.fixture
def exam(lake):
    return open_exam(lake.location, "quiz")


def write(client, item, response):
    body = {"name": "quiz", "question_id": item.question_id, "response": response}
    return client.post("/api/exams/answer", json=body).status_code


def test_an_exam_s_server_sends_its_packet_and_nothing_else(lake, exam):
    image = f"/api/exams/quiz/{exam.items[0].question_id}"
    others = ("/api/progress", "/api/exams/next", "/api/exams/quiz/x")
    with app_over(lake) as app:
        assert [client_of(app, name="a").get(path).status_code for path in others] == [200, 200, 404]
    with app_over(lake, exam="quiz") as app:
        client = client_of(app, name="a")
        assert {client.get(path).status_code for path in others} == {404}
        assert client.post("/api/next", json={}).status_code == 404
        assert client.get(image).content == packet_files(lake.location, exam)[exam.items[0].image]
        assert client_of(app).get(image).status_code == 401
        booklet = client.get("/api/exams/quiz")
    assert booklet.json()["items"][-1]["picks"][0]["text"] == "Cannot be determined"
    assert '"42"' not in booklet.text
    assert not any(row.question_id in booklet.text for row in exam.rows)


def test_a_draft_outlasts_the_server_and_is_final_once_handed_in(lake, exam):
    first = exam.items[0]
    with app_over(lake) as app:
        client = client_of(app, name="a")
        assert [write(client, first, f"Answer: {letter}") for letter in "ABZ"] == [200, 200, 400]
        assert write(client_of(app, name="b"), first, "Answer: C") == 200
    assert evaluations(lake) == []
    with app_over(lake) as app:
        client = client_of(app, name="a")
        for _ in range(2):
            assert client.post("/api/exams/hand-in", json={"name": "quiz"}).json()["evaluation"] == "quiz.a"
        assert write(client, first, "Answer: D") == 409
    assert [one.source for one in evaluations(lake)] == ["person"]
    assert [one.answer.response for one in load(lake, "quiz.a").answers] == ["Answer: B", *[""] * 5]


def test_the_server_does_not_start_on_an_unknown_exam(examined_lake):
    result = invoke(examined_lake, "review", "serve", "--port", 0, "--exam", "final", expect=1)
    assert "the lake has next, quiz" in result.stderr


@needs_chromium
def test_an_exam_is_sat_by_keyboard_and_scored(lake, exam):
    digits = [str((row.options or ("True", "False")).index(row.answer) + 1) for row in exam.rows[:5]]
    with chromium() as browser, app_over(lake, exam="quiz") as app, on_loopback(app) as url:
        one = Reviewer(browser, url, "a")
        assert HOSTILE in one.text(".wording")
        assert one.page.locator(".numbers button").last.bounding_box()["height"] < 30
        one.do("5")
        one.do("[")
        assert "Cannot be determined" in one.text('.choices [aria-pressed="true"]')
        one.do(digits[0])
        one.do(digits[1])
        one.page.reload()
        one.settle()
        assert one.text(".panel h2") == "Question 3 of 6"
        one.do("]")
        one.do(digits[3])
        one.do(digits[4])
        assert "See it." in one.text(".caption")
        one.page.keyboard.insert_text("42")
        one.press("Escape", "h")
        assert "1 question left blank" in one.text("dialog[open]")
        one.press("Enter")
        one.page.wait_for_selector("h1:has-text('Handed in')")
        assert one.page.title() != "ran"
        assert one.faults == []
    totals = result_of(lake, "quiz.a").totals
    assert (totals.total, totals.out_of) == (9, 10)
    assert [bool(one.answer.seconds) for one in load(lake, "quiz.a").answers] == [
        True,
        True,
        False,
        *[True] * 3,
    ]
