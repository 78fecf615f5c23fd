import pytest

from chartmine.review.web.catalogue import PAGE_ROWS
from tests.chartmine.review.web.serving import HOSTILE, app_over, client_of, hostile_lake

FIGURES = PAGE_ROWS + 2


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with app_over(hostile_lake(tmp_path_factory.mktemp("lake"), FIGURES, 1)) as app:
        yield client_of(app, name="a")


def listed(client, name, **query):
    return client.get(f"/api/gallery/{name}", params=query).json()


def test_pages_hold_every_figure_once_in_the_papers_order(client):
    first, second, beyond = (listed(client, "figures", page=page) for page in (1, 2, 99))
    assert (first["total"], first["pages"]) == (FIGURES, 2)
    assert [row["figure_id"] for row in first["rows"] + second["rows"]] == [
        f"p0-f{n}" for n in range(FIGURES)
    ]
    assert beyond == second


@pytest.mark.parametrize(
    ("query", "total"),
    [
        ({"search": "OF p0-F17."}, 1),
        ({"search": "%"}, 0),
        ({"search": "' OR true --"}, 0),
        ({"search": HOSTILE}, FIGURES),
        ({"chart_types": "scatter", "reading": "read"}, FIGURES),
        ({"kind": "flowchart"}, 0),
        ({"kind": "' OR ''='"}, 0),
    ],
)
def test_a_search_takes_its_words_literally(client, query, total):
    assert listed(client, "figures", **query)["total"] == total


@pytest.mark.parametrize("path", ["gallery/reviews", "gallery/figures?page=0", "gallery/figures?page=x"])
def test_a_bad_list_or_page_is_refused(client, path):
    assert client.get(f"/api/{path}").status_code == 400


def test_failures_and_abstentions_are_counted_by_cause(client):
    assert listed(client, "failures")["facets"]["cause"] == {"timeout": 1}
    assert listed(client, "abstentions", reason="too_small")["rows"][0]["detail"] == HOSTILE


def test_a_figure_comes_with_its_questions_reading_and_troubles(client):
    found = client.get("/api/figures/p0-f0").json()
    assert [(q["question_id"], q["answer"]) for q in found["questions"]] == [("p0-f0-q0", "2")]
    assert found["parts"][0]["reading"]["panels"][0]["series"][0]["points"] == [[5, 25]]
    assert {trouble["cause"] for trouble in found["troubles"]} == {"timeout", "too_small"}
    assert client.get("/api/figures/none").status_code == 404


def test_a_reading_is_drawn_through_its_axes_in_the_images_pixels(client):
    shapes = {shape["kind"]: shape["points"] for shape in client.get("/api/figures/p0-f0/shapes").json()}
    assert shapes == {"dots": [[80, 80]], "arrow": [[20, 20], [80, 60]]}
    assert client.get("/api/figures/p0-f0/panels").json() == {"p0-f0-g": [[[20, 20], [140, 100]]]}


def test_a_refresh_shows_decisions_that_were_not_yet_flushed(client):
    assert listed(client, "questions", review_state="reviewed")["total"] == 0
    item = client.post("/api/next", json={}).json()["item"]
    client.post("/api/decide", json={"item_id": item["item_id"], "decision": {"verdict": "accept"}})
    client.post("/api/gallery/refresh", json={})
    assert listed(client, "questions", review_state="reviewed")["total"] == 1


def test_a_shard_that_vanishes_under_the_gallery_is_no_fault_of_the_server(tmp_path):
    with app_over(hostile_lake(tmp_path, 2, 1)) as app:
        client = client_of(app, name="a")
        listed(client, "failures")
        for shard in tmp_path.rglob("tables/figures/*.parquet"):
            shard.unlink()
        assert client.get("/api/gallery/figures").status_code == 503
