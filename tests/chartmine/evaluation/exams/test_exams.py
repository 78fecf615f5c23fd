import hashlib
import json
import shlex
import shutil
from collections import Counter
from io import BytesIO
from pathlib import Path

import pytest
from click.testing import CliRunner
from msgspec.structs import replace
from PIL import Image, PngImagePlugin

from chartmine.cli import main
from chartmine.evaluation.exams import open_exam, packet_files
from chartmine.evaluation.exams.packet import pack
from storage.lake import Lake
from storage.records.questions import Evidence, EvidencePoint
from storage.versions import Picture
from tests.chartmine.evaluation.exams.drawn import OPTIONS, SMALL, invoke, versioned_lake
from tests.chartmine.export.making import files_of
from tests.made_up import png


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return versioned_lake(tmp_path_factory.mktemp("exams") / "lake", papers=12, figures=8)


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    return versioned_lake(tmp_path_factory.mktemp("exams") / "lake")


def drawn(lake, *flags, version="v1"):
    return open_exam(
        lake.location, json.loads(invoke(lake, "exam", version, *flags, "--json").stdout)["name"]
    )


def test_the_usual_exam_has_100_points_spread_over_figures_and_papers(large):
    exam = drawn(large)
    assert Counter((item.format, item.points) for item in exam.items) == {
        ("choice", 1): 40,
        ("true_false", 1): 40,
        ("open", 5): 4,
    }
    assert len({row.figure_id for row in exam.rows}) == 84
    assert set(Counter(row.paper_id for row in exam.rows).values()) == {7}


def test_a_seed_gives_the_same_bytes_from_the_lake_and_from_the_folder(large, tmp_path):
    here = drawn(large, *SMALL, "--out", tmp_path / "here")
    elsewhere = Lake(str(tmp_path / "other"), create=True)
    drawn(elsewhere, *SMALL, "--out", tmp_path / "there", version=Path(large.url, "exports", "v1"))
    assert files_of(tmp_path / "here") == files_of(tmp_path / "there")
    assert drawn(large, *SMALL, "--seed", 1).rows != here.rows


@pytest.mark.parametrize("kind", ["data_chart", "flowchart"])
def test_an_exam_can_keep_to_one_kind(large, kind):
    assert {row.kind for row in drawn(large, *SMALL, "--kind", kind).rows} == {kind}


def test_the_packet_lists_the_hash_of_every_file(lake, tmp_path):
    drawn(lake, *SMALL, "--out", tmp_path / "packet")
    files = files_of(tmp_path / "packet")
    listed = {one["path"]: one["sha256"] for one in json.loads(files.pop("packet.json"))["files"]}
    assert listed == {path: hashlib.sha256(data).hexdigest() for path, data in files.items()}
    assert len(listed) == 7


def test_other_keys_give_the_same_packet(lake, tmp_path):
    def rekeyed(question):
        answer = {"choice": OPTIONS[3], "true_false": "False", "open": "7"}[question.format]
        return replace(question, answer=answer, question_id=question.question_id[::-1], template="other")

    other = versioned_lake(tmp_path / "other", change=rekeyed)
    first, second = drawn(lake, *SMALL), drawn(other, *SMALL)
    assert [row.answer for row in first.rows] != [row.answer for row in second.rows]
    assert packet_files(lake.location, first) == packet_files(other.location, second)


def test_an_image_keeps_its_pixels_and_loses_its_metadata(lake):
    notes, file = PngImagePlugin.PngInfo(), BytesIO()
    notes.add_text("Title", "Adam wins")
    original = Image.open(BytesIO(png("any")))
    original.save(file, "PNG", pnginfo=notes)
    row = replace(drawn(lake, *SMALL).rows[0], image=Picture(file.getvalue(), "adam-wins.png"))
    _, (item,), files = pack([row])
    assert b"wins" not in files[item.image]
    assert item.image == "images/1.png"
    assert Image.open(BytesIO(files[item.image])).tobytes() == original.convert("RGB").tobytes()


def test_only_a_question_that_needs_text_comes_with_it(lake):
    items = drawn(lake, *SMALL).items
    assert [item.format for item in items if "See it." in item.prompt] == ["open"]


@pytest.mark.parametrize(
    "change",
    [
        lambda one: replace(one, family_id=one.figure_id),
        lambda one: replace(one, evidence=Evidence("max", (EvidencePoint("g", 0, "a", 1, 2, (0, 0, 1, 1)),))),
        lambda one: replace(one, question="Adam is best.") if one.format == "true_false" else one,
    ],
    ids=["one family", "one mark", "the key is stated"],
)
def test_questions_that_give_each_other_away_are_drawn_together_only_on_request(tmp_path, change):
    lake = versioned_lake(tmp_path, papers=1, figures=1, change=change)
    counts = ("--choice", 1, "--true-false", 1, "--open", 0)
    refusal = invoke(lake, "exam", "v1", *counts, expect=1).stderr
    assert "1 more would give away keys" in refusal
    assert "--allow-related" in refusal
    assert len(drawn(lake, *counts, "--allow-related").items) == 2


def followed(result, expect=0):
    """Runs the command that a message ends with."""
    program, *words = shlex.split(result.output.rpartition("Next: ")[2].splitlines()[0])
    assert program == "chartmine"
    after = CliRunner().invoke(main, words, catch_exceptions=False)
    assert after.exit_code == expect, after.output
    return after


def test_each_stop_on_the_way_to_an_exam_ends_with_the_command_that_gets_past_it(tmp_path):
    lake = versioned_lake(tmp_path / "my lake")
    exported = followed(invoke(lake, "export", "v2", "--splits", "99999:0:1", "--split-set", "s", expect=1))
    assert "No paper is in the test split" in exported.stdout
    assert "4 choice, 4 true/false and 4 open" in followed(followed(exported, expect=1)).stdout
    missing = invoke(lake, "eval", "midterm", "--model", "openai/any", expect=1)
    assert "no exam or version 'midterm'" in missing.stderr
    followed(followed(missing, expect=1))
    assert open_exam(lake.location, "midterm").version == "v2"
    assert "--splits 0:0:1" in invoke(lake, "exam", "v2", "--split", "test", expect=2).stderr


@pytest.mark.parametrize("length", [20, 63])
def test_versions_whose_names_start_alike_get_exams_of_their_own(lake, length):
    names = ["v" * length + end for end in "12"]
    for name in names:
        invoke(lake, "export", name, "--include-unreviewed", "--include-unlicensed")
    assert len({drawn(lake, *SMALL, version=name).name for name in names}) == 2


def test_an_exam_never_changes(lake):
    exam = drawn(lake, *SMALL, "--name", "final")
    assert (
        "never changes" in invoke(lake, "exam", "v1", *SMALL, "--name", "final", "--seed", 1, expect=1).stderr
    )
    assert drawn(lake, *SMALL, "--name", "final") == exam


def test_a_changed_packet_is_noticed_and_drawing_again_repairs_it(lake):
    exam = drawn(lake, *SMALL)
    shutil.copy(*(Path(lake.url, exam.folder, name) for name in ("packet.json", "images/2.png")))
    assert "images/2.png has changed" in invoke(lake, "exam", "--list", expect=1).stderr
    drawn(lake, *SMALL)
    assert exam.name in invoke(lake, "exam", "--list").stdout


def test_a_folder_in_use_is_left_alone(lake, tmp_path):
    drawn(lake, *SMALL, "--out", tmp_path / "packet")
    before = files_of(tmp_path / "packet")
    invoke(lake, "exam", "v1", *SMALL, "--seed", 1, "--out", tmp_path / "packet", expect=2)
    invoke(lake, "exam", "v1", *SMALL, "--out", tmp_path / "packet" / "images", expect=2)
    assert files_of(tmp_path / "packet") == before


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--name", "../up"), "an exam's name"),
        (("--name", "v1"), "names a version"),
        (("--choice", 5000), "from 1 to 2,000"),
        (("--choice", 0, "--true-false", 0, "--open", 0), "from 1 to 2,000"),
    ],
)
def test_wrong_usage_is_named(large, flags, message):
    assert message in invoke(large, "exam", "v1", *flags, expect=2).stderr
