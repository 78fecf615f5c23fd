import logging
import socket
import time

import pytest

from storage.records.failures import Cause
from tests.vision_models.asking import all_bytes, numbered, texts
from tests.vision_models.servers import KEY, Error, Raw
from vision_models import ModelStopped

UNSUPPORTED_LEVEL = "Thinking level MINIMAL is not supported for this model."


def _first(*replies):
    left = list(replies)
    return lambda asked: left.pop(0) if left else asked.text


def test_passing_errors_are_retried(server, ask):
    server.script = _first(Error(429), Error(500), Error(503), Raw(b"<html>"), Raw(b"{}"), Raw(b"[1]"))
    assert (texts(ask(numbered(1), {"retries": 6})), len(server.asked)) == ("0", 7)


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("openai/test", b'{"choices": [{"message": {"content": "Half"}, "finish_reason": "error"}]}'),
        ("openai/test", b'{"choices": [{"message": {"content": "Half"}, "finish_reason": "abort"}]}'),
        ("gemini/test", b'{"candidates": [{"finishReason": "MALFORMED_RESPONSE"}]}'),
    ],
)
def test_an_answer_that_broke_off_is_asked_for_again(server, ask, body):
    server.script = _first(Raw(body))
    assert (texts(ask(numbered(1))), len(server.asked)) == ("0", 2)


def test_a_batch_whose_setting_is_rejected_stops_the_run(server, tmp_path):
    server.script = lambda asked: Error(400, UNSUPPORTED_LEVEL)
    with pytest.raises(ModelStopped, match="a setting"), server.models(tmp_path, batch=True) as models:
        models.open("gemini/test").ask(numbered(1))
        models.run_batches(60)


def test_a_lasting_error_fails_its_request_and_is_not_cached(server, ask):
    server.script = lambda asked: {"0": Error(500, "on fire"), "1": Error(400, "too long")}.get(
        asked.text, "ok"
    )
    broken, rejected, good = ask(numbered(3), {"retries": 2})
    assert (broken.cause, broken.message) == (Cause.MODEL_UNAVAILABLE, "HTTP 500: on fire")
    assert (rejected.cause, good.text) == (Cause.MODEL_ERROR, "ok")
    assert sorted(asked.text for asked in server.asked) == list("00012")
    server.script = _first()
    assert texts(ask(numbered(3))) == "01ok"


def test_the_pause_that_the_server_asks_for_is_kept(server, new_run, name):
    if name.startswith("openai"):
        server.script = _first(Error(429, headers={"Retry-After": "0.7"}))
    else:
        server.script = _first(Error(429, details=[{"@type": "google.rpc.RetryInfo", "retryDelay": "0.7s"}]))
    model = new_run().open(name)
    started = time.monotonic()
    assert texts(model.ask(numbered(1))) == "0"
    assert time.monotonic() - started >= 0.7


def test_a_slow_answer_times_out(server, ask):
    server.script = lambda asked: time.sleep(2) or "late"
    (answer,) = ask(numbered(1), {"timeout": 0.2, "retries": 0})
    assert (answer.cause, "timeout" in answer.message) == (Cause.MODEL_UNAVAILABLE, True)


@pytest.mark.parametrize(
    ("name", "error", "said"),
    [
        ("openai/test", Error(401, code="invalid_api_key"), "key was refused"),
        ("openai/test", Error(429, code="insufficient_quota"), "quota is spent"),
        ("openai/test", Error(404, code="model_not_found"), "model's name"),
        ("openai/test", Error(429, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), "pause"),
        ("gemini/test", Error(400, details=[{"reason": "API_KEY_INVALID"}]), "key was refused"),
        ("gemini/test", Error(400, UNSUPPORTED_LEVEL), "a setting"),
        ("gemini/test", Raw(b'{"candidates": [{"finishReason": "PUP_LIMITED_DISABLED"}]}'), "account"),
        ("gemini/test", Error(403, code="PERMISSION_DENIED"), "key was refused"),
        (
            "gemini/test",
            Error(429, details=[{"violations": [{"quotaId": "RequestsPerDay"}]}]),
            "quota is spent",
        ),
    ],
)
def test_a_fatal_error_stops_at_once_and_keeps_what_arrived(server, ask, error, said):
    server.script = _first("0", error)
    with pytest.raises(ModelStopped, match=said):
        ask(numbered(9), {"concurrency": 1})
    assert len(server.asked) == 2
    assert (texts(ask(numbered(3))), len(server.asked)) == ("012", 4)


def test_an_outage_stops_the_run(server, ask):
    server.script = lambda asked: Error(503)
    with pytest.raises(ModelStopped, match="20 requests in a row"):
        ask(numbered(50), {"retries": 0, "concurrency": 1})
    assert len(server.asked) == 20


def test_a_server_that_is_down_stops_the_run(ask):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(ModelStopped, match="cannot connect"):
            ask(numbered(1), {"base_url": f"http://127.0.0.1:{unanswered.getsockname()[1]}"})


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("gemini/test", Raw(b'{"promptFeedback": {"blockReason": "SAFETY"}}')),
        ("openai/test", Raw(b'{"choices": [{"message": {}, "finish_reason": "content_filter"}]}')),
        ("openai/test", Error(400, code="content_policy_violation")),
    ],
)
def test_a_blocked_prompt_is_a_refusal(server, ask, reply):
    server.script = lambda asked: reply
    assert (ask(numbered(1))[0].finish, len(server.asked)) == ("refused", 1)


def test_a_key_that_the_server_echoes_goes_no_further(server, ask, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    echo = f"{'x' * 265}\nBad key {KEY}"
    server.script = _first(echo, Error(400, echo), Error(500, echo), Error(401, KEY))
    profile = {"concurrency": 1, "retries": 0}
    answers = ask(numbered(3), profile)
    with pytest.raises(ModelStopped) as stop:
        ask(numbered(2), profile)
    assert server.keys == {KEY}
    assert stop.value.__cause__ is None
    for seen in (repr(answers), str(stop.value), all_bytes(tmp_path).decode()):
        assert "[key]" in seen
        assert KEY[:8] not in seen
    assert KEY not in caplog.text


def test_the_providers_key_goes_to_a_profiles_server_only_when_named(server, ask, name):
    url = server.url + ("/openai" if name.startswith("openai") else "")
    server.variables["OWN_KEY"] = " its-own-key\n"
    ask(numbered(1), {"base_url": url})
    ask(numbered(2), {"base_url": url, "key_variable": "OWN_KEY"})
    assert server.keys == {"none", "its-own-key"}


@pytest.mark.parametrize("value", ["", "secret\nsecond line", "sécret"])
def test_a_missing_or_mangled_key_is_named_and_not_shown(server, ask, value):
    server.variables["OWN_KEY"] = value
    with pytest.raises(ModelStopped, match="OWN_KEY") as stop:
        ask(numbered(1), {"key_variable": "OWN_KEY"})
    assert "cret" not in str(stop.value)
