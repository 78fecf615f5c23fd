"""Twins in review, exports and exams."""

import csv
import json

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

import chartmine
from chartmine.cli import main
from chartmine.evaluation.exams import open_exam
from storage.lake import Attempt, Lake
from storage.records.work import Unit
from tests.chartmine.export.making import command, shard_rows
from tests.chartmine.real_twins.test_making import pairs, stored
from tests.chartmine.review.files.batches import read_table, save_table
from tests.chartmine.review.web.browser import Reviewer, chromium, needs_chromium
from tests.chartmine.review.web.serving import app_over, client_of, on_loopback
from tests.made_up import review

EVERYTHING = ("--include-unreviewed", "--include-unlicensed")


def twin_by(edit, lake):
    return next(one for one in pairs(lake) if one.edit == edit)


def test_every_export_format_marks_twins_and_none_gives_them_the_authors_words(own_lake, tmp_path):
    out, twins = tmp_path / "out", {one.question_id for one in pairs(own_lake)}
    formats = [f"--format={name}" for name in ("jsonl", "llava", "vlmevalkit", "lmms-eval")]
    command("export", "v1", *EVERYTHING, *formats, "--out", out, "--lake", own_lake)
    rows = shard_rows(out)
    assert {row["question_id"] for row in rows if row["altered"] and row["edit"] and row["effect"]} == twins
    assert all((row["caption"] is None) == (not row["context"]) == row["altered"] for row in rows)
    csv.field_size_limit(2**30)
    lines = [json.loads(line) for path in out.rglob("*.jsonl") for line in path.read_text().splitlines()]
    talks = [one for path in out.glob("llava/*.json") for one in json.loads(path.read_text())]
    cells = [
        one
        for path in out.rglob("*.tsv")
        for one in csv.DictReader(path.read_text().splitlines(), delimiter="\t")
    ]
    assert {one["question_id"] for one in lines if one["altered"]} == twins
    assert {one["id"] for one in talks if one["altered"]} == twins
    assert {one["question_id"] for one in cells if one["altered"] == "True"} == twins
    assert f"{len(twins)} rows show an altered figure" in (out / "README.md").read_text()


def test_an_exam_shows_one_picture_of_a_figure(own_lake):
    command("export", "v1", *EVERYTHING, "--lake", own_lake)
    sizes = ("--choice", 1, "--true-false", 1, "--open", 0, "--lake", own_lake)
    outcomes = [
        CliRunner().invoke(main, ["exam", "v1", "--seed", str(n), "--name", f"e{n}", *map(str, sizes)])
        for n in range(6)
    ]
    exams = [
        open_exam(Lake(str(own_lake)).location, f"e{n}")
        for n, one in enumerate(outcomes)
        if not one.exit_code
    ]
    assert exams
    assert all(len({row.image_sha256 for row in exam.rows}) == 1 for exam in exams)


def test_a_reviewed_twin_outlives_the_run_that_made_it(own_lake):
    twin, lake = twin_by("legend_swap", own_lake), Lake(str(own_lake))
    lake.append([review(twin.question_id, figure_id=twin.figure_id)])
    (unit,) = (one for one in stored(own_lake, Unit) if one.stage == "twins")
    lake.commit([Attempt(replace(unit, generation=9), ())])
    assert [(one.question_id, one.edit) for one in pairs(own_lake)] == [(twin.question_id, "legend_swap")]


def test_a_sheet_marks_twins_and_an_edited_twin_stays_in_its_family(own_lake, tmp_path):
    twin = twin_by("legend_swap", own_lake)
    command(
        "review",
        "pull",
        "--reviewer",
        "a",
        "--format",
        "csv",
        "--out",
        tmp_path / "batch.csv",
        "--lake",
        own_lake,
    )
    table = read_table(tmp_path / "batch.csv")
    assert {row["question_id"] for row in table if "ALTERED" in row["figure"]} == {
        one.question_id for one in pairs(own_lake)
    }
    assert (tmp_path / "batch.html").read_text().count("altered on purpose") == len(pairs(own_lake))
    row = next(row for row in table if row["question_id"] == twin.question_id)
    row |= {"verdict": "edit", "new_question": f"Look closely. {twin.question}"}
    command("review", "push", save_table(tmp_path / "batch.csv", table), "--lake", own_lake)
    (child,) = chartmine.query("FROM questions WHERE origin = 'reviewer'", lake=own_lake)
    assert all(child[name] == getattr(twin, name) for name in ("family_id", "variant_id", "image_path"))


def test_the_app_gives_a_twins_own_reading(own_lake):
    twin = twin_by("legend_swap", own_lake)
    with app_over(Lake(str(own_lake))) as app:
        client = client_of(app, name="a")
        old, new = (
            client.get(f"/api/figures/{twin.figure_id}", params=asked).json()["parts"][0]["reading"][
                "panels"
            ][0]
            for asked in ({}, {"variant": twin.variant_id})
        )
    old, new = ({one["name"]: one["color"] for one in panel["series"]} for panel in (old, new))
    one, other = twin.detail["names"]
    assert new == old | {one: old[other], other: old[one]}


@pytest.mark.slow
@needs_chromium
def test_the_app_shows_a_twins_picture_marked_as_altered(own_lake):
    twin = twin_by("legend_swap", own_lake)
    images = {one.image_path for one in pairs(own_lake)}
    with chromium() as browser, app_over(Lake(str(own_lake))) as app, on_loopback(app) as url:
        one, seen = Reviewer(browser, url, "a"), set()
        while len(seen) < 2:
            altered = one.page.locator(".sheet img").get_attribute("src").lstrip("/") in images
            assert ("Altered" in one.text(".source")) == ("on purpose" in one.text(".caption")) == altered
            seen.add(altered)
            one.do("s")
        one.page.goto(f"{url}#/figure/{twin.figure_id}?question={twin.question_id}")
        one.page.wait_for_selector(f'.sheet img[src="/{twin.image_path}"]')
        one.page.wait_for_selector(".evidence .mark")
        assert "Altered" in one.text(".source")
        one.press("d")
        one.page.wait_for_selector(".reading .outline")
        assert one.faults == []
