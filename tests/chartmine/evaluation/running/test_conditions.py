import json

import pytest
from msgspec.structs import replace

from chartmine.evaluation.exams import open_exam
from chartmine.evaluation.running import load, open_questions
from chartmine.evaluation.running.conditions import condition_named
from chartmine.evaluation.running.optionless import open_tolerance
from chartmine.evaluation.running.trials import trials
from storage.records.reviews import Edit
from tests.chartmine.evaluation.exams.drawn import OPTIONS
from tests.chartmine.export.making import export
from tests.made_up import review


@pytest.mark.parametrize(
    ("condition", "images", "captions", "contexts", "lacking"),
    [
        ("standard", 6, 1, 1, 0),
        ("image", 6, 0, 0, 1),
        ("caption", 6, 6, 0, 1),
        ("context", 6, 0, 6, 1),
        ("both", 6, 6, 6, 0),
        ("no-image", 0, 1, 1, 0),
        ("no-image+both", 0, 6, 6, 0),
    ],
)
def test_a_condition_shows_what_it_names(examined_lake, condition, images, captions, contexts, lacking):
    questions = open_questions(examined_lake.location, "quiz")
    put = [one for row in questions.rows(images=True) for one in trials(row, condition_named(condition))]
    requests = [one.request(questions.instructions) for one in put]
    assert sum(len(one.images) for one in requests) == images
    assert sum("not shown" in one.text for one in requests) == 6 - images
    assert sum("Of p" in one.text for one in requests) == captions
    assert sum("See it." in one.text for one in requests) == contexts
    assert sum(one.lacks_text for one in put) == lacking


def test_rotation_puts_each_option_in_every_position_and_shares_the_unrotated_answers(lake, server, evaluate):
    server.script = lambda asked: asked.text
    evaluate("--condition", "standard,rotated")
    assert len(server.asked) == 3 * 4 + 3
    choices = [one for one in load(lake, "quiz.test.rotated").answers if one.options]
    places = {(one.question.question_id, one.options.index(one.question.answer)) for one in choices}
    assert len(places) == len(choices) == 12
    for one in choices:
        assert "A. {}\nB. {}\nC. {}\nD. {}".format(*one.options) in one.answer.response


def test_without_options_a_choice_question_is_an_open_one(lake, server, evaluate):
    evaluate("--condition", "no-options")
    assert not any(option in one.text for one in server.asked for option in OPTIONS)
    formats = [one.key.format for one in load(lake, "quiz.test.no-options").answers]
    assert formats == ["open"] * 3 + ["true_false"] * 2 + ["open"]


@pytest.mark.parametrize(
    ("question", "options", "tolerance"),
    [
        ("Which curve is highest?", OPTIONS, 0),
        ("Which curve is highest?", ("8", "16", "32"), 0),
        ("What is the loss at step 5?", ("10", "14", "30"), 2),
        ("What is the loss at step 5?", ("0.03", "0.35"), 0.16),
        ("How many bars are there?", ("10", "14", "30"), 0),
        ("Which of these is highest?", OPTIONS, None),
        ("Which panel has it?", ("the left one", "the right one"), None),
        ("What is their order?", ("a; b", "b; a"), None),
    ],
)
def test_only_a_question_that_stands_without_options_is_put_so(examined_lake, question, options, tolerance):
    row = open_exam(examined_lake.location, "quiz").rows[0]
    assert open_tolerance(replace(row, question=question, options=options, answer=options[0])) == tolerance


def test_stored_answers_take_the_keys_of_a_corrected_version(lake, server, evaluate):
    evaluate()
    rekeyed, reworded, rejected, *kept = open_exam(lake.location, "quiz").rows
    key = next(option for option in OPTIONS if option != rekeyed.answer)

    def edit(row, **change):
        child = replace(row.as_question(), question_id=f"{row.question_id}-new", origin="reviewer", **change)
        child = replace(child, image_path=row.image.in_lake)
        return review(row.question_id, "edit", figure_id=row.figure_id, edit=Edit(question=child))

    lake.append(
        [
            edit(rekeyed, answer=key),
            edit(reworded, question="Which optimiser loses?"),
            review(rejected.question_id, "reject", figure_id=rejected.figure_id),
        ]
    )
    export(lake, "v2")
    assert json.loads(evaluate("--against", "v2", "--json").stdout)["against"] == "v2"
    loaded = load(lake, "quiz.test", against="v2")
    assert [one.question.answer for one in loaded.answers] == [key, *(row.answer for row in kept)]
    assert (loaded.corrected, loaded.dropped, len(server.asked)) == (1, 2, 6)
    assert load(lake, "quiz.test").answers[0].question.answer == rekeyed.answer
