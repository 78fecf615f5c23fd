import json
from statistics import fmean

import pytest

pytest.importorskip("peft", reason="needs the `train` extra")

import torch
from msgspec.structs import replace
from safetensors.torch import load_file

from chartmine.training import fitting
from chartmine.training.examples import Example
from chartmine.training.fitting import Epoch, fit
from chartmine.training.plan import Plan
from storage.lake import Lake
from tests.made_up import png
from tests.tiny_models import tiny_model
from vision_models import Models, ModelStopped, Profile, Request, Session
from vision_models.adapters import Card
from vision_models.network import Network

WEIGHTS = "adapter_model.safetensors"


class Bench:
    def __init__(self, folder, family):
        self.folder, self.lake = folder, Lake(str(folder / "lake"), create=True)
        self.plan = Plan(
            version="v", base=tiny_model(folder / "base", family), learning_rate=0.02, batch_size=2
        )
        self.card = Card(role="annotator", base=self.plan.base.removeprefix("hf/"), image_size=32)
        ids = {"source": "computed", "paper_id": "p", "figure_id": "f", "question_id": "q"}
        self.examples = [
            Example(
                **ids, image_path=self.lake.blobs.put(png(n % 3), ".png"), prompt=f"Is it {n}?", reply="Yes"
            )
            for n in range(24)
        ]

    def fit(self, name, phase, start=None, examples=None, progress=lambda steps: None):
        folder = self.folder / name
        epoch = Epoch(
            phase=phase, examples=examples or self.examples, start=start, folder=folder, card=self.card
        )
        fit(epoch, self.plan, self.lake.blobs, progress)
        return folder

    def ask(self, name):
        with Models(Session(self.lake.location, {name: Profile(max_tokens=6)})) as models:
            return models.open(name).ask([Request("", "Is it 99?", (png(1),))])[0]


@pytest.fixture(scope="module", params=["idefics3", "llava"])
def bench(request, tmp_path_factory):
    return Bench(tmp_path_factory.mktemp(request.param), request.param)


@pytest.fixture(scope="module")
def phases(bench):
    first = bench.fit("first", "projector")
    second = bench.fit("second", "lora_and_projector", first)
    return first, second, bench.fit("third", "lora", second)


def losses(folder):
    return json.loads((folder / "losses.json").read_text())


def moved(before, after):
    """The parts of the whole model that differ."""
    old, new = (Network(str(one), 32).model.state_dict() for one in (before, after))
    assert old.keys() == new.keys()
    changed = [name for name in old if not torch.equal(old[name], new[name])]
    return {
        "projector" if "connector" in name or "projector" in name
        else "language layers" if "vision" not in name and name.endswith("_proj.weight")
        else name
        for name in changed
    }  # fmt: skip


def test_each_phase_moves_only_its_own_weights(bench, phases):
    first, second, third = phases
    assert moved(bench.card.base, first) == {"projector"}
    assert moved(first, second) == {"projector", "language layers"}
    assert moved(second, third) == {"language layers"}


def test_the_loss_falls(phases):
    first, second, third = map(losses, phases)
    assert len(first) == 12
    assert fmean(first[-4:]) < fmean(first[:4])
    assert fmean(third[-4:]) < fmean(second[:4]) / 2


def test_an_adapter_is_asked_like_any_model_and_says_what_it_learnt(bench, phases):
    assert bench.ask(bench.plan.base).text != "Yes"
    answer = bench.ask(f"hf/{phases[-1]}")
    assert (answer.text, answer.finish) == ("Yes", "done")


@pytest.mark.parametrize("phase", ["projector", "lora"])
def test_a_resumed_epoch_goes_on_and_ends_as_an_unbroken_one(bench, phases, phase):
    def interrupt(steps):
        if steps == 7:
            raise KeyboardInterrupt

    start, whole = (None, phases[0]) if phase == "projector" else phases[1:]
    with pytest.raises(KeyboardInterrupt):
        bench.fit(phase, phase, start, progress=interrupt)
    assert not (bench.folder / phase).exists()
    # As a kill leaves it while the last checkpoint is being written.
    (bench.folder / f"{phase}.work/checkpoint-6/trainer_state.json").write_text('{"glob')
    seen = []
    resumed = bench.fit(phase, phase, start, progress=seen.append)
    assert seen == [*range(5, 13)]
    assert losses(resumed) == pytest.approx(losses(whole), rel=1e-4)
    torch.testing.assert_close(load_file(resumed / WEIGHTS), load_file(whole / WEIGHTS))
    assert not (bench.folder / f"{phase}.work").exists()


def test_half_precision_does_not_round_off_what_the_projector_has_learnt(bench, phases, monkeypatch):
    def halved(*arguments):
        network = Network(*arguments)
        network.model.to(torch.bfloat16)
        return network

    monkeypatch.setattr(fitting, "Network", halved)
    before = load_file(phases[0] / WEIGHTS)
    after = load_file(bench.fit("halved", "lora", phases[0], bench.examples[:2]) / WEIGHTS)
    assert all(torch.equal(before[name], after[name]) for name in before if "lora" not in name)


def test_a_full_gpu_stops_with_one_line(bench):
    def fill(steps):
        raise torch.OutOfMemoryError("out of\nmemory")

    with pytest.raises(ModelStopped, match="failed: out of memory"):
        bench.fit("full", "projector", progress=fill)


def test_words_that_spell_a_marker_of_the_model_are_not_trained_on(bench):
    plain, marked = bench.examples[:2], [replace(one, prompt="An <image>?") for one in bench.examples[:4]]
    unseen = [replace(one, image_path=None) for one in plain]
    assert len(losses(bench.fit("marked", "lora_and_projector", examples=[*marked, *plain, *unseen]))) == 2


def test_a_damaged_adapter_stops_with_one_line(bench, tmp_path, phases):
    for file in phases[0].iterdir():
        (tmp_path / file.name).write_bytes(file.read_bytes()[: 100 if file.name == WEIGHTS else None])
    with pytest.raises(ModelStopped, match="cannot load the model"):
        bench.ask(f"hf/{tmp_path}")
    with pytest.raises(ModelStopped, match=f"cannot load {tmp_path}"):
        bench.fit("damaged", "lora", tmp_path)
