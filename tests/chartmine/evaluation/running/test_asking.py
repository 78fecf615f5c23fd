import itertools
import json
import os
import re
import subprocess
import threading
from collections import Counter
from pathlib import Path

import pytest

from chartmine.evaluation.exams import open_exam, packet_files
from chartmine.evaluation.running import evaluations, load
from tests.chartmine.evaluation.exams.drawn import invoke
from tests.command import COMMAND
from tests.made_up import rows
from tests.vision_models.servers import Error, Reply

both_protocols = pytest.mark.parametrize("model", ["openai/test", "gemini/test"])


@both_protocols
def test_a_model_gets_the_packet_s_bytes_in_one_turn_and_its_raw_answer_is_kept(
    lake, server, evaluate, model
):
    server.script = lambda asked: f" **{asked.text}**\n"
    evaluate(model=model, temperature=0.5)
    exam = open_exam(lake.location, "quiz")
    files = packet_files(lake.location, exam)
    assert sorted((one.system, one.text, one.images) for one in server.asked) == sorted(
        (item.system, item.prompt, [files[item.image]]) for item in exam.items
    )
    assert {len(one.body.get("contents") or one.body["messages"][1:]) for one in server.asked} == {1}
    loaded = load(lake, "quiz.test")
    answers = [one.answer for one in loaded.answers]
    assert [one.response for one in answers] == [f" **{item.prompt}**\n" for item in exam.items]
    assert {(one.input_tokens, one.output_tokens, one.cost) for one in answers} == {(100, 20, 0.14)}
    assert all(one.seconds > 0 for one in answers)
    assert (loaded.evaluation.profile["temperature"], loaded.evaluation.profile["max_tokens"]) == (0.5, 8192)
    assert rows(lake, "SELECT calls FROM runs WHERE command = 'eval'") == [(6,)]


@both_protocols
def test_a_transport_error_is_retried_and_no_answer_ever_is(lake, server, evaluate, model):
    replies = iter(
        [Error(503), Reply(""), Error(429), Reply("??"), Reply("No.", "refused"), Reply("So", "truncated")]
    )
    server.script = lambda asked: next(replies, "B")
    warnings = evaluate(model=model, concurrency=1, max_tokens=50).stderr
    assert "1 of 6 answers reached the token limit" in warnings
    assert "nothing was asked" in evaluate(model=model, max_tokens=50).stderr
    assert len(server.asked) == 8
    empty, garbled, refused, cut, *_ = (one.answer for one in load(lake, "quiz.test").answers)
    assert (empty.response, garbled.response, cut.response) == ("", "??", "So")
    assert (refused.finish, cut.finish) == ("refused", "truncated")
    assert "6 of 6 answers, 1 cut off" in invoke(lake, "eval", "--list").stdout


def test_a_model_that_knows_the_keys_gets_100_in_every_position_and_a_silent_one_0(lake, server, evaluate):
    keys = {row.question: row.answer for row in open_exam(lake.location, "quiz").rows}

    def script(asked):
        key = next(key for question, key in keys.items() if question in asked.text)
        letter = re.search(rf"^(\w)\. {key}$", asked.text, re.MULTILINE)
        return f"Answer: {letter[1] if letter else key}" if asked.model == "test" else ""

    server.script = script
    report = evaluate("--model", "gemini/silent", "--condition", "standard,rotated,no-options", "--json")
    results = json.loads(report.stdout)["results"]
    assert Counter((one["evaluation"]["examinee"], one["totals"]["composite"]) for one in results) == {
        ("openai/test", 100): 3,
        ("gemini/silent", 0): 3,
    }


def test_a_failed_call_is_missing_and_the_next_run_asks_only_that(lake, server, evaluate):
    server.script = lambda asked: Error(500) if "How many" in asked.text else "A"
    assert "missing, not wrong" in evaluate(retries=1).stderr
    assert [one.question.format for one in load(lake, "quiz.test").missing] == ["open"]
    server.script, server.asked = lambda asked: "42", []
    evaluate()
    assert len(server.asked) == 1
    assert not load(lake, "quiz.test").missing


def test_it_fails_when_every_call_does(server, evaluate):
    server.script = lambda asked: Error(400, "no images here")
    assert "no images here" in evaluate(expect=1).stderr


def test_a_budget_stops_the_run_and_the_same_command_carries_on(lake, server, evaluate):
    profile = {"concurrency": 1, "max_tokens": 20, "image_tokens": 100}
    assert "carries on" in evaluate("--budget", 1, expect=1, **profile).stderr
    assert 0 < len(load(lake, "quiz.test").answers) == len(server.asked) < 6
    evaluate(**profile)
    assert len(load(lake, "quiz.test").answers) == len(server.asked) == 6


@pytest.mark.slow
def test_a_run_excludes_a_second_and_loses_no_answer_when_killed(lake, server, evaluate):
    calls, reached, released = itertools.count(), threading.Event(), threading.Event()

    def script(asked):
        if (number := next(calls)) == 3:
            reached.set()
            released.wait(60)
        return str(number)

    server.script = script
    Path("chartmine.toml").write_text('[models."openai/test"]\nconcurrency = 1')
    command = [*COMMAND, "eval", "quiz", "--model", "openai/test", "--lake", lake.url]
    with subprocess.Popen(command, env=os.environ | server.variables, stderr=subprocess.DEVNULL) as process:
        try:
            assert reached.wait(60)
            assert "another run" in evaluate(expect=1).stderr
        finally:
            process.kill()
    released.set()
    evaluate(concurrency=1)
    assert [one.answer.response for one in load(lake, "quiz.test").answers] == list("012456")


def test_each_repeat_is_asked_anew(lake, server, evaluate):
    calls = itertools.count()
    server.script = lambda asked: str(next(calls))
    evaluate()
    evaluate("--repeats", 3)
    assert set(Counter(one.text for one in server.asked).values()) == {3}
    assert len({one.answer.response for one in load(lake, "quiz.test").answers}) == 18
    evaluate("--repeats", 2)
    assert len(load(lake, "quiz.test").answers) == len(server.asked) == 18


@pytest.mark.slow
def test_a_profile_that_can_change_answers_makes_another_evaluation(lake, server, evaluate):
    evaluate()
    evaluate(concurrency=2, cutoff="2024-06-30")
    assert ([str(one.cutoff) for one in evaluations(lake)], len(server.asked)) == (["2024-06-30"], 6)
    evaluate(max_tokens=5)
    assert (len({one.name for one in evaluations(lake)}), len(server.asked)) == (2, 12)


def test_a_dry_run_sends_and_stores_nothing(lake, server, evaluate):
    outcome = json.loads(evaluate("--dry-run", "--json", "--condition", "rotated").stdout)
    assert outcome["estimates"][0]["calls"] == 3 * 4 + 3
    assert (server.asked, evaluations(lake)) == ([], [])


@pytest.mark.slow
@both_protocols
def test_a_later_run_collects_a_batch_job(lake, server, evaluate, model):
    server.jobs_end = False
    sent = evaluate("--batch", "--batch-wait", 0, "--repeats", 2, "--json", model=model)
    assert "12 answers wait" in sent.stderr
    assert json.loads(sent.stdout)["results"] == []
    server.jobs_end = True
    evaluate(model=model)
    assert len(server.asked) == 12
    assert [one.answer.cost for one in load(lake, "quiz.test").answers] == [0.07] * 12


def test_a_whole_version_and_a_packet_s_folder_can_be_put(lake, server, evaluate):
    evaluate(on="v1")
    assert len(load(lake, "v1.test").answers) == sum(len(one.images) for one in server.asked) == 12
    evaluate(on=Path(lake.url, "exams", "quiz"))
    assert len(load(lake, "quiz.test").answers) == 6


def test_a_changed_packet_is_not_put(lake, server, evaluate):
    Path(lake.url, "exams", "quiz", "images", "6.png").write_bytes(b"")
    assert "has changed" in evaluate(expect=1).stderr
    assert server.asked == []


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        (("--condition", "blurred"), 2, "no condition 'blurred'"),
        (("--condition", "image+no-image"), 2, "contradict"),
        (("--condition", "no-options+rotated"), 2, "no options to rotate"),
        (("--condition", "image,both", "--name", "x"), 2, "one model and one condition"),
        (("--model", "test"), 2, "openai/NAME"),
        (("--split", "test"), 2, "is for a version"),
        (("--against", "v9"), 1, "v9"),
    ],
)
def test_a_mistake_is_named_before_anything_is_sent(lake, server, evaluate, flags, status, message):
    assert message in evaluate(*flags, expect=status).stderr
    assert (server.asked, evaluations(lake)) == ([], [])
