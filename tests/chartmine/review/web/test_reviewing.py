import pytest

from tests.chartmine.review.web.serving import SECRET, app_over, client_of, hostile_lake
from tests.made_up import rows


@pytest.fixture
def lake(tmp_path):
    return hostile_lake(tmp_path / "lake")


def turn(client, path, **body):
    response = client.post(f"/api/{path}", json=body)
    assert response.status_code == 200, response.text
    return response.json()


def test_a_decision_answers_with_the_next_question_and_counts_once_when_sent_again(lake):
    with app_over(lake) as app:
        client = client_of(app, name="a")
        first = turn(client, "next")["item"]
        sent = [
            turn(client, "decide", item_id=first["item_id"], decision={"verdict": "accept"}) for _ in "12"
        ]
        assert sent[0] == sent[1]
        assert sent[0]["item"]["item_id"] != first["item_id"]
        assert sent[0]["progress"]["mine"] == 1
    assert rows(lake, "SELECT question_id, reviewer FROM reviews") == [
        (first["question"]["question_id"], "a")
    ]


def test_a_refused_decision_is_explained_and_leaves_the_question_open(lake):
    with app_over(lake) as app:
        client = client_of(app, name="a")
        item = turn(client, "next")["item"]
        edit = {"verdict": "edit", "draft": {"answer": "no option"}}
        response = client.post("/api/decide", json={"item_id": item["item_id"], "decision": edit})
        assert response.status_code == 400
        assert "one of the options" in response.json()["error"]
        assert turn(client, "next")["item"] == item


def test_one_reviewer_cannot_see_or_decide_anothers_item(lake):
    with app_over(lake) as app:
        item_id = turn(client_of(app, name="a"), "next")["item"]["item_id"]
        other = client_of(app, name="b")
        assert other.get(f"/api/items/{item_id}").status_code == 409
        assert (
            other.post(
                "/api/decide", json={"item_id": item_id, "decision": {"verdict": "accept"}}
            ).status_code
            == 409
        )


def test_in_blind_mode_no_route_gives_a_key_before_the_answer(lake):
    with app_over(lake, review_blind=True) as app:
        client = client_of(app, name="a")
        first = client.post("/api/next", json={"blind": False})
        item_id = first.json()["item"]["item_id"]
        paths = (
            f"items/{item_id}",
            "history",
            "gallery/questions",
            "figures/p0-f0",
            "figures/p0-f1?blind=false",
        )
        for response in (first, *(client.get(f"/api/{path}") for path in paths)):
            assert response.status_code == 200
            assert SECRET not in response.text
            assert '"answer":"2"' not in response.text
            assert '"panels"' not in response.text
        assert client.get(f"/api/items/{item_id}/arrows").json() == []
        assert client.get("/api/figures/p0-f0/shapes").status_code == 403

        shown = client.post("/api/answer", json={"item_id": item_id, "response": "3"})
        assert SECRET in shown.text
        assert '"answer":"2"' in shown.text
        assert shown.json()["item"]["response_matches"] is False
        assert client.get(f"/api/items/{item_id}/arrows").json()[0]["points"] == [[20, 20], [80, 60]]


def test_skipped_questions_come_back_when_asked_for(tmp_path):
    with app_over(hostile_lake(tmp_path, figures=1, questions=1)) as app:
        client = client_of(app, name="a")
        item = turn(client, "next")["item"]
        assert turn(client, "skip", item_id=item["item_id"])["item"] is None
        assert turn(client, "unskip")["item"]["question"] == item["question"]


def test_signing_out_gives_the_batch_back(lake):
    with app_over(lake) as app:
        first, second = client_of(app, name="a"), client_of(app, name="b")
        turn(first, "next")
        assert turn(second, "next")["item"] is None
        turn(first, "leave")
        assert first.get("/api/progress").status_code == 401
        assert turn(second, "next")["item"]
