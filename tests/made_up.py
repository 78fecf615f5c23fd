"""Small lakes of made-up records, for tests that need no real run."""

import atexit
import functools
import io
import itertools
import random
import shutil
import tempfile
from datetime import UTC, datetime, timedelta

from PIL import Image

from storage.lake import Attempt, Lake
from storage.records.figures import Classification, Figure, Graphic, Paper
from storage.records.ids import content_id
from storage.records.questions import Question
from storage.records.reviews import Review, Ruling
from storage.records.work import Unit

CC_BY = "http://creativecommons.org/licenses/by/4.0/"
_TICKS = itertools.count()


def later():
    """A time after every one given before."""
    return datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=next(_TICKS))


def attempt(paper_id, *records, stage="extract", generation=1):
    return Attempt(
        Unit(paper_id, stage, "key", generation, "out", False, False, (), "file:///p", later()), records
    )


def png(seed):
    file = io.BytesIO()
    Image.frombytes("L", (16, 12), random.Random(seed).randbytes(192)).resize((160, 120)).save(file, "PNG")
    return file.getvalue()


def question(question_id, figure_id="p0-f0", **fields):
    defaults = {
        "paper_id": figure_id.partition("-")[0],
        "image_path": "images/none.png",
        "format": "choice",
        "skill": "perception",
        "category": "information_extraction",
        "template": "value",
        "question": f"What is {question_id}?",
        "options": ("1", "2", "3", "4"),
        "answer": "2",
        "family_id": question_id,
    }
    return Question(question_id=question_id, figure_id=figure_id, **defaults | fields)


def review(question_id, verdict="accept", reviewer="a", figure_id="p0-f0", **fields):
    at = later()
    return Review(
        review_id=content_id(at),
        question_id=question_id,
        figure_id=figure_id,
        reviewer=reviewer,
        verdict=verdict,
        decided_at=at,
        **fields,
    )


def ruling(name, subject, in_force=True):
    return Ruling(name, subject, in_force, None, later())


def paper_attempts(lake, paper_id, figures=2, questions=3, kind="data_chart", **paper):
    """Ids read `p0`, `p0-f1` and `p0-f1-q2`."""
    extracted, classes, asked = [Paper(paper_id, "sha", **{"license": CC_BY} | paper)], [], []
    for position in range(1, figures + 1):
        figure_id = f"{paper_id}-f{position - 1}"
        image = lake.blobs.put(png(figure_id), ".png")
        extracted += [
            Figure(
                figure_id, paper_id, position, str(position), (), (), f"Of {figure_id}.", ("See it.",), image
            ),
            Graphic(f"{figure_id}-g", figure_id, paper_id, 1, None, box=(0, 0, 160, 120), image_path=image),
        ]
        classes.append(Classification(f"{figure_id}-g", kind, 1.0))
        asked += [question(f"{figure_id}-q{n}", figure_id, image_path=image) for n in range(questions)]
    return [
        attempt(paper_id, *extracted),
        attempt(paper_id, *classes, stage="classify"),
        attempt(paper_id, *asked, stage="questions"),
    ]


def built_once(build):
    """A lake takes many commits, so each test gets a copy of the first that was built with its arguments."""

    @functools.cache
    def first(*arguments, **named):
        folder = tempfile.TemporaryDirectory()
        atexit.register(folder.cleanup)
        return build(folder.name, *arguments, **named).url

    def copy(path, *arguments, **named):
        if "://" in str(path):
            return build(path, *arguments, **named)
        return Lake(str(shutil.copytree(first(*arguments, **named), path, dirs_exist_ok=True)))

    return copy


@built_once
def made_up_lake(path, papers=1, **each):
    lake = Lake(str(path), create=True)
    lake.commit([one for n in range(papers) for one in paper_attempts(lake, f"p{n}", **each)])
    return lake


def rows(lake, sql):
    with lake.snapshot() as snapshot:
        return snapshot.database.sql(sql).fetchall()
