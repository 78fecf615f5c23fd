"""Scripted models label the figures of the bundled samples, whose data is read."""

import pytest
from msgspec.structs import replace

from chartmine.training import labelling
from chartmine.training.plan import Course, Plan, Training
from qa_generation.computed.view import scene_of
from qa_generation.written import Subject
from qa_generation.written.plain import answer_line, as_plain
from storage.lake import Lake
from storage.records.failures import Cause, Problem
from storage.records.figures import Figure, Graphic, GraphicReading
from storage.records.questions import UNDETERMINED, Question
from vision_models import Model, ModelStopped, Response

WORDS = {"choice": "multiple-choice", "true_false": "true/false", "open": "one open"}


class Samples:
    def __init__(self, path):
        self.lake = Lake(str(path))
        with self.lake.snapshot() as snapshot:
            self.figures = {one.figure_id: one for one in snapshot.rows(Figure, "figures")}
            self.graphics = snapshot.rows(Graphic, "graphics ORDER BY position")
            self.readings = snapshot.rows(GraphicReading, "won.readings WHERE kind IS NOT NULL")
            self.questions = snapshot.rows(Question, "questions WHERE answerable ORDER BY question_id")
            self.kinds = dict(snapshot.database.sql("SELECT figure_id, kind FROM figures").fetchall())
        self.read = True

    def subjects(self, figure_ids):
        readings = {one.graphic_id: one.reading for one in self.readings if self.read}
        return [
            Subject(
                self.figures[name],
                self.kinds[name],
                self.figures[name].image_path,
                b"picture",
                scene_of([one for one in self.graphics if one.figure_id == name], readings),
            )
            for name in figure_ids
        ]

    def label(self, question, score="Score: 5", answer=None, text=None):
        """The labels that were asked for in the question's format. Both supervisors agree unless told otherwise."""

        def model(script):
            replies = lambda requests: map(script, requests)  # noqa: E731
            return Model(
                "m", lambda asked: [Response(r, "done") if isinstance(r, str) else r for r in replies(asked)]
            )

        def agree(request):
            lettered = [line[0] for line in request.text.splitlines() if line[3:] == question.answer]
            return answer or f"Answer: {lettered[0] if question.options else question.answer}"

        panel = labelling.Panel(
            model(
                lambda request: (text or as_plain(question)) if WORDS[question.format] in request.text else ""
            ),
            model(lambda request: score),
            model(agree),
        )
        training = Training("t", None, Plan(version="v"), None)
        labels = labelling.label_figures(
            self, [question.figure_id], panel, training, Course(per_figure=5), 1, id
        )
        return sorted((one for one in labels if one.reply), key=lambda one: one.cause == "duplicate")


@pytest.fixture
def samples(sample_lake):
    return Samples(sample_lake)


def falsified(question):
    if question.format == "open":
        return replace(question, answer=f"{float(question.answer) + 5 * question.tolerance:g}")
    others = [
        one for one in question.options or ("True", "False") if one not in (question.answer, UNDETERMINED)
    ]
    return replace(question, answer=others[0])


def some(samples, form, count=4):
    return [one for one in samples.questions if one.format == form and (form != "open" or one.tolerance)][
        :count
    ]


@pytest.mark.parametrize("form", list(WORDS))
def test_the_data_confirms_right_keys_and_refuses_wrong_ones_that_both_models_pass(samples, form):
    questions = some(samples, form)
    assert questions
    for question in questions:
        right, wrong = samples.label(question), samples.label(falsified(question))
        assert right[0].question.answer == question.answer
        assert labelling.tally(right)["accepted_and_confirmed"] == 1
        assert {one.cause for one in wrong} == {"contradicts_reading"}
        assert labelling.tally(wrong)["contradicted_but_scored_well"] == len(wrong)


def test_a_name_that_the_figure_lacks_is_contradicted(samples):
    (question,) = some(samples, "true_false", 1)
    made_up = replace(question, question="True or false: in the chart, “Zebra” is the highest.")
    vague = replace(question, question="True or false: the chart is about optimisers.")
    assert samples.label(made_up)[0].question.checks[-2].detail == "the figure has no 'Zebra'"
    assert (
        labelling.tally(samples.label(vague)).items() >= {"accepted": 1, "accepted_and_confirmed": 0}.items()
    )


def test_without_a_reading_each_of_the_two_models_can_refuse(samples):
    samples.read = False
    (question,) = some(samples, "true_false", 1)
    assert [one.cause for one in samples.label(question)] == [None, "duplicate"]
    assert samples.label(question, score="Score: 3")[0].cause == "low_score"
    assert samples.label(question, score="Looks fine")[0].cause == "low_score"
    assert samples.label(question, answer=answer_line(falsified(question)))[0].cause == "second_model_differs"
    assert samples.label(question, answer="Hm.")[0].cause == "second_model_unclear"
    assert samples.label(question, answer=Problem(Cause.MODEL_ERROR, "400"))[0].cause == "call_failed"
    assert samples.label(question, text='{"questions": [')[0].cause == "malformed"


def test_a_supervisor_that_is_down_stops_the_round_and_costs_no_label(samples):
    with pytest.raises(ModelStopped, match="carries on"):
        samples.label(some(samples, "choice")[0], answer=Problem(Cause.MODEL_UNAVAILABLE, "503"))
