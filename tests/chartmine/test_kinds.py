import json
import re

import msgspec
import pytest

import chartmine
from classifiers.head import load_head, save_head
from tests.command import run_command
from tests.vision_models.servers import Server


def graphics(lake):
    return {row["graphic_id"]: row for row in chartmine.query("FROM graphics", lake=lake)}


def test_unsure_graphics_that_were_not_read_get_one_second_round(own_sample_lake, tmp_path):
    lake, doubter = own_sample_lake, tmp_path / "head.json"
    save_head(msgspec.structs.replace(load_head(), temperature=20), doubter)
    run_command("run", "--lake", lake, "--until", "read", CHARTMINE_HEAD=doubter)
    before = graphics(lake)
    unsure = {name for name, row in before.items() if row["unsure"]}
    assert unsure == {name for name, row in before.items() if row["kind_from"] == "classifier"}
    assert chartmine.query("FROM figures WHERE unsure AND kind = 'visual_result'", lake=lake)

    photos = {name for name in unsure if before[name]["kind"] == "visual_result"}
    doubted = before[min(photos)]["figure_id"]
    (figure,) = (row for row in chartmine.query("FROM figures", lake=lake) if row["figure_id"] == doubted)

    def answer(asked):
        sure = json.loads(asked.text)["figure_caption"] != figure["caption"]
        return {"kind": "visual_result", "chart_types": [], "sure": sure}

    def run(model):
        arguments = ("run", "--lake", lake, "--until", "settle", "--model", model)
        run_command(*arguments, CHARTMINE_HEAD=doubter, **server.variables)
        return graphics(lake)

    with Server(answer) as server:
        after = run("openai/test")
        assert len(server.asked) == len(unsure)
        assert after[min(photos)] == before[min(photos)]
        server.script = lambda asked: {"kind": "visual_result", "chart_types": [], "sure": True}
        after = run("openai/surer")
    assert {(after[n]["kind_from"], after[n]["unsure"], after[n]["confidence"]) for n in photos} == {
        ("model", False, None)
    }
    assert not chartmine.query("FROM figures WHERE unsure AND kind = 'visual_result'", lake=lake)


@pytest.mark.slow
def test_a_correction_changes_its_figure_and_leaves_the_shipped_training(own_sample_lake, tmp_path):
    lake, head, before = own_sample_lake, tmp_path / "head.json", graphics(own_sample_lake)
    figure = min(row["figure_id"] for row in before.values() if row["kind"] == "visual_result")
    (tmp_path / "fixes.csv").write_text(f"figure_id,kind\n{figure},other\n")
    printed = run_command("retrain", tmp_path / "fixes.csv", "--lake", lake, "--out", head).stdout
    now, total, was = map(int, re.search(r"Shipped .*: (\d+) of (\d+), was (\d+)", printed).groups())
    assert was - now < total / 200

    run_command("run", "--lake", lake, "--until", "classify", CHARTMINE_HEAD=head)
    for name, row in graphics(lake).items():
        assert row["kind"] == ("other" if row["figure_id"] == figure else before[name]["kind"])


def test_an_unknown_id_writes_no_head(sample_lake, tmp_path):
    (tmp_path / "fixes.csv").write_text("graphic_id,kind\nnothing,other\n")
    assert (
        "'nothing'"
        in run_command("retrain", "fixes.csv", "--lake", sample_lake, cwd=tmp_path, expect=2).stderr
    )
    assert not (tmp_path / "head.json").exists()


@pytest.mark.parametrize("name", ["missing.json", "empty.json"])
def test_a_bad_head_is_wrong_usage(own_sample_lake, tmp_path, name):
    (tmp_path / "empty.json").write_text("{}")
    assert (
        name
        in run_command("run", "--lake", own_sample_lake, cwd=tmp_path, expect=2, CHARTMINE_HEAD=name).stderr
    )
