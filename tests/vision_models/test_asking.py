import threading
import time
from io import BytesIO

import msgspec
import pytest
from PIL import Image

from storage.lake import Lake
from storage.records.failures import Cause
from tests.vision_models.asking import numbered, picture, rows, texts
from tests.vision_models.conftest import CALL_COST
from tests.vision_models.servers import Reply
from vision_models import ModelStopped, Profile, Request


class Verdict(msgspec.Struct, forbid_unknown_fields=True):
    kind: str


def test_answers_come_in_order_and_are_paid_for_once(server, ask):
    first, again = ask(numbered(5) * 2), ask(numbered(5))
    assert (texts(first), texts(again), len(server.asked)) == ("0123401234", "01234", 5)
    assert (first[0].input_tokens, first[0].output_tokens, first[0].cost) == (100, 20, CALL_COST)
    assert not first[0].from_cache
    assert again[0] == msgspec.structs.replace(first[0], from_cache=True)


def test_an_uncached_request_neither_reads_nor_fills_the_cache(server, ask):
    trial = Request("", "hello", cached=False)
    for count, requests in [(2, [trial, trial]), (3, [Request("", "hello")]), (4, [trial])]:
        ask(requests)
        assert len(server.asked) == count


def test_whatever_changes_the_answer_misses_the_cache(server, ask):
    ask(
        [
            Request("a", "b"),
            Request("ab", ""),
            Request("a", "b", (picture(),)),
            Request("a", "b", schema={"type": "string"}),
        ]
    )
    ask([Request("a", "b", (picture(color="blue"),))])
    ask([Request("a", "b")], {"temperature": 1})
    ask([Request("a", "b")], {"concurrency": 1, "timeout": 5})
    assert len(server.asked) == 6


def test_a_higher_token_limit_asks_again_only_for_truncated_answers(server, ask):
    server.script = lambda asked: Reply("cut", ["done", "truncated", "refused"][int(asked.text)])
    for _ in range(2):
        assert [answer.finish for answer in ask(numbered(3))] == ["done", "truncated", "refused"]
    ask(numbered(3), {"max_tokens": 200})
    assert [asked.text for asked in server.asked[3:]] == ["1"]


def test_a_damaged_cache_file_is_asked_for_again(ask, tmp_path):
    ask(numbered(1))
    next(tmp_path.glob("responses/*/*.json")).write_bytes(b"")
    assert texts(ask(numbered(1))) == "0"


def test_the_profile_and_the_request_reach_the_server(server, ask, name):
    clear = picture((400, 100), (0, 0, 0, 0), "RGBA")
    request = Request(
        "Classify.", "Which?", (clear, picture(file_format="JPEG")), msgspec.json.schema(Verdict)
    )
    ask([request], {"id": "served", "temperature": 0, "reasoning_effort": "low", "image_size": 200})
    (asked,) = server.asked
    assert (asked.model, asked.system, asked.text) == ("served", "Classify.", "Which?")
    assert asked.schema["required"] == ["kind"]
    large, small = (Image.open(BytesIO(data)) for data in asked.images)
    assert (large.size, large.getpixel((0, 0)), small.format) == ((200, 50), (255, 255, 255), "PNG")
    if name.startswith("openai"):
        sent = [asked.body[field] for field in ("max_tokens", "temperature", "reasoning_effort")]
        assert asked.body["response_format"]["json_schema"]["strict"]
    else:
        config = asked.body["generationConfig"]
        sent = [
            config["maxOutputTokens"],
            config["temperature"],
            *map(str.lower, config["thinkingConfig"].values()),
        ]
    assert sent == [100, 0, "low"]


def test_a_schema_with_optional_properties_is_not_sent_as_strict(server, tmp_path):
    schema = {"type": "object", "properties": {"a": {"type": "string"}}, "additionalProperties": False}
    server.models(tmp_path).open("openai/test").ask([Request("", "?", schema=schema)])
    assert server.asked[0].body["response_format"]["json_schema"]["strict"] is False


def test_the_schema_can_go_into_the_prompt(server, ask):
    ask([Request("", "?", schema=msgspec.json.schema(Verdict))], {"structured_output": False})
    assert server.asked[0].schema is None
    assert '"required":["kind"]' in server.asked[0].system


@pytest.mark.parametrize("image", [b"not a picture", picture((2000, 2000))[:100]], ids=["junk", "cut"])
def test_a_bad_image_fails_only_its_request(ask, image):
    bad, good = ask([Request("", "a", (image,)), Request("", "b")])
    assert (bad.cause, good.text) == (Cause.BAD_GRAPHIC, "b")


def test_concurrency_is_reached_and_not_passed_across_callers(server, new_run, name):
    three, inside, most = threading.Barrier(3, timeout=30), [], []

    def script(asked):
        inside.append(asked.text)
        three.wait()
        time.sleep(0.02)
        most.append(len(inside))
        inside.remove(asked.text)
        return "ok"

    server.script = script
    with new_run({"concurrency": 3}) as models:
        halves = numbered(12)[:6], numbered(12)[6:]
        callers = [threading.Thread(target=models.open(name).ask, args=(half,)) for half in halves]
        for caller in callers:
            caller.start()
        for caller in callers:
            caller.join()
    assert (len(most), max(most)) == (12, 3)


def test_requests_are_spaced_by_the_rate_limit(new_run, name):
    model = new_run({"requests_per_minute": 300}).open(name)
    started = time.monotonic()
    model.ask(numbered(4))
    assert time.monotonic() - started >= 0.6


def test_calls_are_counted_once_in_the_journal_and_in_the_table(server, tmp_path):
    with server.models(tmp_path, run_id="mine") as models:
        models.about("write", "paper's id").open("openai/gpt-5-mini").ask(numbered(3))
        models.open("openai/unlisted").ask(numbered(1))
    journal = {path: path.read_bytes() for path in tmp_path.glob("journal/*")}
    before = rows(tmp_path, "FROM calls ORDER BY model, call_id")
    Lake(str(tmp_path)).file_calls()
    assert not list(tmp_path.glob("journal/*"))
    # As a kill between the commit and the removal would leave it.
    for path, data in list(journal.items())[:2]:
        path.write_bytes(data)
    assert rows(tmp_path, "FROM calls ORDER BY model, call_id") == before
    assert [(call["paper_id"], call["cost"] is None) for call in before] == [("paper's id", False)] * 3 + [
        (None, True)
    ]
    (run,) = rows(tmp_path, "FROM runs")
    assert (run["run_id"], run["calls"], run["input_tokens"]) == ("mine", 4, 400)
    assert run["spend"] == pytest.approx(3 * before[0]["cost"])
    assert "max_completion_tokens" in server.asked[0].body


def test_a_dry_run_counts_what_is_not_cached_and_needs_no_key(server, ask, new_run, name):
    ask(numbered(1))
    server.variables.clear()
    models = new_run(dry_run=True)
    long = Request("", "word " * 800, (picture((1000, 1000)),), answer_tokens=50)
    cached, counted, _ = models.about("write").open(name).ask([*numbered(1), long, long])
    (estimate,) = models.estimates()
    assert (cached.text, counted.cause, len(server.asked)) == ("0", Cause.DEFERRED, 1)
    assert (estimate.stage, estimate.calls, estimate.output_tokens) == ("write", 1, 50)
    assert estimate.cost == pytest.approx(2.1, abs=0.01)
    assert estimate.most_cost > 8


def test_a_local_model_that_cannot_be_had_stops_the_run(server, tmp_path):
    models = server.models(tmp_path, {"hf/mine": Profile(id=str(tmp_path))})
    with pytest.raises(ModelStopped, match=r"`local` extra|cannot load the model"):
        models.open("hf/mine").ask(numbered(1))
