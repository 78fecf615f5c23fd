import json
import shutil
from pathlib import Path

import pytest

from storage.lake import Lake
from tests.chartmine.evaluation.exams.drawn import SMALL, invoke, versioned_lake
from tests.vision_models.servers import Server
from vision_models import model, pacing


@pytest.fixture(scope="session")
def examined_lake(tmp_path_factory):
    lake = versioned_lake(tmp_path_factory.mktemp("running") / "lake")
    invoke(lake, "exam", "v1", *SMALL, "--name", "quiz")
    return lake


@pytest.fixture
def lake(examined_lake, tmp_path, monkeypatch):
    """It has the version `v1` and the exam `quiz`: three choice questions, two true/false and one open."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pacing, "_FIRST_BACKOFF_SECONDS", 0.001)
    monkeypatch.setattr(model, "_FIRST_POLL_SECONDS", 0.01)
    return Lake(str(shutil.copytree(examined_lake.url, tmp_path / "lake")))


@pytest.fixture
def server():
    with Server(lambda asked: "Answer: A") as running:
        yield running


@pytest.fixture
def evaluate(lake, server):
    """`profile` has the model's settings."""

    def evaluate(*flags, on="quiz", model="openai/test", expect=0, **profile):
        settings = (f"{name} = {json.dumps(value)}" for name, value in profile.items())
        price = "price = { input = 1000, output = 2000 }"
        Path("chartmine.toml").write_text("\n".join((f'[models."{model}"]', price, *settings)))
        return invoke(lake, "eval", on, "--model", model, *flags, expect=expect, env=server.variables)

    return evaluate
