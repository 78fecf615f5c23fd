"""A made-up version, and examinees who answer it by a rule."""

import json
from datetime import date
from string import ascii_uppercase

from chartmine.evaluation import report as reports
from chartmine.evaluation.running import open_questions
from chartmine.evaluation.running.register import Examinee, enrol, outline
from chartmine.evaluation.running.trials import trials
from storage.lake import Lake
from storage.records.evaluations import Condition
from storage.records.figures import Classification, Figure, Graphic, Paper
from storage.records.questions import UNDETERMINED
from tests.chartmine.export.making import command, export
from tests.made_up import CC_BY, attempt, built_once, png, question

OPTIONS = ("Adam", "Lion", "Muon", "Shampoo")
PAPERS = 12


def add_paper(lake, paper_id, asked, *, kind="data_chart", chart_types=(), caption="Losses.", **paper):
    """`asked` has each question's fields by its name, and each gets a figure of its own."""
    extracted, classes, questions = [Paper(paper_id, "sha", **{"license": CC_BY} | paper)], [], []
    for number, (name, fields) in enumerate(asked.items(), 1):
        figure_id = f"{paper_id}-{name}"
        image = lake.blobs.put(png(figure_id), ".png")
        extracted += [
            Figure(figure_id, paper_id, number, str(number), (), (), caption, ("See it.",), image),
            Graphic(f"{figure_id}-g", figure_id, paper_id, 1, None, box=(0, 0, 160, 120), image_path=image),
        ]
        classes.append(Classification(f"{figure_id}-g", kind, 1.0, chart_types=chart_types))
        questions.append(question(figure_id, figure_id, image_path=image, **fields))
    stages = {"extract": extracted, "classify": classes, "questions": questions}
    return [attempt(paper_id, *records, stage=stage) for stage, records in stages.items()]


def choice(n=0, **fields):
    return {"options": OPTIONS, "answer": OPTIONS[n % 4]} | fields


def true_false(n=0, **fields):
    return {"format": "true_false", "options": (), "answer": str(n % 2 == 0)} | fields


def number(**fields):
    return {"format": "open", "options": (), "answer": "42", "skill": "reasoning"} | fields


def essay(**fields):
    return number(answer="The loss falls since the rate decays.", origin="openai/writer", **fields)


def lake_of(path, papers, **plan):
    """`papers` has each paper's questions by its id. They are exported as `v1`."""
    lake = Lake(str(path), create=True)
    lake.commit([one for paper_id, asked in papers.items() for one in add_paper(lake, paper_id, asked)])
    export(lake, **plan)
    return lake


@built_once
def usual_lake(path):
    """Each paper has four choice, four true/false and one open question. The last three are flowcharts of 2025."""
    lake, attempts = Lake(str(path), create=True), []
    for n in range(PAPERS):
        asked = {f"c{k}": choice(k) for k in range(4)} | {f"t{k}": true_false(k) for k in range(4)}
        asked["o"] = number(category="counting")
        if n == 0:
            asked["t3"] = true_false(answer=UNDETERMINED, answerable=False)
        paper = (
            {"kind": "flowchart", "submitted": date(2025, 1, 1)}
            if n >= PAPERS - 3
            else {"chart_types": ("line", "bar")[: 1 + n % 2], "submitted": date(2024, 12, 31)}
        )
        attempts += add_paper(lake, f"p{n}", asked, **paper)
    lake.commit(attempts)
    export(lake)
    return lake


def perfect(trial):
    key = trial.question.answer
    return ascii_uppercase[trial.options.index(key)] if key in trial.options else key


def wrong(trial):
    key = trial.question.answer
    if trial.options:
        return next(letter for letter, one in zip(ascii_uppercase, trial.options, strict=False) if one != key)
    return "7" if trial.question.format == "open" else str(key != "True")


def right_on(test):
    return lambda trial: perfect(trial) if test(trial.question) else wrong(trial)


def sit(lake, model, respond, on="v1", *, repeats=1, cutoff=None, source="model", **condition):
    """`respond` gives a response, or one with the answer's other fields, or None for a call that failed."""
    questions, examinee = open_questions(lake.location, on), Examinee(source, model, cutoff=cutoff)
    evaluation, answers = outline(lake, examinee, questions, Condition(**condition), repeats=repeats), []
    for row in questions.rows():
        for trial in trials(row, evaluation.condition, repeats):
            if (said := respond(trial)) is not None:
                response, fields = (said, {}) if isinstance(said, str) else said
                answers.append(trial.answered(evaluation.evaluation_id, response, **fields))
    if answers:
        lake.append(answers)
    enrol(lake, evaluation)
    return evaluation.name


def report_on(lake, *names, against=None, cutoff=None):
    return reports.report(reports.sittings(lake, names, against=against), against=against, cutoff=cutoff)


def result_of(lake, name, **flags):
    (result,) = report_on(lake, name, **flags).results
    return result


def printed(lake, *arguments, expect=0):
    return command("report", *arguments, "--lake", lake.location.url, expect=expect)


def as_json(lake, *arguments):
    return json.loads(printed(lake, *arguments, "--json").splitlines()[0])
