"""A made-up version with questions of every format, and exams from it."""

from msgspec.structs import replace

from storage.lake import Lake
from tests import command
from tests.chartmine.export.making import export
from tests.made_up import built_once, paper_attempts

OPTIONS = ("Adam", "Lion", "Muon", "Shampoo")
SMALL = ("--choice", 3, "--true-false", 2, "--open", 1)


def _fields(question, number):
    if question.question_id.endswith("q0"):
        words = f"Which optimiser wins in {question.figure_id}?"
        return {"question": words, "options": OPTIONS, "answer": OPTIONS[number % 4]}
    if question.question_id.endswith("q1"):
        words = f"The loss of {question.figure_id} falls."
        return {"question": words, "format": "true_false", "options": (), "answer": str(number % 2 == 0)}
    words = f"How many runs has {question.figure_id}?"
    return {"question": words, "format": "open", "options": (), "answer": "42", "needs": "image_and_text"}


@built_once
def versioned_lake(path, papers=2, figures=2, change=lambda question: question, **plan):
    """Each figure has a choice question, a true/false one, and an open one that needs text. Every other paper
    has flowcharts. They are exported as `v1`."""
    lake, attempts = Lake(str(path), create=True), []
    for n in range(papers):
        *earlier, asked = paper_attempts(lake, f"p{n}", figures, kind=("data_chart", "flowchart")[n % 2])
        records = [change(replace(one, **_fields(one, n + k // 3))) for k, one in enumerate(asked.records)]
        attempts += [*earlier, replace(asked, records=tuple(records))]
    lake.commit(attempts)
    export(lake, **plan)
    return lake


def invoke(lake, *arguments, expect=0, env=None):
    return command.invoke(*arguments, "--lake", lake.url, expect=expect, env=env)
