"""Making, showing and deleting a lake's selections."""

from __future__ import annotations

import re
from datetime import UTC, datetime

from msgspec import structs

from chartmine.errors import UsageError
from chartmine.selection.drawing import draw, keep, named, stored
from chartmine.selection.filters import checked
from chartmine.selection.standing import Standing, standing
from storage.lake import Lake
from storage.records.selections import Selection

_NAME = re.compile(r"\w[\w.-]{0,63}")


def select(lake: Lake, wanted: Selection, *, replace: bool = False, dry_run: bool = False) -> Standing:
    """Store the selection and what is drawn for it, unless that is nothing. Saying the same again only tops it up."""
    if not _NAME.fullmatch(wanted.name):
        raise UsageError(
            f"a selection's name has up to 64 letters, digits, dots, - and _, unlike {wanted.name!r}"
        )
    if wanted.mix and not wanted.size:
        raise UsageError("--mix needs --size")
    wanted = structs.replace(wanted, filters=checked(wanted.filters))
    with lake.snapshot() as snapshot:
        old = stored(snapshot).get(wanted.name)
        if old and old == structs.replace(wanted, made_at=old.made_at):
            wanted = old
        elif old and not (replace or dry_run):
            raise UsageError(
                f"the selection {wanted.name!r} exists with other settings: pass --replace, or take another name"
            )
        draw(snapshot, wanted)
        found = standing(snapshot, wanted)
        if found.questions and not dry_run:
            # The draw goes first: a selection that was stored without it could still shift.
            keep(lake, snapshot, wanted)
            if wanted is not old:
                lake.append([wanted])
    return found


def definitions(lake: Lake) -> dict[str, Selection]:
    with lake.snapshot() as snapshot:
        return stored(snapshot)


def show(lake: Lake, selection: Selection) -> Standing:
    """Writes nothing, so it works on a lake that is only readable."""
    with lake.snapshot() as snapshot:
        draw(snapshot, selection)
        return standing(snapshot, selection)


def delete(lake: Lake, name: str) -> None:
    """Its reviews, and the versions exported from it, stay."""
    with lake.snapshot() as snapshot:
        selection = named(snapshot, name)
    lake.append([structs.replace(selection, deleted=True, made_at=datetime.now(UTC))])
