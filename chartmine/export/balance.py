"""The most questions that have the asked proportions of formats and of kinds."""

import math
from bisect import bisect_left
from collections.abc import Mapping

from chartmine.export.plan import Plan
from chartmine.export.workspace import Workspace

Cell = tuple[str, str]
"""A format and a kind. Either is `ANY` where it is not balanced."""
ANY = ""


def _first_kind_bounds(
    total: int, supply: Mapping[Cell, int], formats: Mapping[str, float], kinds: Mapping[str, float]
) -> dict[str, tuple[float, float]]:
    """By format, the fewest and the most of its questions that can be of the first kind."""
    first, *others = kinds
    return {
        form: (
            max(0, total * share - sum(supply.get((form, kind), 0) for kind in others)),
            min(total * share, supply.get((form, first), 0)),
        )
        for form, share in formats.items()
    }


def quotas(
    supply: Mapping[Cell, int], formats: Mapping[str, float], kinds: Mapping[str, float]
) -> dict[Cell, int]:
    """There are one or two kinds. Only the totals are in proportion: a format may be short in one kind."""
    first, *others = kinds
    slack = 1e-6

    def too_many(total: int) -> bool:
        lows, highs = zip(*_first_kind_bounds(total, supply, formats, kinds).values(), strict=True)
        fits = all(low <= high + slack for low, high in zip(lows, highs, strict=True))
        return not (fits and sum(lows) - slack <= total * kinds[first] <= sum(highs) + slack)

    total = bisect_left(range(sum(supply.values()) + 1), True, key=too_many) - 1
    bounds = _first_kind_bounds(total, supply, formats, kinds)
    least, most = map(sum, zip(*bounds.values(), strict=True))
    part = (total * kinds[first] - least) / (most - least) if most - least > slack else 0
    found = {}
    for form, (low, high) in bounds.items():
        found[form, first] = math.floor(low + part * (high - low) + 0.5)
        found |= {(form, kind): max(0, round(total * formats[form]) - found[form, first]) for kind in others}
    return found


def leave_out_for_balance(work: Workspace, plan: Plan) -> None:
    """A question and its twins stay or go together."""
    formats, kinds = plan.format_shares, plan.kind_shares
    if not formats and not kinds:
        return
    work.database.execute(
        "CREATE TEMP TABLE drawn AS SELECT *, rank() OVER (PARTITION BY format, kind ORDER BY md5(family_id)) AS turn "
        "FROM (SELECT id, family_id, if(?, format, '') AS format, if(?, coalesce(kind, 'other'), '') AS kind "
        "FROM kept)",
        [bool(formats), bool(kinds)],
    )
    supply = {
        (form, kind): n
        for form, kind, n in work.fetch("SELECT format, kind, count(*) FROM drawn GROUP BY ALL")
    }
    room = quotas(supply, formats or {ANY: 1}, kinds or {ANY: 1})
    for cell in supply:
        work.leave_out(
            "balance", "format = ? AND kind = ? AND turn > ?", *cell, room.get(cell, 0), among="drawn"
        )
