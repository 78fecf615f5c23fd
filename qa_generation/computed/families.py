"""A family is the templates for one sort of thing in a figure, with the way to find such things."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from random import Random
from typing import Generic, Literal, TypeVar

from msgspec import Struct

from qa_generation.computed.facts import Fact
from qa_generation.computed.view import Part, Scene, Shown, Unaskable
from storage.records.questions import Category, Task

V = TypeVar("V")


class Template(Struct, Generic[V], frozen=True):
    state: Callable[[V, Random], Fact | None]
    """Makes one random attempt, and gives None if what it drew is not plain to see."""
    category: Category
    task: Task
    steps: int = 1
    """How many things must be found or worked out one after another."""

    @property
    def name(self) -> str:
        return self.state.__name__

    @property
    def skill(self) -> Literal["perception", "reasoning"]:
        return "reasoning" if self.steps > 1 else "perception"


class Topic(Struct, Generic[V], frozen=True):
    view: V
    place: str
    """Continues "In ...", such as `the left plot`."""
    parts: tuple[Part, ...]


class Declined(Struct, frozen=True):
    part: Part
    reason: str


class Family(Struct, Generic[V], frozen=True):
    topics: Callable[[Scene], Iterable[Topic[V] | Declined]]
    """It says nothing of the parts that are another family's."""
    templates: tuple[Template[V], ...]


def each_panel(views: Callable[[Shown], Iterable[V]]) -> Callable[[Scene], Iterator[Topic[V] | Declined]]:
    """The topics of a family that looks at one panel at a time. `views` may raise `Unaskable`."""
    return partial(_panel_topics, views)


def _panel_topics(views: Callable[[Shown], Iterable[V]], scene: Scene) -> Iterator[Topic[V] | Declined]:
    for shown in scene.panels:
        try:
            for view in views(shown):
                if shown.name is None:
                    raise Unaskable("panel_not_named")
                yield Topic(view, shown.name, (shown.part,))
        except Unaskable as refusal:
            yield Declined(shown.part, str(refusal))
