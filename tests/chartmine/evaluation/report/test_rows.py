import json
from statistics import fmean

import pytest

from tests.chartmine.evaluation.report.sitting import printed, result_of, right_on, sit
from tests.chartmine.export.making import command
from tests.chartmine.selection.test_selections import ids


def test_the_rows_add_up_to_the_score_and_can_pick_questions(lake, tmp_path):
    file = tmp_path / "rows.jsonl"
    name = sit(lake, "m/a", right_on(lambda row: row.question_id != "p1-o"), image=False)
    printed(lake, name, "--rows", file)
    rows = [json.loads(line) for line in file.read_text().splitlines()]
    assert fmean(row["credit"] for row in rows) == pytest.approx(result_of(lake, name).score.value)
    (missed,) = (row for row in rows if row["outcome"] != "right")
    assert (missed["condition"], missed["read_as"], missed["key"]) == ("no-image", "7", "42")
    where = f"question_id IN (SELECT question_id FROM '{file}' WHERE credit < 1)"
    command("select", "s", "--lake", lake.location.url, "--where", where)
    assert list(ids(lake)) == ["p1-o"]
