"""The question, which is the same for every variant, and the evidence as a table."""

from pathlib import Path
from string import Template

from msgspec import Struct

from chartmine.twins.tables.scenes import Scene, Topic
from qa_generation.answers.putting import Instructions


class Entry(Struct, frozen=True):
    name: str | None
    value: float | None
    colour: str | None = None
    """Where it stood in the picture. A table does not show it."""


class Sheet(Struct, frozen=True):
    """A chart's final values, as a table holds them."""

    entries: tuple[Entry, ...]
    unit: str
    note: str | None
    """The caption, word for word."""


def _prompt(name: str) -> str:
    return (Path(__file__).with_name("prompts") / f"{name}.txt").read_text(encoding="utf-8").strip()


INSTRUCTIONS = Instructions(_prompt("system"), "", "", _prompt("form"), "")


def question(topic: Topic) -> str:
    return Template(_prompt("question")).substitute(noun=topic.noun, pick=topic.pick, measure=topic.measure)


def sheet_of(scene: Scene) -> Sheet:
    entries = tuple(Entry(one.name, one.final, one.colour) for one in scene.series)
    return Sheet(entries, scene.topic.unit, scene.caption)


def written(value: float) -> str:
    return f"{value:.12f}".rstrip("0").rstrip(".") if abs(value) < 1 else f"{value:.12g}"


def as_markdown(sheet: Sheet) -> str:
    rows = [("Row", "Name", f"Final value ({sheet.unit})" if sheet.unit else "Final value"), ("---",) * 3]
    rows += [
        (str(number), one.name or "", "" if one.value is None else written(one.value))
        for number, one in enumerate(sheet.entries, 1)
    ]
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows]
    return "\n".join([*lines, *([f"\nNote: {sheet.note}"] if sheet.note else [])])
