"""Which questions a selection holds now."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import get_args

from chartmine.errors import UsageError
from chartmine.selection.filters import Condition, conditions, unless_set_apart
from storage.lake import Lake, Snapshot
from storage.records.questions import Format
from storage.records.selections import Draw, Filters, Selection

_NO_LIMIT = 2**40
_NO_FILTERS = Filters()
_REACH = """
    SELECT coalesce(sum(least(n, $per_paper)), 0) FROM (
        SELECT sum(least(n, $per_figure)) AS n FROM (
            SELECT paper_id, count(*) AS n FROM select_families WHERE missed & ~$ignored::INTEGER = 0
            GROUP BY paper_id, figure_id
        ) GROUP BY paper_id
    )
"""


def _sql(name: str) -> str:
    return Path(__file__).with_name(f"{name}.sql").read_text(encoding="utf-8")


def stored(snapshot: Snapshot) -> dict[str, Selection]:
    rows = snapshot.rows(Selection, "(SELECT *, false AS deleted FROM selections) ORDER BY name")
    return {selection.name: selection for selection in rows}


def named(snapshot: Snapshot, name: str) -> Selection:
    known = stored(snapshot)
    if name not in known:
        hint = f"the lake has {', '.join(known)}" if known else "make one with `chartmine select NAME`"
        raise UsageError(f"no selection {name!r}: {hint}")
    return known[name]


def _failures(tests: Sequence[Condition]) -> str:
    return " + ".join(f"if({test.sql}, 0, {1 << bit})" for bit, test in enumerate(tests)) or "0"


def _own_conditions(snapshot: Snapshot, selection: Selection) -> list[Condition]:
    try:
        return conditions(snapshot, selection.filters, "select_where")
    except UsageError as error:
        if stored(snapshot).get(selection.name) != selection:
            raise
        raise UsageError(
            f"the selection {selection.name!r} cannot be drawn here: {error}. Its condition is run each time, and "
            "needs any file that it names. `chartmine select` can --replace or --delete it"
        ) from error


def _load_members(
    snapshot: Snapshot, own: Sequence[Condition], narrowing: Filters, named: Sequence[str]
) -> None:
    missed = _failures(own)
    narrowed = _failures(conditions(snapshot, narrowing, "select_narrowed"))
    snapshot.database.execute(
        _sql("members").format(missed=missed, narrowed=narrowed, in_scope=unless_set_apart(named))
    )


def _quotas(size: int, mix: tuple[float, float, float] | None) -> dict[str | None, int]:
    """The size shared among the formats, by largest remainder. None stands for any format."""
    if not mix:
        return {None: size}
    exact = {name: size * share / sum(mix) for name, share in zip(get_args(Format), mix, strict=True)}
    rounded_up = sorted(exact, key=lambda name: -(exact[name] % 1))[: size - sum(map(int, exact.values()))]
    return {name: int(count) + (name in rounded_up) for name, count in exact.items()}


def _caps(selection: Selection) -> dict[str, int]:
    return {"per_paper": selection.per_paper or _NO_LIMIT, "per_figure": selection.per_figure or _NO_LIMIT}


def reach(snapshot: Snapshot, selection: Selection, ignored: int = 0) -> int:
    """The most that the caps allow, without the filters whose bits are set in `ignored`."""
    return int(snapshot.database.execute(_REACH, {"ignored": ignored, **_caps(selection)}).fetchall()[0][0])


def _take(snapshot: Snapshot, selection: Selection, form: str | None, room: int, *, held: bool) -> int:
    values = {"held": held, "format": form, "room": room, **_caps(selection)}
    return int(snapshot.database.execute(_sql("take"), values).fetchall()[0][0]) if room > 0 else 0


def draw(snapshot: Snapshot, selection: Selection, narrowing: Filters = _NO_FILTERS) -> None:
    """Leave the temporary tables that the SQL files beside this one describe."""
    database, size = snapshot.database, selection.size or _NO_LIMIT
    _load_members(snapshot, _own_conditions(snapshot, selection), narrowing, selection.filters.papers)
    for name in ("sample_id", "made_at", "seed"):
        database.execute(f"SET VARIABLE {name} = ?", [getattr(selection, name)])
    database.execute(_sql("families"))
    quotas = _quotas(size, selection.mix)
    held = {form: _take(snapshot, selection, form, room, held=True) for form, room in quotas.items()}
    if selection.mix:
        # Under tight caps the mix is kept, not the size. The scarcest format goes first, before the others
        # have used up the caps of the papers that have it.
        possible = _quotas(min(size, reach(snapshot, selection)), selection.mix)
        supply = dict(database.sql("SELECT format, count(*) FROM select_queue GROUP BY ALL").fetchall())
        scarcest = sorted(filter(quotas.get, quotas), key=lambda form: supply.get(form, 0) / quotas[form])
        quotas = {form: min(quotas[form], possible[form]) for form in scarcest}
    for form, room in quotas.items():
        _take(snapshot, selection, form, room - held[form], held=False)


def keep(lake: Lake, snapshot: Snapshot, selection: Selection) -> None:
    """Store what `draw` took anew, so that no question that comes later can take its place."""
    if selection.size or selection.per_paper or selection.per_figure:
        fresh = snapshot.database.sql(
            "SELECT family_id FROM select_taken WHERE NOT held ORDER BY turn"
        ).fetchall()
        if fresh:
            lake.append([Draw(selection.sample_id, tuple(family for (family,) in fresh), datetime.now(UTC))])


def chosen(
    snapshot: Snapshot, name: str | None, filters: Filters = _NO_FILTERS, *, keep_in: Lake | None = None
) -> None:
    """Leave the temporary table `chosen(question_id, rank)`: the selection's questions that may still ship.

    With no name, that is all of the lake's. `filters` narrow the result, and nothing is drawn in place of what they
    remove. Whoever hands questions to reviewers passes the lake as `keep_in`, which stores the top-ups.
    """
    if name is None:
        _load_members(snapshot, (), filters, filters.papers)
        source, order = "select_members", "question_id"
    else:
        selection = named(snapshot, name)
        draw(snapshot, selection, filters)
        if keep_in:
            keep(keep_in, snapshot, selection)
        source, order = (
            "select_members JOIN select_taken USING (family_id)",
            "min(turn), min(twin), question_id",
        )
    snapshot.database.execute(
        f"CREATE OR REPLACE TEMP TABLE chosen AS SELECT question_id, row_number() OVER (ORDER BY {order}) AS rank "
        f"FROM {source} WHERE live AND wanted GROUP BY question_id"
    )
    for table in ("members", "families", "queue", "taken", "where", "narrowed"):
        snapshot.database.execute(f"DROP TABLE IF EXISTS select_{table}")
