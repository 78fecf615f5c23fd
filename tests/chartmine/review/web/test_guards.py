import pytest

from chartmine.errors import UsageError
from chartmine.review.web.app import MAX_BODY_BYTES
from chartmine.review.web.server import is_loopback
from chartmine.review.web.tokens import Tokens
from tests.chartmine.review.web.serving import app_over, client_of, hostile_lake
from tests.made_up import rows

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    return hostile_lake(tmp_path_factory.mktemp("lake"))


@pytest.fixture(scope="module")
def client(lake):
    with app_over(lake) as app:
        yield client_of(app, name="a")


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """The app as it is beyond loopback."""
    folder = tmp_path_factory.mktemp("shared")
    tokens = Tokens(folder / "tokens")
    with app_over(hostile_lake(folder / "lake"), tokens, hosts=["review.example"]) as app:
        yield app, tokens


@pytest.mark.parametrize(
    "host", ["other.example", "localhost.other.example", "other.example@localhost", "192.0.2.1", "[", ""]
)
def test_a_foreign_host_gets_nothing(client, host):
    for path in ("/", "/api/progress", "/static/js/main.js"):
        assert client.get(path, headers={"Host": host}).status_code == 400


@pytest.mark.parametrize("host", ["localhost:9", "LOCALHOST", "127.0.0.1:8765", "[::1]:8765"])
def test_loopback_goes_by_any_of_its_names(client, host):
    assert client.get("/", headers={"Host": host}).status_code == 200


def test_a_named_host_is_answered(shared):
    assert client_of(shared[0]).get("/", headers={"Host": "review.example"}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_can_link_to_the_page_and_do_nothing_else(client, headers):
    assert client.post("/api/next", json={}, headers=headers).status_code == 403
    assert client.post("/api/session", json={"name": "b"}, headers=headers).status_code == 403
    assert client.get("/api/history", headers=headers).status_code == 403
    assert client.get("/", headers=headers).status_code == 200


def test_the_pages_own_origin_is_heard(client):
    assert client.post("/api/next", json={}, headers={"Origin": "http://127.0.0.1:8765"}).status_code == 200


def test_what_a_form_can_send_is_refused(client):
    assert client.post("/api/next", content="{}", headers={"Content-Type": "text/plain"}).status_code == 415


def test_a_large_body_is_refused_whether_or_not_it_says_its_length(client):
    body = b" " * MAX_BODY_BYTES + b"{}"
    assert client.post("/api/next", content=body, headers=JSON).status_code == 413
    assert client.post("/api/next", content=iter([body]), headers=JSON).status_code == 413


@pytest.mark.parametrize(
    "body", [b"", b"[]", b'{"item_id": "\xff"}', b"[" * 100_000, b'{"item_id": 1}'], ids=len
)
def test_a_malformed_body_is_explained(client, body):
    response = client.post("/api/skip", content=body, headers=JSON)
    assert response.status_code == 400
    assert "not understood" in response.json()["error"]


def test_pages_and_refusals_alike_forbid_inline_and_foreign_scripts(client):
    for response in (client.get("/"), client.get("/nothing"), client.get("/", headers={"Host": "x"})):
        policy = response.headers["Content-Security-Policy"]
        assert "script-src 'self';" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy


def test_only_the_lakes_images_are_served(client, lake):
    ((path,),) = rows(lake, "SELECT min(image_path) FROM figures")
    assert client.get(f"/{path}").content == lake.blobs.get(path)
    vector = lake.blobs.put(b"%PDF", ".pdf")
    for other in (
        "/chartmine-lake.json",
        "/images/%2e%2e/chartmine-lake.json",
        f"/images/%2e%2e/{vector}",
        f"/{vector}",
        f"/images/00/{'0' * 64}.png",
        "/static/%2e%2e/app.py",
    ):
        assert client.get(other).status_code == 404, other


def test_a_name_may_be_in_any_script_but_not_empty(client):
    other = client_of(client.app, name=' 名; "%41" ')
    assert other.get("/api/session").json()["reviewer"] == '名; "%41"'
    assert other.post("/api/session", json={"name": " "}).status_code == 400


def test_a_tab_is_told_when_another_has_changed_the_reviewer(client):
    assert client.get("/api/progress", headers={"X-Reviewer": "a"}).status_code == 200
    assert client.get("/api/progress", headers={"X-Reviewer": "b"}).status_code == 401


def test_without_a_token_no_data_is_given(shared, lake):
    stranger = client_of(shared[0])
    ((image,),) = rows(lake, "SELECT min(image_path) FROM figures")
    assert stranger.post("/api/session", json={"name": "a"}).status_code == 401
    for path in (
        "/api/gallery/figures",
        "/api/figures/p0-f0",
        "/api/statistics",
        "/api/history",
        f"/{image}",
    ):
        assert stranger.get(path, headers={"Authorization": "Bearer a"}).status_code == 401, path
    assert stranger.post("/api/next", json={}).status_code == 401


def test_the_name_comes_from_the_token_until_it_is_revoked(shared):
    app, tokens = shared
    client = client_of(app, token=tokens.add("b"), name="someone else")
    assert client.get("/api/session").json()["reviewer"] == "b"
    tokens.revoke("b")
    assert client.get("/api/progress").status_code == 401
    with pytest.raises(UsageError, match="no token"):
        tokens.revoke("b")


def test_only_a_leads_token_opens_the_dashboard_and_the_disputes(shared):
    app, tokens = shared
    for lead, status in ((False, 403), (True, 200)):
        client = client_of(app, token=tokens.add("c", lead=lead))
        assert client.get("/api/statistics").status_code == status
        assert client.post("/api/next", json={"adjudicate": True}).status_code == status


def test_a_new_token_replaces_the_old_and_neither_is_stored(tmp_path):
    tokens = Tokens(tmp_path)
    old, new = tokens.add("a"), tokens.add("a")
    assert (tokens.holder_of(old), tokens.holder_of(new)) == (None, "a")
    assert not any(new in file.read_text() for file in tmp_path.iterdir())


def test_only_loopback_addresses_go_without_tokens():
    assert all(map(is_loopback, ("127.0.0.1", "127.0.0.2", "::1", "localhost")))
    assert not any(map(is_loopback, ("0.0.0.0", "::", "", "192.0.2.1", "review.example")))
