"""A training's rounds and labels as the lake has them, and what they say about going on."""

from collections.abc import Sequence

from storage.lake import Lake
from storage.records.training import PseudoLabel, Round


def _of(table: str, name: str) -> str:
    """A training's name has no quotes."""
    return f"stored.{table} WHERE training = '{name}'"


def rounds_of(lake: Lake, name: str) -> list[Round]:
    first = "QUALIFY row_number() OVER (PARTITION BY stage, number ORDER BY logged_at) = 1"
    with lake.snapshot(Round) as snapshot:
        return snapshot.rows(Round, f"{_of('rounds', name)} {first} ORDER BY number, stage")


def labels_of(lake: Lake, name: str) -> list[PseudoLabel]:
    with lake.snapshot(PseudoLabel) as snapshot:
        return snapshot.rows(PseudoLabel, f"{_of('pseudo_labels', name)} ORDER BY number, figure_id, reply")


def best(rounds: Sequence[Round]) -> Round:
    """Of those that were trained. The earliest of equals."""
    return max(rounds[1:], key=lambda one: round(one.scores["all"]["composite"].value, 10))


def idle_rounds(rounds: Sequence[Round]) -> int:
    """How many in a row have not helped."""
    return rounds[-1].number - best(rounds).number
