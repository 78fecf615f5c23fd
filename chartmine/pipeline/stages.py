"""The stages, in order. Raise a stage's version when it would give other rows for the same input."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from chartmine.errors import UsageError

if TYPE_CHECKING:
    from chartmine.pipeline.job import Job, Outcome, Tools


class Stage(Struct, frozen=True):
    name: str
    version: int
    needs: tuple[str, ...] = ()
    """The stages whose rows it reads."""
    settings: tuple[str, ...] = ()
    """The settings that change its rows."""
    filtered: bool = False
    """Whether it works only on the figures that the `where` setting chooses."""
    needs_model: bool = False
    """Whether it asks `settings.model`, and so is skipped without one."""
    part_of: str | None = None
    """The earlier stage whose name, given to `--until`, includes this one."""
    writes: bool = False
    """Whether it adds a model's questions. It is then given the figures' kinds and their questions so far, and has a
    unit for each model, so that one model's questions never replace another's."""
    alters: bool = False
    """Whether it edits figures. It is then given the computed questions, and told if the licence forbids that."""
    again_only: bool = False
    """Whether it passes over the papers that have never been through it."""

    @property
    def module(self) -> str:
        return f"chartmine.pipeline.{self.name}"

    def load(self) -> Callable[[Job, Tools], Outcome]:
        """Its function from a `Job` to an `Outcome`. Imported late: a run with nothing to do needs none."""
        function: Callable[[Job, Tools], Outcome] = import_module(self.module).run
        return function


STAGES = [
    Stage("extract", version=3),
    Stage("classify", version=2, needs=("extract",), settings=("head_hash",)),
    Stage("read", version=6, needs=("extract",)),
    Stage("settle", version=1, needs=("extract", "classify", "read"), settings=("model",), needs_model=True),
    Stage(
        "questions",
        version=6,
        needs=("extract", "read"),
        settings=("seed", "questions_per_figure", "questions_per_paper", "mix"),
        filtered=True,
    ),
    Stage(
        "write",
        version=1,
        needs=("extract", "read", "questions"),
        settings=("seed", "written_cap", "questions_per_paper", "mix", "model", "checker"),
        filtered=True,
        needs_model=True,
        part_of="questions",
        writes=True,
    ),
]
TWINS = Stage("twins", version=1, needs=("extract", "read", "questions"), alters=True)
"""Only `chartmine twins` starts it. From then on it follows the last stage that it needs, for that paper."""


def with_twins(stages: Sequence[Stage]) -> list[Stage]:
    """The stages, and after the last that twins need, one that brings existing twins up to date."""
    again = replace(TWINS, again_only=True)
    return [
        one for stage in stages for one in ((stage, again) if stage.name == TWINS.needs[-1] else (stage,))
    ]


def stages_until(last: str) -> list[Stage]:
    names = [stage.name for stage in STAGES]
    if last not in names:
        raise UsageError(f"no stage {last!r}: choose from {', '.join(names)}")
    return [stage for i, stage in enumerate(STAGES) if i <= names.index(last) or stage.part_of == last]
