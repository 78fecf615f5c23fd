"""Whole trainings of a tiny model, which is too small to learn the form of a question."""

import json
import shutil
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner
from filelock import FileLock
from msgspec.structs import replace

import chartmine
from chartmine.cli import main
from chartmine.errors import UsageError
from chartmine.scheduling.training import next_round
from chartmine.settings import Settings
from chartmine.training import history
from chartmine.training.loop import Loop
from storage.records.training import PseudoLabel
from storage.records.work import Call
from tests.chartmine.training.conftest import split_lake
from tests.command import SAMPLES, invoke
from tests.made_up import question, rows
from tests.tiny_models import needs_training, tiny_model
from tests.vision_models.servers import Server

pytestmark = needs_training


def command(*arguments, expect=0, **variables):
    result = invoke(*arguments, expect=expect, env=variables)
    return result.stderr if expect else result.stdout


class Trained:
    def __init__(self, folder, server):
        self.lake, self.server, self.base = split_lake(folder / "lake"), server, tiny_model(folder / "base")
        self.folder = folder / "lake/training/v1"
        self.first = self.train("--base", self.base, "--seed-questions", 3, "--image-size", 32)

    def train(self, *flags, version="v1", **more):
        return command("train", version, "--lake", self.lake.url, *flags, **self.server.variables | more)

    def rounds(self, *flags):
        return self.train("--supervisor", "openai/test", "--figures", 1, "--per-figure", 1, *flags)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    with Server() as server:
        trained = Trained(tmp_path_factory.mktemp("trained"), server)
        trained.second = trained.rounds()
        # As a run leaves them that was killed after labelling.
        ((image,),) = rows(trained.lake, "SELECT image_path FROM figures WHERE figure_id = 'p1-f1'")
        fields = {"training": "v1", "number": 2, "paper_id": "p1", "figure_id": "p1-f1", "kind": "data_chart"}
        made = question("made", "p1-f1", image_path=image)
        labels = [
            PseudoLabel(**fields, reply="r", question=made, cause=cause) for cause in (None, "low_score")
        ]
        trained.lake.append(labels)
        trained.third = trained.rounds("--rounds", 2, "--patience", 2)
        yield trained


def test_without_a_supervisor_it_trains_both_models_and_says_why_it_stops(trained):
    assert "Stopped: rounds need a second supervisor" in trained.first
    assert "Seed: 3 questions on 1 figure from 1 paper." in trained.first
    assert "The seed's gain is over the untrained model" in trained.first
    assert "All figures: 12 questions from 2 papers" in trained.first
    assert "The scorer, given the figure, agrees with the computed truth on 0.0" in trained.first


def test_a_round_that_accepts_nothing_says_so_trains_nothing_and_ends_the_loop(trained):
    assert "Round 1 wrote 1 question on 1 figure and accepted nothing" in trained.second
    assert "Stopped: round 1 did not help." in trained.second
    assert not (trained.folder / "annotator-1").exists()


def test_accepted_labels_are_trained_on_and_each_round_is_recorded(trained):
    assert "and accepted 1 (0 confirmed by the data). Turned down: 1 failed by the scorer." in trained.third
    base, seed, idle, last = chartmine.query("FROM rounds ORDER BY number, stage", lake=trained.lake.url)
    assert [one["annotator"] for one in (base, seed, idle, last)] == [
        trained.base,
        *(f"hf/{trained.folder}/annotator-{number}" for number in (0, 0, 2)),
    ]
    assert last["counts"].items() >= {"computed_examples": 6, "pseudo_label_examples": 2}.items()
    assert last["scores"]["all"]["composite"]["questions"] == last["gain"]["questions"] == 12
    assert len({one["evaluation_id"] for one in (base, seed, idle, last)}) == 3
    assert not rows(trained.lake, "FROM questions WHERE question_id = 'made'")


def test_the_same_command_again_trains_and_asks_nothing(trained):
    calls = rows(trained.lake, "SELECT count(*) FROM calls")
    assert trained.rounds("--rounds", 2, "--patience", 2) == trained.third
    assert len(json.loads(trained.rounds("--json"))["rounds"]) == 4
    assert rows(trained.lake, "SELECT count(*) FROM calls") == calls


def test_the_best_round_is_the_earliest_of_the_highest(trained):
    def scoring(one, value):
        return replace(
            one, scores={"all": {"composite": replace(one.scores["all"]["composite"], value=value)}}
        )

    rounds = history.rounds_of(trained.lake, "v1")
    for values, best, idle in [
        ((0.9, 0.2, 0.3, 0.3), 1, 1),
        ((0, 0.2, 0.1, 0.3), 2, 0),
        ((0, 0.2, 0.1, 0), 0, 2),
    ]:
        scored = [*map(scoring, rounds, values)]
        assert (history.best(scored).number, history.idle_rounds(scored)) == (best, idle)


def test_wrong_usage_is_refused_before_any_training(trained, tmp_path):
    assert "began with rank = 16" in trained.train("--rank", 4, expect=2)
    assert "rounds" in trained.train("--rounds", -1, expect=2)
    assert "letters, digits" in trained.train("--name", "../x", expect=2)
    assert "no version 'v9'" in trained.train(version="v9", expect=1)
    assert "pass the --out that it began with" in trained.train("--out", tmp_path, expect=2)
    assert "is an adapter" in trained.train("--name", "b", "--base", f"hf/{trained.folder}/scorer", expect=2)
    assert "OPENAI_API_KEY" in command(
        "train", "v1", "--lake", trained.lake.url, "--supervisor", "openai/x", expect=1, OPENAI_API_KEY=None
    )
    with FileLock(trained.folder.with_name(".v1.lock")):
        assert "another run" in trained.train(expect=1)


def test_a_version_may_be_given_as_its_folder(trained):
    folder = f"{trained.lake.url}/exports/v1"
    assert trained.train(version=folder) == trained.train()


def test_a_moved_lake_names_its_adapters_where_they_are_now(trained, tmp_path):
    shutil.copytree(trained.lake.url, tmp_path / "moved")
    said = command("train", "v1", "--lake", tmp_path / "moved")
    assert f"Best annotator: hf/{tmp_path}/moved/training/v1/annotator-" in said
    assert f"Scorer: hf/{tmp_path}/moved/training/v1/scorer" in said


def test_the_adapters_of_another_lake_are_not_taken_over(trained, lake):
    flags = ("--lake", lake.url, "--out", trained.folder.parent, "--base", trained.base)
    assert "that this lake did not train" in command("train", "v1", *flags, expect=2)


@pytest.mark.parametrize(
    ("file", "content"),
    [("plan.json", "[]"), ("plan.json", "{}"), ("plan.json", "{"), ("annotator-examples.jsonl", '{"sou')],
)
def test_a_damaged_file_is_named(trained, tmp_path, file, content):
    shutil.copytree(trained.folder, tmp_path / "v1")
    (tmp_path / "v1" / file).write_text(content)
    flags = ("--out", tmp_path, "--supervisor", "openai/test", "--patience", 9)
    (line,) = trained.train(*flags, expect=2).splitlines()
    assert file in line and "damaged" in line


def test_a_round_does_not_fall_back_on_an_older_adapter(trained, tmp_path):
    shutil.copytree(trained.folder, tmp_path / "v1", ignore=shutil.ignore_patterns("annotator-2"))
    flags = ("--out", tmp_path, "--supervisor", "openai/test", "--patience", 9)
    assert f"there is no folder {tmp_path}/v1/annotator-2" in trained.train(*flags, expect=1)


def test_an_exam_of_the_training_papers_leaves_nothing_to_train_on(trained):
    counts = ("--choice", 18, "--true-false", 0, "--open", 0, "--allow-related")
    command("exam", "v1", "--lake", trained.lake.url, "--split", "train", "--name", "seen", *counts)
    assert "no questions to train on" in trained.train("--name", "c", "--exam", "seen", expect=2)


def test_a_scheduled_run_adds_one_round_however_often_it_is_tried(trained):
    more = {"figures": 1, "per_figure": 1, "patience": 9}
    params = {"version": "v1", "name": "copy", "supervisor": "openai/test", "out": None, "more": more}
    shutil.copytree(trained.folder, trained.folder.with_name("copy"))
    trained.lake.append([replace(one, training="copy") for one in history.rounds_of(trained.lake, "v1")[:2]])
    settings, first = Settings(lake=trained.lake.url), datetime.now(UTC)
    tries = [next_round(params, settings, "a", first, trained.server.variables) for _ in range(2)]
    tries.append(next_round(params, settings, "b", datetime.now(UTC), trained.server.variables))
    assert [one.rounds[-1].number for one in tries] == [1, 1, 2]
    assert rows(
        trained.lake, "SELECT count(DISTINCT figure_id) FROM pseudo_labels WHERE training = 'copy'"
    ) == [(2,)]


def test_a_scheduled_run_is_not_tried_again_for_what_would_fail_again(trained):
    params = {"version": "v1", "name": None, "supervisor": "openai/test", "out": None, "more": {}}
    for change, words in [
        ({"version": "v9"}, "no version"),
        ({"more": {"rounds": 9}}, "no setting 'rounds'"),
        ({}, "OPENAI_API_KEY"),
    ]:
        with pytest.raises(UsageError, match=words):
            next_round(params | change, Settings(lake=trained.lake.url), "c", datetime.now(UTC), {})


def test_the_tries_of_a_scheduled_run_share_its_budget(trained, monkeypatch):
    with trained.lake.snapshot() as snapshot:
        call = snapshot.rows(Call, "stored.calls")[0]
    trained.lake.append([replace(call, call_id="paid", run_id="d", cost=5.0)])
    monkeypatch.setattr(Loop, "round", lambda loop, *_: loop._session.budget.hold(1))
    params = {"version": "v1", "name": None, "supervisor": "hf/x", "out": None, "more": {"patience": 9}}
    with pytest.raises(UsageError, match=r"budget of \$5 is reached"):
        next_round(params, Settings(lake=trained.lake.url, budget=5), "d", datetime.now(UTC), {})


def test_the_annotator_writes_in_its_plain_form_for_the_main_job(
    trained, own_sample_lake, monkeypatch, tmp_path
):
    name = f"hf/{trained.folder}/annotator-0"
    monkeypatch.chdir(tmp_path)
    (tmp_path / "chartmine.toml").write_text(f'written_per_figure = 1\n[models."{name}"]\nmax_tokens = 4')
    command("run", SAMPLES, "--lake", own_sample_lake, "--model", name, "--workers", 1)
    calls = chartmine.query("SELECT input_tokens FROM calls WHERE stage = 'write'", lake=own_sample_lake)
    # A token is a byte here, and the prompt that asks for JSON has thousands.
    assert calls and max(one["input_tokens"] for one in calls) < 150


def test_the_scorer_judges_in_its_plain_form(trained, tmp_path, monkeypatch):
    name, file = f"hf/{trained.folder}/scorer", tmp_path / "responses.jsonl"
    monkeypatch.chdir(tmp_path)
    (tmp_path / "chartmine.toml").write_text(f'[models."{name}"]\nmax_tokens = 4')
    row = {
        "question_id": "x",
        "format": "open",
        "question": "Why?",
        "answer": "It is deep.",
        "response": "Big data.",
    }
    file.write_text(json.dumps(row))
    (tmp_path / "rubric.txt").write_text("Be kind.")
    judging = ("judge", "run", file, "--lake", trained.lake.url, "--model", name)
    assert "reads no rubric" in command(*judging, "--rubric", "rubric.txt", expect=2)
    CliRunner().invoke(main, [*map(str, judging)], catch_exceptions=False)
    ((tokens,),) = rows(trained.lake, "SELECT input_tokens FROM calls WHERE stage = 'judge'")
    assert tokens < 200
    assert rows(trained.lake, "SELECT judge FROM judgements") == [(name,)]
