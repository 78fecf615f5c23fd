import hashlib
import io
import json
import shutil
from pathlib import Path

import pytest
from msgspec import structs
from PIL import Image, ImageChops

from chartmine.twins.tables import showing
from chartmine.twins.tables.cases import cases_of
from chartmine.twins.tables.data import Column, Data
from chartmine.twins.tables.drawing import draw
from chartmine.twins.tables.ocr import Transcript, grade, transcribe
from chartmine.twins.tables.packet import open_test
from chartmine.twins.tables.responders import reply
from chartmine.twins.tables.scenes import Topic
from chartmine.twins.tables.wording import as_markdown, sheet_of
from storage.lake import Lake
from tests.chartmine.evaluation.exams.drawn import invoke
from tests.vision_models.servers import Error, Server


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    lake = Lake(str(tmp_path_factory.mktemp("twins") / "lake"), create=True)
    return lake, invoke(lake, "twins", "test", "--condition", "image", "--json")


@pytest.fixture
def lake(frozen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("chartmine.toml").write_text('[models."openai/test"]\nprice = { input = 1000, output = 2000 }\n')
    return Lake(str(shutil.copytree(frozen[0].url, tmp_path / "lake")))


def careful(test):
    """Answers each picture and each table as it is shown."""
    pictures = {test.image(one): sheet_of(one.scene) for one in test.cases}

    def answer(asked):
        if asked.images:
            return reply(pictures[asked.images[0]], "lowest", pictured=True)
        sheet = next(
            one for one in pictures.values() if asked.text.startswith(f"{as_markdown(one)}\n\nGoing")
        )
        return reply(sheet, "lowest", pictured=False)

    return answer


def changed(one, other):
    """The box around all but the faint differences of smoothed edges."""
    return ImageChops.difference(one, other).point(lambda level: level > 16).getbbox()


def sit(lake, server, *flags, expect=0):
    flags = ("twins", "test", "--model", "openai/test", "--json", *flags)
    return invoke(lake, *flags, env=server.variables, expect=expect)


def test_the_example_runs_with_no_model(frozen):
    results = json.loads(frozen[1].stdout)["results"]
    assert [one["followed"]["value"] for one in results] == [1, 0.4, 0.4, 0.8, 0.2, 0]
    assert {(one["followed"]["questions"], one["families"]["questions"]) for one in results} == {(10, 2)}


def test_no_name_or_edit_leaks_and_an_edit_changes_only_its_own_part(lake):
    test = open_test(lake.location, "example")
    line = {one.edit: one for one in test.cases if one.scene.chart == "line"}
    assert len({one.question for one in test.requests.values()}) == 1
    for case in test.cases:
        request = test.requests[case.case_id]
        shown = f"{request.image} {request.question} {request.table if case.answer is None else ''}".lower()
        assert not any(word in shown for word in ("atlas", "beacon", case.edit))
        assert not Image.open(io.BytesIO(test.image(case))).info
    pictures = {edit: Image.open(io.BytesIO(test.image(case))) for edit, case in line.items()}
    boxes = {edit: changed(pictures["original"], one) for edit, one in pictures.items()}
    assert boxes["legend_swap"][3] < 80 and boxes["identity_removed"][3] < 80
    assert boxes["caption_conflict"][1] > 540
    assert boxes["value_reversal"][0] > 550 and boxes["value_reversal"][1] > 80


def test_a_changed_packet_is_refused(lake):
    keys = Path(lake.url, "twin-tests/example/keys.json")
    keys.write_text(keys.read_text().replace("80", "81"))
    assert "keys.json has changed" in invoke(lake, "twins", "report", "example", expect=1).output


def test_a_model_is_asked_once_and_a_failed_call_is_missing_and_not_wrong(lake):
    test = open_test(lake.location, "example")
    answer, lost = careful(test), test.image(test.cases[1])
    with Server(lambda asked: Error(400) if lost in asked.images else answer(asked)) as server:
        image, table = json.loads(sit(lake, server, "--condition", "image,table").stdout)["results"]
    assert (image["followed"]["value"], image["followed"]["questions"], image["incomplete"]) == (1, 9, 1)
    assert (table["followed"]["value"], table["followed"]["questions"]) == (1, 5)
    with Server(answer) as server:
        image, _ = json.loads(sit(lake, server, "--condition", "image,table", "--html", "p.html").stdout)[
            "results"
        ]
        assert [asked.images for asked in server.asked] == [[lost]]
    assert (image["followed"]["questions"], image["usage"]["cost"]) == (10, pytest.approx(12 * 0.14))
    assert Path("p.html").read_text().count("data:image/webp") == 20
    assert "chartmine twins report" in invoke(lake, "report", "example", expect=2).output


def test_the_submitted_bytes_are_kept_as_the_profile_resized_them(lake):
    with Path("chartmine.toml").open("a") as file:
        file.write('image_size = 400\nid = "test-2026"\n')
    with Server(lambda asked: "Atlas") as server:
        (result,) = json.loads(sit(lake, server, "--condition", "image", "--out", "out").stdout)["results"]
    assert (result["followed"]["value"], result["unparsed"]["value"]) == (0, 1)
    assert {one.read_bytes() for one in Path("out/submitted").iterdir()} == {
        one.images[0] for one in server.asked
    }
    (record,) = (json.loads(one.read_text()) for one in Path("out/models").iterdir())
    assert record["evaluation"]["profile"]["id"] == "test-2026"
    for file in json.loads(Path("out/packet.json").read_text())["files"]:
        assert hashlib.sha256(Path("out", file["path"]).read_bytes()).hexdigest() == file["sha256"]


def test_a_transposition_by_ocr_fails_the_whole_path_despite_flawless_reasoning(lake, monkeypatch):
    test = open_test(lake.location, "example")
    sheets = {test.image(one): sheet_of(one.scene) for one in test.cases}
    sheets[test.image(test.cases[1])] = sheet_of(test.cases[0].scene)
    monkeypatch.setattr(showing, "transcribe", lambda image, chart: Transcript((), sheets[image]))
    with Server(careful(test)) as server:
        report = json.loads(sit(lake, server, "--condition", "ocr").stdout)
        assert not any(asked.images for asked in server.asked)
    assert [pair["edit"] for pair in report["results"][0]["pairs"] if not pair["passed"]] == ["legend_swap"]
    parts = report["transcriptions"][0]["parts"]
    assert (parts["names"]["value"], parts["values"]["value"]) == (1, pytest.approx(11 / 12))
    assert len(list(Path(lake.url, "twin-tests/example/ocr").iterdir())) == 12


@pytest.mark.parametrize(("chart", "edit"), [("line", "caption_conflict"), ("bar", "restyle")])
def test_ocr_reads_back_from_the_pixels_what_the_key_says(chart, edit):
    columns = (Column("North", (3, -4.5)), Column("South", (5, 12)), Column("East", (9, 6.2)))
    cases = cases_of(
        {"t": Data("Year", ("2023", "2024"), columns)}, Topic(measure="gain", unit="kg"), [chart]
    )
    scene = next(one.scene for one in cases if one.edit == edit)
    sheet = transcribe(draw(scene), chart).sheet
    assert grade(sheet, scene) == {"names": True, "values": True, "unit": True, "caption": True}
    assert [one.name for one in sheet.entries] == [one.name for one in scene.series]
    assert not grade(sheet, structs.replace(scene, claimed="East"))["caption"]
