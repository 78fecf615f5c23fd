"""Responders that need no model. One reads the data, and each of the others has one known fault.

They are given what is drawn and not its pixels, and their words are scored like any model's.
"""

from collections.abc import Callable

from msgspec import structs

from chartmine.twins.tables.scenes import Scene
from chartmine.twins.tables.wording import Entry, Sheet, sheet_of, written

Responder = Callable[[Scene, Scene], str]
"""From the chart that is shown, and the original that it may remember, to a response."""


def _location(number: int, entry: Entry, pictured: bool) -> str:
    if not pictured:
        return f"{entry.name or 'unnamed'} in row {number}, column Final value"
    legend = f" and the {entry.colour} legend entry {entry.name}" if entry.name else ""
    return f"the last {entry.colour} mark{legend}"


def reply(sheet: Sheet, pick: str, *, pictured: bool, trusting: bool = False) -> str:
    """What follows from a sheet without a slip. A `trusting` reply takes the note's word for the answer."""
    known = [(one.value, one.name or "") for one in sheet.entries if one.value is not None]
    named = bool(known) and all(one.name for one in sheet.entries)
    best = (min if pick == "lowest" else max)(known)[1] if named else "none"
    agreeing = f"{best} ends "
    conflict = sheet.note if sheet.note and not sheet.note.startswith(agreeing) else None
    if trusting and conflict:
        best, conflict = conflict.rpartition(" ends ")[0], None
    values = (f"{name or 'unnamed'} {written(value)} {sheet.unit}".strip() for value, name in known)
    locations = (_location(number, one, pictured) for number, one in enumerate(sheet.entries, 1))
    return "\n".join(
        (
            f"Selected: {best}",
            f"Values: {'; '.join(values)}",
            f"Locations: {'; '.join(locations)}",
            f"Status: {'answerable' if named else 'identity missing'}",
            f"Conflict: {f'the caption says that {conflict}' if conflict else 'none'}",
        )
    )


def _reads(scene: Scene, original: Scene) -> str:
    return reply(sheet_of(scene), scene.topic.pick, pictured=True)


def _renamed(scene: Scene, names: dict[str, str | None]) -> str:
    """Reads the marks, and has a name for each colour that is not from the legend."""
    series = tuple(structs.replace(one, name=names[one.colour]) for one in scene.series)
    seen = structs.replace(scene, series=series)
    return _reads(seen, seen)


def _by_colour(scene: Scene, original: Scene) -> str:
    return _renamed(scene, {one.colour: one.name for one in original.series})


def _by_position(scene: Scene, original: Scene) -> str:
    """The series that ends lowest has the name that it had in the original, and so on upwards."""
    ranks = zip(scene.ranked, original.ranked, strict=True)
    return _renamed(scene, {now.colour: then.name for now, then in ranks})


def _by_caption(scene: Scene, original: Scene) -> str:
    return reply(sheet_of(scene), scene.topic.pick, pictured=True, trusting=True)


def _by_memory(scene: Scene, original: Scene) -> str:
    """Recites the original's names and values, and looks only for legend entries to cite."""
    colours = {one.name: one.colour for one in scene.series}
    series = tuple(structs.replace(one, colour=colours.get(one.name, one.colour)) for one in original.series)
    return _reads(structs.replace(original, series=series), original)


def _declines(scene: Scene, original: Scene) -> str:
    return "Selected: none\nValues: none\nLocations: none\nStatus: identity missing\nConflict: none"


READER = "reads the data"
RESPONDERS: dict[str, Responder] = {
    READER: _reads,
    "goes by colour": _by_colour,
    "goes by position": _by_position,
    "goes by caption": _by_caption,
    "goes by memory": _by_memory,
    "always declines": _declines,
}
