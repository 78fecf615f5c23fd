from storage.records.reviews import Edit
from tests.chartmine.evaluation.report.sitting import as_json, choice, lake_of, printed, result_of, sit
from tests.chartmine.export.making import export
from tests.made_up import png, question, review, rows


def test_stored_responses_are_scored_again_against_a_corrected_version(tmp_path):
    lake = lake_of(tmp_path, {"p0": {"a": choice(0), "b": choice(0), "c": choice(1)}})
    name = sit(lake, "m/a", lambda trial: "B")
    image = lake.blobs.put(png("p0-a"), ".png")
    fixed = question("fixed", "p0-a", image_path=image, question="What is p0-a?", **choice(1))
    lake.append(
        [
            review("p0-a", "edit", figure_id="p0-a", edit=Edit(question=fixed)),
            review("p0-b", "reject", figure_id="p0-b"),
        ]
    )
    export(lake, "v2")
    (result,) = as_json(lake, name, "--against", "v2")["results"]
    assert (result["score"]["value"], result["score"]["questions"]) == (1, 2)
    assert result["warnings"][-1] == "Keys that are corrected: 1. Questions that are left out: 1."
    assert dict(rows(lake, "SELECT question_id, difficulty FROM difficulty")) == {"fixed": 0, "p0-c": 0}
    assert result_of(lake, name).score.value == 1 / 3
    assert "v3" in printed(lake, name, "--against", "v3", expect=1)
