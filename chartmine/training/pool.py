"""The part of the lake that a training may learn from."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from chartmine.evaluation.exams import Exam
from chartmine.export.workspace import Workspace
from qa_generation.computed.view import scene_of
from qa_generation.written import Subject
from storage.lake import Lake
from storage.records.figures import Figure, Graphic, GraphicReading
from storage.records.questions import Question
from storage.versions import QuestionRow, Version


class Pool:
    def __init__(self, lake: Lake, work: Workspace, version: Version) -> None:
        self._lake, self._work, self._version = lake, work, version
        self.figures = {name: (paper, kind, image) for name, paper, kind, image in work.fetch("FROM pool")}
        """Each one's paper, kind and image."""
        self.unplaced_papers = len(work.fetch("FROM unplaced"))
        self.faulted = {name for (name,) in work.fetch("FROM faulted")}
        """Questions that reviewers have rejected, disputed or replaced."""

    def rows(self) -> Iterator[QuestionRow]:
        """The version's training questions, less those that reviewers have faulted since."""
        for row in self._version.questions("train", images=False):
            if row.figure_id in self.figures and not row.altered and row.question_id not in self.faulted:
                yield row

    def _questions(self, table: str) -> dict[str, Question]:
        found = self._work.snapshot.rows(Question, f"pool_questions SEMI JOIN {table} USING (question_id)")
        return {question.question_id: question for question in found}

    def judged(self) -> list[tuple[Question, str, float]]:
        """Responses, with the points that they were given against today's key, if reviewers find no fault with it."""
        questions = self._questions("judged")
        return [
            (questions[name], response, points)
            for name, key, response, points in self._work.fetch("FROM judged ORDER BY ALL")
            if name in questions and name not in self.faulted and questions[name].answer == key
        ]

    def reviewed(self) -> list[tuple[Question, bool]]:
        questions = self._questions("reviewed")
        return [(questions[name], sound) for name, sound in self._work.fetch("FROM reviewed ORDER BY ALL")]

    def subjects(self, figure_ids: Sequence[str]) -> list[Subject]:
        papers, snapshot = sorted({self.figures[name][0] for name in figure_ids}), self._work.snapshot
        figures = {one.figure_id: one for each in snapshot.by_paper(Figure, papers).values() for one in each}
        graphics, readings = snapshot.by_paper(Graphic, papers), snapshot.by_paper(GraphicReading, papers)
        misread = {
            name
            for (name,) in self._work.fetch("SELECT figure_id FROM review.figures WHERE reading_rejected")
        }
        subjects = []
        for name in figure_ids:
            paper, kind, image = self.figures[name]
            own = sorted(
                (one for one in graphics[paper] if one.figure_id == name), key=lambda one: one.position
            )
            trusted = {one.graphic_id for one in own if not one.overlaid and name not in misread}
            sure = {
                row.graphic_id: row.reading
                for row in readings[paper]
                if row.kind and row.graphic_id in trusted
            }
            subjects.append(
                Subject(figures[name], kind, image, self._lake.blobs.get(image), scene_of(own, sure))
            )
        return subjects


@contextmanager
def open_pool(lake: Lake, version: Version, exam: Exam) -> Iterator[Pool]:
    with lake.snapshot() as snapshot, TemporaryDirectory(prefix="chartmine-") as scratch:
        work = Workspace(snapshot, Path(scratch))
        work.load("examined", paper_id={row.paper_id for row in exam.rows})
        work.fetch("SET VARIABLE split_set = ?", version.manifest.settings["split_set"])
        work.database.execute(Path(__file__).with_name("pool.sql").read_text(encoding="utf-8"))
        yield Pool(lake, work, version)
