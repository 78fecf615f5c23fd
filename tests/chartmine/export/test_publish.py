import pytest
from huggingface_hub import constants

from tests.chartmine.export.hub_server import TOKEN, HubServer
from tests.chartmine.export.making import ask, command, export, files_of
from tests.made_up import paper_attempts


@pytest.fixture
def hub(monkeypatch):
    with HubServer() as server:
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        yield server


def publish(hub, lake, name, *flags, expect=0):
    return command(
        "publish", name, "lab/charts", "--endpoint", hub.url, "--lake", lake.url, *flags, expect=expect
    )


def test_a_version_is_uploaded_whole_and_tagged_once_without_hidden_keys(hub, lake, monkeypatch):
    ask(
        lake,
        {
            "question_id": "secret-id",
            "format": "open",
            "options": (),
            "answer": "secret-key",
            "question": "Q?",
        },
    )
    first = export(lake, splits="0:0:1", hide_test_keys=True, formats=("jsonl",))
    assert publish(hub, lake, "v1").strip().endswith("/datasets/lab/charts/tree/v1")
    assert hub.tags["v1"] == {".gitattributes": b"", **files_of(first.folder)}
    assert not any(b"secret-" in data for data in hub.files.values())
    assert hub.created.get("visibility") == "private" or hub.created.get("private")
    assert "already has the tag" in publish(hub, lake, "v1", expect=1)

    second = export(lake, "v2")
    assert "shows keys of the test split that v1 hides" in publish(hub, lake, "v2", expect=1)
    monkeypatch.setenv("HF_TOKEN", "hf_wrong")
    assert "HF_TOKEN" in publish(hub, lake, "v2", "--show-test-keys", expect=1)
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    publish(hub, lake, "v2", "--show-test-keys")
    assert hub.files == {".gitattributes": b"", **files_of(second.folder)}


def test_what_must_not_go_out_is_refused(hub, lake):
    lake.commit(paper_attempts(lake, "closed", license=None))
    folder = export(lake, include_unlicensed=True).folder
    assert "no licence" in publish(hub, lake, "v1", expect=1)
    (folder / "keys.csv").write_text("left here by mistake")
    assert "keys.csv" in publish(hub, lake, "v1", "--include-unlicensed", expect=1)
    (folder / "keys.csv").unlink()
    assert "v1 still has p1" in command("versions", "withdraw", "p1", "--lake", lake.url)
    assert "withdrawn" in publish(hub, lake, "v1", "--include-unlicensed", expect=1)
    assert not hub.bodies

    assert export(lake, "v2").manifest.rows == 6
    hub.files["data/train.csv"] = b"theirs"
    assert "another dataset" in publish(hub, lake, "v2", expect=1)


def test_a_repository_that_is_public_already_takes_a_version_only_when_told(hub, lake):
    for name in ("v1", "v2"):
        export(lake, name)
    publish(hub, lake, "v1", "--public")
    assert "is public" in publish(hub, lake, "v2", expect=1)
    assert list(hub.tags) == ["v1"]
