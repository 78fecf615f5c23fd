import json
from types import SimpleNamespace

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

import chartmine
from chartmine.pipeline.job import Job, Source
from chartmine.pipeline.twins.making import make_twins
from chartmine.pipeline.twins.stage import subject_of
from extractors.render.repaint import Replacement, repaint
from storage.lake import Attempt, Lake
from storage.records.figures import Figure, Graphic, GraphicReading, Paper
from storage.records.questions import UNDETERMINED, Question
from storage.records.variants import Edit
from storage.records.work import Unit
from tests.chartmine.export.making import command
from tests.chartmine.real_twins.drawn import TABLE, bars, paper, table_after
from tests.command import run_command, tables
from tests.made_up import made_up_lake
from tests.qa_generation import by_hand

PAIRS = """
    SELECT t.*, o AS original, v.edit, v.effect, v.detail, v.image_path AS variant_image
    FROM questions t JOIN variants v USING (variant_id)
    LEFT JOIN questions o ON o.family_id = t.family_id AND o.variant_id IS NULL
"""


def pairs(lake):
    return [SimpleNamespace(**row) for row in chartmine.query(PAIRS, lake=lake)]


def check_pairs(lake):
    found = pairs(lake)
    assert {one.edit for one in found} >= {
        "legend_swap",
        "category_swap",
        "rescale",
        "recolor",
        "legend_removal",
    }
    for one in found:
        assert all(getattr(one, name) == one.original[name] for name in ("question", "options", "format"))
        assert one.original["image_path"] != one.image_path == one.variant_image
        assert (one.answer == one.original["answer"]) == (one.effect == "keeps")
        assert (one.answer == UNDETERMINED) == (not one.answerable) == (one.effect == "unanswerable")
    assert (
        chartmine.query("SELECT question_id FROM questions GROUP BY ALL HAVING count(*) > 1", lake=lake) == []
    )


def stored(lake, record):
    with Lake(str(lake)).snapshot(record) as snapshot:
        return snapshot.by_paper(record)["paper"]


def subject_in(lake):
    (figure,), graphics, readings = (tuple(stored(lake, one)) for one in (Figure, Graphic, GraphicReading))
    asked = tuple(one for one in stored(lake, Question) if one.variant_id is None)
    return subject_of(
        Job("twins", Source("paper", "", ""), (figure,), graphics, readings, questions=asked), figure
    )


def test_each_twin_has_its_effect_on_questions_in_the_same_words(twinned):
    check_pairs(twinned / "lake")


def test_keys_and_evidence_agree_with_the_table_that_the_twin_shows(twinned):
    checked = 0
    for one in pairs(twinned / "lake"):
        table = table_after(one.detail)
        for point in one.evidence["points"]:
            assert point["y"] == pytest.approx(table[point["series"]][point["x"]], rel=0.01)
        if one.answerable and one.template in by_hand.TEMPLATES:
            by_hand.check_key(one, one.answer, one.tolerance, table)
            checked += 1
        elif one.answerable and (one.template, one.format) == ("order_of_three", "choice"):
            series, places = (
                [name for name in names if f"“{name}”" in one.question] for names in (table, table["Ash"])
            )
            values = {
                name if len(series) == 3 else place: table[name][place] for name in series for place in places
            }
            assert one.answer == "; ".join(
                sorted(values, key=values.get, reverse="from highest" in one.question)
            )
            checked += 1
    assert checked >= 4


def test_a_swapped_legend_is_all_that_differs_from_the_original_image(twinned):
    twin = next(one for one in pairs(twinned / "lake") if one.edit == "legend_swap")
    new, old = (
        Image.open(twinned / "lake" / path) for path in (twin.image_path, twin.original["image_path"])
    )
    assert (new.size, new.format, new.mode, new.info) == (old.size, old.format, old.mode, old.info)
    rows, columns = np.nonzero((np.array(new) != np.array(old)).any(axis=2))
    assert columns.min() > 0.8 * old.width
    assert rows.max() < 0.25 * old.height


@pytest.mark.slow
def test_a_repainted_figure_is_the_one_that_a_paper_with_that_graphic_gives(twinned, tmp_path):
    other = bars(TABLE | {"Ash": {"Maps": 90, "News": 9, "Code": 30}})
    (paper(tmp_path / "paper") / "bars.pdf").write_bytes(other)
    run_command("run", "paper", "--until", "extract", "--workers", 1, cwd=tmp_path)
    (expected,), subject = stored(tmp_path / "lake", Figure), subject_in(twinned / "lake")
    (graphic,), get = subject.graphics, Lake(str(twinned / "lake")).blobs.get
    change = Replacement(graphic.box, graphic.view, get(graphic.image_path), get(graphic.vector_path), other)
    image = get(subject.figure.image_path)
    assert repaint(image, [change]).data == (tmp_path / "lake" / expected.image_path).read_bytes()
    assert repaint(image, [replace(change, old=other)]) is None


def test_a_new_pair_is_asked_where_no_question_changes(own_lake):
    subject = replace(subject_in(own_lake), questions=())
    (twin,) = make_twins(subject, [[Edit("legend_swap", ("Ash", "Birch"))]], Lake(str(own_lake)).blobs)
    keys = {(one.family_id, one.variant_id is None): one.answer for one in twin.questions}
    assert all(keys[family, True] != keys[family, False] for family, _ in keys)


def test_a_subcaption_that_tells_the_series_apart_rules_the_edit_out(own_lake):
    subject, blobs = subject_in(own_lake), Lake(str(own_lake)).blobs

    def refusal(edit, subcaption):
        graphics = (replace(subject.graphics[0], subcaption=subcaption),)
        return make_twins(replace(subject, graphics=graphics), [[edit]], blobs)[0].reason

    assert refusal(Edit("legend_swap", ("Ash", "Birch")), "Ash is in blue") == "words_in_the_way"
    assert refusal(Edit("legend_removal"), "Ash, Birch and Cedar, from the left") == "names_remain"


def test_a_rerun_does_nothing_and_status_counts_the_twins(own_lake):
    before = tables(own_lake)
    assert "Nothing new to do" in command("twins", "--lake", own_lake)
    assert tables(own_lake) == before
    funnel = json.loads(command("status", "--json", "--lake", own_lake))
    assert (funnel["twins"]["legend_swap"], funnel["twin_questions"]) == (1, len(pairs(own_lake)))
    assert "1 legend_swap" in command("status", "--lake", own_lake)


def test_twins_follow_when_a_later_run_asks_other_questions(twinned, own_lake):
    before = {one.question_id for one in pairs(own_lake)}
    command("run", twinned / "paper", "--seed", 5, "--workers", 1, "--lake", own_lake)
    assert before != {one.question_id for one in pairs(own_lake)}
    check_pairs(own_lake)


def test_a_licence_without_derivatives_takes_the_twins_away(own_lake):
    records = [one for record in (Figure, Graphic) for one in stored(own_lake, record)]
    barred = replace(stored(own_lake, Paper)[0], license="http://creativecommons.org/licenses/by-nc-nd/4.0/")
    (unit,) = (one for one in stored(own_lake, Unit) if one.stage == "extract")
    Lake(str(own_lake)).commit([Attempt(replace(unit, generation=9), (barred, *records))])
    assert "twins: no_derivatives" in command("twins", "--lake", own_lake)
    assert chartmine.query("FROM variants", lake=own_lake) == pairs(own_lake) == []


@pytest.mark.slow
def test_a_figure_that_breaks_is_recorded_and_tried_again_on_request(own_lake):
    (unit,) = (one for one in stored(own_lake, Unit) if one.stage == "twins")
    Lake(str(own_lake)).commit([Attempt(replace(unit, key="older", generation=9), ())])
    lake, (figure, *others) = Lake(str(own_lake)), stored(own_lake, Figure)
    (extract,) = (one for one in stored(own_lake, Unit) if one.stage == "extract")
    others += [*stored(own_lake, Paper), *stored(own_lake, Graphic)]
    broken = replace(figure, image_path=lake.blobs.put(b"no picture", ".png"))
    lake.commit([Attempt(replace(extract, generation=8), (broken, *others))])
    assert "twins: internal_error" in command("twins", "--workers", 1, "--lake", own_lake)
    lake.commit([Attempt(replace(extract, generation=9), (figure, *others))])
    assert "Failures" not in command("twins", "--retry-failed", "--workers", 1, "--lake", own_lake)
    check_pairs(own_lake)


def test_a_lake_without_questions_and_an_unknown_paper_are_named(tmp_path):
    assert "chartmine run" in command(
        "twins", "--lake", Lake(str(tmp_path / "new"), create=True).url, expect=1
    )
    assert "called p9" in command(
        "twins", "--paper", "p9", "--lake", made_up_lake(tmp_path / "p").url, expect=2
    )
