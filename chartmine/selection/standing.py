"""How far a selection has got, and why it is short."""

from __future__ import annotations

from msgspec import Struct, structs

from chartmine.crawl.licenses import may_share
from chartmine.selection.drawing import reach
from chartmine.selection.filters import flags
from storage.lake import Snapshot
from storage.records.selections import Selection

_HELD = "select_members m JOIN select_taken USING (family_id) WHERE live"


class Cost(Struct, frozen=True):
    flag: str
    gain: int
    """How many more questions could be drawn if this alone were dropped."""
    excludes: int
    """How many of the lake's questions it rules out, whatever the others do."""


class Standing(Struct, frozen=True, kw_only=True):
    selection: Selection
    questions: int
    """Twins are counted here only in `twins`."""
    twins: int
    figures: int
    papers: int
    by_format: dict[str, int]
    by_state: dict[str, int]
    """Twins included, since they are reviewed too."""
    dropped: int
    """Drawn once and since rejected or withdrawn."""
    available: int
    """All of the lake's questions that may still ship."""
    matching: int
    costs: tuple[Cost, ...]
    """The dearest first. Empty unless the selection is short."""
    unlicensed_papers: int
    """Those that a public export leaves out."""
    unlicensed_questions: int


def _count(snapshot: Snapshot, source: str) -> int:
    return int(snapshot.database.sql(f"SELECT count(*) FROM {source}").fetchall()[0][0])


def _tally(snapshot: Snapshot, column: str, source: str) -> dict[str, int]:
    return dict(
        snapshot.database.sql(f"SELECT {column}, count(*) FROM {source} GROUP BY 1 ORDER BY 1").fetchall()
    )


def _costs(snapshot: Snapshot, selection: Selection, taken: int) -> tuple[Cost, ...]:
    caps = {"per_paper": selection.per_paper, "per_figure": selection.per_figure}

    now = reach(snapshot, selection)
    costs = [
        Cost(
            flag,
            reach(snapshot, selection, 1 << bit) - now,
            _count(snapshot, f"select_families WHERE missed & {1 << bit} > 0"),
        )
        for bit, flag in enumerate(flags(selection.filters).values())
    ]
    for name in filter(caps.get, caps):
        gain = reach(snapshot, structs.replace(selection, **{name: None})) - now
        costs.append(Cost(f"--{name.replace('_', '-')} {caps[name]}", gain, 0))
    if selection.mix:
        costs.append(Cost(f"--mix {mix_text(selection.mix)}", now - taken, 0))
    dear = (cost for cost in costs if cost.gain or cost.excludes)
    return tuple(sorted(dear, key=lambda cost: (-cost.gain, -cost.excludes)))


def mix_text(mix: tuple[float, float, float]) -> str:
    return ":".join(f"{share:g}" for share in mix)


def standing(snapshot: Snapshot, selection: Selection) -> Standing:
    """`draw` must have been called on the snapshot."""
    taken = _count(snapshot, "select_taken")
    by_state = _tally(snapshot, "review_state", f"(SELECT DISTINCT question_id, review_state FROM {_HELD})")
    licences = snapshot.database.sql(
        "SELECT license, count(DISTINCT paper_id), count(*) FROM select_taken JOIN papers USING (paper_id) GROUP BY 1"
    ).fetchall()
    unlicensed = [row for row in licences if not may_share(row[0])]
    return Standing(
        selection=selection,
        questions=taken,
        twins=sum(by_state.values()) - taken,
        figures=_count(snapshot, "(SELECT DISTINCT figure_id FROM select_taken)"),
        papers=sum(papers for _, papers, _ in licences),
        by_format=_tally(snapshot, "format", "select_taken"),
        by_state=by_state,
        dropped=_count(
            snapshot,
            "(SELECT unnest(family_ids) FROM stored.draws WHERE sample_id = getvariable('sample_id') "
            "EXCEPT SELECT family_id FROM select_families)",
        ),
        available=_count(snapshot, "select_families"),
        matching=_count(snapshot, "select_queue"),
        costs=_costs(snapshot, selection, taken) if taken < (selection.size or 1) else (),
        unlicensed_papers=sum(papers for _, papers, _ in unlicensed),
        unlicensed_questions=sum(questions for _, _, questions in unlicensed),
    )
