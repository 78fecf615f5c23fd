import json
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from chartmine.evaluation.running import open_questions, store_responses
from chartmine.twins.pairs.records import Attempt, Half
from chartmine.twins.pairs.tally import all_right
from storage.lake import Lake
from storage.records.questions import UNDETERMINED
from storage.records.variants import Variant
from tests.chartmine.evaluation.exams.drawn import invoke
from tests.chartmine.export.making import export
from tests.made_up import attempt, paper_attempts, png
from tests.vision_models.servers import Server

TWINS = {
    "legend_swap": ("changes", "3"),
    "recolor": ("keeps", "2"),
    "legend_removal": ("unanswerable", UNDETERMINED),
}


@pytest.fixture(scope="module")
def twinned(tmp_path_factory):
    """Each of six papers has two questions whose key is 2, and the first has three twins."""
    lake, attempts = Lake(str(tmp_path_factory.mktemp("pairs") / "lake"), create=True), []
    for paper in (f"p{n}" for n in range(6)):
        *earlier, asked = paper_attempts(lake, paper, figures=1, questions=2)
        first, records = asked.records[0], []
        for edit, (effect, answer) in TWINS.items():
            name, image = f"{paper}-{edit}", lake.blobs.put(png(paper + edit), ".png")
            twin = replace(first, question_id=name, variant_id=name, image_path=image, answer=answer)
            records += [Variant(name, first.figure_id, paper, edit, effect, image)]
            records += [replace(twin, answerable=answer != UNDETERMINED)]
        attempts += [*earlier, asked, attempt(paper, *records, stage="twins")]
    lake.commit(attempts)
    export(lake)
    return lake


@pytest.fixture
def lake(twinned, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Lake(str(shutil.copytree(twinned.url, tmp_path / "lake")))


def reported(lake, respond, *flags):
    questions = open_questions(lake.location, "v1")
    responses = {row.question_id: said for row in questions.rows() if (said := respond(row))}
    name = store_responses(lake, questions, "someone", responses).name
    (result,) = json.loads(invoke(lake, "twins", "report", name, "--json", *flags).stdout)["results"]
    return result, {one["name"]: one["followed"] for one in result["slices"]}


def test_whoever_reads_each_picture_passes_every_pair(lake):
    result, slices = reported(lake, lambda row: row.answer)
    assert [result[one]["questions"] for one in ("followed", "families", "requests", "untouched")] == [
        18,
        6,
        24,
        12,
    ]
    assert (result["followed"]["value"], result["followed"]["papers"], result["unmoved"]["value"]) == (
        1,
        6,
        0,
    )
    assert (slices["changes"]["chance"], slices["unanswerable"]["chance"]) == (1 / 16, 0)


def test_whoever_remembers_the_paper_passes_only_the_pairs_that_keep_their_answer(lake):
    result, slices = reported(lake, lambda row: "2")
    assert {edit: slices[edit]["value"] for edit in TWINS} == {
        "legend_swap": 0,
        "recolor": 1,
        "legend_removal": 0,
    }
    assert [result[one]["value"] for one in ("untouched", "unmoved", "families", "requests")] == [
        1,
        1,
        0,
        0.5,
    ]


def test_a_right_twin_does_not_make_up_for_a_wrong_original(lake):
    result, _ = reported(
        lake, lambda row: row.answer if row.variant_id else "<script>x</script>", "--html", "p.html"
    )
    assert (result["followed"]["value"], result["twins"]["value"], result["unmoved"]["value"]) == (0, 1, None)
    page = Path("p.html").read_text()
    assert "<script" not in page and page.count("altered: not the authors") == 18


def test_the_page_is_titled_after_what_has_pairs(lake):
    counts = ("--choice", 1, "--true-false", 0, "--open", 0)
    invoke(lake, "exam", "v1", "--name", "lone", *counts)
    with Server(lambda asked: "Answer: B") as server:
        for subject in ("lone", "v1"):
            invoke(lake, "eval", subject, "--model", "openai/test", env=server.variables)
    invoke(lake, "twins", "report", "--html", "p.html")
    assert "<h1>Twins: version v1</h1>" in Path("p.html").read_text()


def test_a_pair_with_a_missing_half_is_left_out_and_an_empty_slice_is_undefined(lake):
    result, slices = reported(lake, lambda row: None if row.edit == "recolor" else row.answer)
    assert (result["followed"]["questions"], result["incomplete"]) == (12, 6)
    assert (slices["keeps"]["value"], slices["keeps"]["questions"]) == (None, 0)
    assert "undefined" in invoke(lake, "twins", "report").stdout


def test_halves_that_are_never_right_together_earn_nothing():
    def half(*rights):
        attempts = (
            Attempt(repeat=n, response="", right=right, read_as=None) for n, right in enumerate(rights)
        )
        return Half(question_id="", question="", key="", chance=0, attempts=tuple(attempts))

    assert all_right(half(True, False), half(False, True)) == 0
    assert all_right(half(True, False), half(True, True)) == 0.5


def test_a_sample_holds_whole_pairs_of_every_edit(lake):
    made = json.loads(invoke(lake, "twins", "exam", "v1", "--pairs", 6, "--json").stdout)
    assert made["edits"] == dict.fromkeys(TWINS, 2)
    assert json.loads(invoke(lake, "twins", "exam", "v1", "--pairs", 6, "--json").stdout) == made
    Path("chartmine.toml").write_text('[models."openai/test"]\nprice = { input = 1, output = 1 }\n')
    with Server(lambda asked: "Answer: B") as server:
        invoke(lake, "eval", made["name"], "--model", "openai/test", env=server.variables)
    (result,) = json.loads(invoke(lake, "twins", "report", made["name"], "--json").stdout)["results"]
    assert (result["followed"]["questions"], result["followed"]["value"]) == (6, pytest.approx(1 / 3))
    assert len(server.asked) == result["requests"]["questions"] == made["questions"]
    refusal = invoke(lake, "twins", "exam", "v1", "--pairs", 7, "--effect", "keeps", expect=1).output
    assert "has 6 such pairs" in refusal and "Next: chartmine twins exam v1 " in refusal
    assert refusal.endswith(" --pairs 6\n")
