"""The stages of a training. Each keeps what it has done as it goes, so any of them can be cut short."""

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec import structs

from chartmine.errors import UsageError
from chartmine.evaluation.exams import Exam
from chartmine.evaluation.running import Questions
from chartmine.evaluation.running.job import Order, evaluate
from chartmine.settings import Settings
from chartmine.training import examining, examples, history, labelling
from chartmine.training.examples import Example
from chartmine.training.plan import Course, Training, model_name
from chartmine.training.pool import Pool
from chartmine.training.schedule import Phase, steps_in, taught_in
from storage.lake import Lake
from storage.records.training import Round
from vision_models import Models, ModelStopped, Profile, Session
from vision_models.adapters import Card, Role
from vision_models.spec import resolve

Watch = Callable[[str, int], AbstractContextManager[Callable[[int], object]]]
"""Is given a piece of work and its size. What it gives is told how much is done."""
# Limits on a reply. Small models repeat themselves until they reach one.
_ANSWER_TOKENS, _QUESTION_TOKENS, _SCORE_TOKENS = 48, 256, 12


class Loop:
    def __init__(
        self, lake: Lake, training: Training, exam: Exam, pool: Pool, session: Session, watch: Watch
    ) -> None:
        self._lake, self._training, self._plan = lake, training, training.plan
        self._exam, self._pool, self._session, self._watch = exam, pool, session, watch
        self._profile = session.profiles.get(self._plan.base, Profile())
        self._scorer = model_name(training.adapter("scorer"))

    def _profile_for(self, name: str, most_tokens: int) -> Profile:
        """Every stage is asked on the same terms."""
        base = self._profile.id if name == self._plan.base else None
        size, timeout = self._plan.image_size, self._profile.timeout
        return Profile(id=base, image_size=size, max_tokens=most_tokens, timeout=timeout)

    def _models(self, limits: dict[str, int]) -> Models:
        own = {name: self._profile_for(name, tokens) for name, tokens in limits.items()}
        return Models(structs.replace(self._session, profiles={**self._session.profiles, **own}))

    def _file(self, role: Role) -> Path:
        return self._training.folder / f"{role}-examples.jsonl"

    def gather(self) -> None:
        """The first examples are drawn once, since reviews may come in while an epoch waits to be resumed."""
        rows = examples.seed_rows(self._pool, self._plan)
        if not rows:
            raise UsageError(
                f"version {self._plan.version} has no {'computed ' * self._plan.computed_only}questions to train "
                f"on: its train split is empty, or its papers are in the exam {self._exam.name} or in the test split "
                "of some --split-set. The `splits` table shows which"
            )
        examples.keep(self._file("scorer"), examples.scorer_examples(self._pool, rows, self._plan))
        examples.keep(self._file("annotator"), examples.annotator_examples(rows))

    def _fit(
        self, role: Role, phase: Phase, taught: Sequence[Example], start: Path | None, folder: Path
    ) -> None:
        if folder.exists():
            return
        from chartmine.training.fitting import Epoch, fit

        base = resolve(self._plan.base, self._profile).id
        base = str(Path(base).resolve()) if Path(base).is_dir() else base
        card = Card(role=role, base=base, image_size=self._plan.image_size)
        allowed = taught_in(phase, examples.still_allowed(self._pool, taught))
        epoch = Epoch(phase=phase, examples=allowed, start=start, folder=folder, card=card)
        with self._watch(
            f"{role}: {phase.replace('_', ' ')}", steps_in(len(allowed), self._plan)
        ) as progress:
            fit(epoch, self._plan, self._lake.blobs, progress)

    def _first_epochs(self, role: Role) -> list[Example]:
        taught, half_way = examples.kept(self._file(role)), self._training.folder / f"{role}-projector"
        self._fit(role, "projector", taught, None, half_way)
        self._fit(role, "lora_and_projector", taught, half_way, self._training.adapter(role))
        return taught

    def _examined(self, annotator: str, rival: Round | None, began: float, **fields: Any) -> Round:
        outcome = evaluate(
            self._lake,
            Questions(self._lake.location, self._exam),
            Order(models=(annotator,)),
            Settings(models={annotator: self._profile_for(annotator, _ANSWER_TOKENS)}),
            watch=lambda evaluation, _: self._watch(evaluation.name, evaluation.expected),
        )
        (sat,) = outcome.progress
        if problem := outcome.stopped or next(iter(sat.failed), None):
            raise ModelStopped(f"the exam was not finished: {problem}")
        marks = examining.marks(self._lake, sat.evaluation.evaluation_id)
        done = Round(
            training=self._training.name,
            annotator=annotator,
            evaluation_id=sat.evaluation.evaluation_id,
            scores=examining.scores(marks),
            gain=examining.gain(marks, examining.marks(self._lake, rival.evaluation_id)) if rival else None,
            seconds=round(time.monotonic() - began, 1),
            logged_at=datetime.now(UTC),
            **fields,
        )
        self._lake.append([done])
        return done

    def base(self) -> Round:
        return self._examined(self._plan.base, None, time.monotonic(), stage="base", number=0)

    def seed(self, base: Round) -> Round:
        began, taught = time.monotonic(), self._first_epochs("annotator")
        counts = {
            "figures": len({one.figure_id for one in taught}),
            "papers": len({one.paper_id for one in taught}),
            "questions": len({one.question_id for one in taught}),
        }
        counts |= examples.tally([*taught, *examples.kept(self._file("scorer"))])
        scorer, agreement = None, {}
        # Without computed keys, judgements or reviews, the annotator can still be trained and examined.
        if self._file("scorer").stat().st_size:
            self._first_epochs("scorer")
            scorer, trials = self._scorer, examining.scorer_trials(self._exam, self._plan.seed)
            with (
                self._models({scorer: _SCORE_TOKENS}) as models,
                self._watch("scorer: test", len(trials)) as progress,
            ):
                agreement = examining.agreement(
                    self._lake, models.about("train").open(scorer), trials, progress
                )
        annotator = model_name(self._training.adapter("annotator"))
        return self._examined(
            annotator, base, began, stage="seed", number=0, scorer=scorer, counts=counts, agreement=agreement
        )

    def _label(self, number: int, adapter: Path, course: Course, figure_ids: Sequence[str]) -> None:
        assert course.supervisor
        annotator = model_name(adapter)
        with (
            self._models({annotator: _QUESTION_TOKENS, self._scorer: _SCORE_TOKENS}) as models,
            self._watch(f"round {number}: labelling", len(figure_ids)) as progress,
        ):
            panel = labelling.Panel(
                *map(models.about("train").open, (annotator, self._scorer, course.supervisor))
            )
            labels = labelling.label_figures(
                self._pool, figure_ids, panel, self._training, course, number, progress
            )
        self._lake.append(labels)

    def round(self, earlier: Sequence[Round], course: Course) -> Round | None:
        """None if no figure is left to label."""
        began, number = time.monotonic(), earlier[-1].number + 1
        adapter = self._training.located(earlier[-1].annotator)
        taught, labels = (
            examples.kept(self._file("annotator")),
            history.labels_of(self._lake, self._training.name),
        )
        if not any(one.number == number for one in labels):
            figure_ids = labelling.due(self._pool, {one.figure_id for one in taught}, labels, self._plan.seed)
            if not figure_ids:
                return None
            self._label(number, adapter, course, figure_ids[: course.figures])
            labels = history.labels_of(self._lake, self._training.name)
        counts = labelling.tally([one for one in labels if one.number == number])
        if counts["accepted"]:
            for one in labels:
                if one.question and not one.cause:
                    taught += examples.lessons("pseudo_label", one.question, one.kind)
            counts |= examples.tally(taught)
            start, adapter = adapter, self._training.adapter("annotator", number)
            self._fit("annotator", "lora", taught, start, adapter)
        return self._examined(
            model_name(adapter),
            history.best(earlier) if counts["accepted"] else None,
            began,
            stage="loop",
            number=number,
            scorer=self._scorer,
            supervisor=course.supervisor,
            counts=counts,
        )
