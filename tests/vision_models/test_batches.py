import pytest

from storage.records.failures import Cause
from tests.vision_models.asking import numbered, picture, rows, texts
from tests.vision_models.conftest import CALL_COST
from tests.vision_models.servers import Error
from vision_models import Budget, ModelStopped, Request


def _until_answered(models, name, requests, seconds=60):
    while True:
        part = models.about("test")
        answers = part.open(name).ask(requests)
        if Cause.DEFERRED not in part.problems or not models.run_batches(seconds):
            return answers


def test_a_batch_costs_half_and_its_failures_are_asked_again_next_run(server, new_run, name, ask):
    server.script = lambda asked: {"1": Error(400), "2": Error(500)}.get(asked.text, asked.text)
    requests = [*numbered(3), Request("Look.", "3", (picture(),), {"type": "string"})]
    first, rejected, broken, last = _until_answered(new_run(batch=True), name, requests)
    assert (first.text, last.text, first.cost, len(server.jobs)) == ("0", "3", CALL_COST / 2, 1)
    assert (rejected.cause, broken.cause) == (Cause.MODEL_ERROR, Cause.MODEL_UNAVAILABLE)
    assert (server.asked[3].system, server.asked[3].images) == ("Look.", [picture()])
    server.script = lambda asked: asked.text
    assert (texts(ask(requests)), len(server.asked)) == ("0123", 6)


def test_a_later_run_collects_a_job_and_pays_nothing(server, new_run, name, ask, tmp_path):
    server.jobs_end = False
    _until_answered(new_run(batch=True, run_id="first"), name, numbered(3), seconds=0)
    for terms in ({"batch": True}, {}, {"dry_run": True}):
        models = new_run(**terms)
        assert {answer.cause for answer in _until_answered(models, name, numbered(3), 0.05)} == {
            Cause.DEFERRED
        }
        assert not models.estimates()
    server.jobs_end = True
    (note,) = tmp_path.glob("batches/*/*")
    noted = note.read_bytes()
    assert texts(ask(numbered(3), budget=Budget(0))) == "012"
    assert not note.exists()
    # As a kill just before the note's removal would leave it.
    note.write_bytes(noted)
    ask(numbered(3))
    assert (len(server.asked), len(server.jobs)) == (3, 1)
    assert rows(tmp_path, "SELECT run_id, calls FROM runs") == [{"run_id": "first", "calls": 3}]


@pytest.mark.parametrize("retries", [0, 1])
def test_a_job_whose_id_never_arrived_is_found_and_not_sent_again(server, new_run, name, retries):
    server.on_job = lambda: Error(502)
    if not retries:
        with pytest.raises(ModelStopped, match="not accepted"):
            _until_answered(new_run({"retries": 0}, batch=True), name, numbered(2))
    assert texts(_until_answered(new_run({"retries": retries}, batch=True), name, numbered(2))) == "01"
    assert len(server.jobs) == 1


def test_a_job_that_the_provider_lost_is_asked_for_again(server, new_run, name, ask):
    _until_answered(new_run(batch=True), name, numbered(2), seconds=0)
    server.jobs.clear()
    assert texts(ask(numbered(2))) == "01"


@pytest.mark.parametrize("name", ["openai/test"])
@pytest.mark.parametrize("status", ["expired", "failed"])
def test_a_job_that_ends_badly_gives_up_what_it_finished(server, new_run, name, ask, status):
    def cut_short():
        ended = server.jobs["batch_0"][1]
        ended["status"] = status
        server.files[ended["output_file_id"]] = server.files[ended["output_file_id"]].splitlines()[0]

    server.on_job = cut_short
    if status == "failed":
        with pytest.raises(ModelStopped, match="ended as failed"):
            _until_answered(new_run(batch=True), name, numbered(2))
    else:
        assert _until_answered(new_run(batch=True), name, numbered(2))[0].cause == Cause.MODEL_UNAVAILABLE
    assert [answer.from_cache for answer in ask(numbered(2))] == [False, True]


def test_jobs_are_sent_as_the_budget_frees_up(server, new_run, name):
    # A batched request holds $0.16 and costs $0.07.
    with pytest.raises(ModelStopped, match="budget"):
        _until_answered(new_run(batch=True, budget=Budget(0.5)), name, numbered(9))
    assert (len(server.asked), len(server.jobs)) == (5, 3)


def test_a_queue_too_large_for_one_job_is_split(server, new_run, name, monkeypatch):
    monkeypatch.setattr("vision_models.providers.openai.OpenAI.job_bytes", 150)
    monkeypatch.setattr("vision_models.providers.gemini.Gemini.job_bytes", 150)
    assert texts(_until_answered(new_run(batch=True), name, numbered(5))) == "01234"
    assert len(server.jobs) == 3
