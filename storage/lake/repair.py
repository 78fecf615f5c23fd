"""From a damaged lake back to a working one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from storage.files import Damaged
from storage.lake import delta
from storage.lake.lake import Attempt, Lake
from storage.lake.salvage import Damage, Salvage, examine
from storage.lake.schema import ATTEMPT, LOGS, ROW_COUNT, TABLES
from storage.lake.snapshot import Snapshot
from storage.records.crawl import Download, Watermark
from storage.records.reviews import Review
from storage.records.work import Unit

_MADE = [record for record in TABLES if record not in LOGS and record is not Unit]
# No stage asks for a unit with this key, so the next run does it again.
REDO = "repair"
# It bounds memory.
_PAPERS_PER_COMMIT = 100

_UNITS = f"(FROM stored.units SEMI JOIN winners USING ({ATTEMPT}))"
_SHORT = f"""
    SELECT {ATTEMPT} FROM {_UNITS} LEFT JOIN (
        SELECT {ATTEMPT}, count(*) AS found
        FROM ({" UNION ALL ".join(f"SELECT {ATTEMPT} FROM stored.{TABLES[record]}" for record in _MADE)}) GROUP BY ALL
    ) USING ({ATTEMPT}) WHERE {ROW_COUNT} > coalesce(found, 0)
"""
_PICTURES = f"""
    SELECT path, list({ATTEMPT}) FROM (
        SELECT {ATTEMPT}, image_path AS path FROM stored.figures
        UNION SELECT {ATTEMPT}, unnest([image_path, vector_path]) FROM stored.graphics
        UNION SELECT {ATTEMPT}, image_path FROM stored.variants
    ) SEMI JOIN winners USING ({ATTEMPT}) WHERE path IS NOT NULL GROUP BY path ORDER BY path
"""


class TableRepair(Struct, frozen=True):
    table: str
    files: list[str]
    """The damaged or missing ones, from the lake's root."""
    recovered: int
    lost: int | None
    """Rows. None: some may be, and their number is not known."""
    for_good: bool
    """No run makes the lost rows again."""
    mended: bool


class Repair(Struct, frozen=True):
    tables: list[TableRepair]
    pictures: list[str]
    """The damaged or missing ones."""
    decisions: int
    """Those that were put back from their copies."""
    to_redo: dict[str, int]
    """Papers by stage, also those that an earlier repair left for a run."""
    aside: str
    """The folder that damaged files were moved to."""


def _crawl_again(lake: Lake) -> None:
    """A watermark would keep the next crawl from listing the papers whose rows are lost."""
    with lake.snapshot(Download) as snapshot:
        marks = snapshot.rows(Watermark, "watermarks")
    if marks:
        lake.append([replace(mark, through=None, recorded_at=datetime.now(UTC)) for mark in marks])


def _mend(lake: Lake, damage: Damage, copies: Sequence[Review], aside: str, accept_loss: bool) -> TableRepair:
    record = damage.record
    with closing(Salvage(lake.location, damage)) as salvage:
        recovered = salvage.rows
        if record is Review:
            recovered += salvage.lacks("review_id", [copy.review_id for copy in copies])
        lost = damage.rows and max(0, damage.rows - recovered)
        for_good = record in LOGS and lost != 0
        if mended := accept_loss or not for_good:
            salvage.mend(aside)
    files = damage.bad if damage.current is not None else [delta.log_folder(record), *damage.bad]
    return TableRepair(TABLES[record], files, recovered, lost, for_good, mended)


def _put_back(lake: Lake, copies: Sequence[Review]) -> int:
    with lake.snapshot(Review) as snapshot:
        known = {name for (name,) in snapshot.database.sql("SELECT review_id FROM stored.reviews").fetchall()}
    if absent := [copy for copy in copies if copy.review_id not in known]:
        lake.append(absent)
    return len(absent)


def _bad_pictures(lake: Lake, snapshot: Snapshot) -> dict[str, list[str]]:
    """Each with the attempts that stored it."""
    bad = {}
    for path, attempts in snapshot.database.sql(_PICTURES).fetchall():
        try:
            lake.blobs.get(path)
        except Damaged:
            bad[path] = attempts
    return bad


def _mark(lake: Lake, snapshot: Snapshot, attempts: set[str]) -> None:
    """Each unit gets a newer attempt with the rows that it has left, so they still show until it is redone."""
    papers = defaultdict(list)
    query = (
        f"SELECT stage, paper_id FROM {_UNITS} WHERE key <> ? AND {ATTEMPT} IN (SELECT unnest(?::VARCHAR[]))"
    )
    for stage, paper_id in snapshot.database.execute(query, [REDO, list(attempts)]).fetchall():
        papers[stage].append(paper_id)
    for stage, ids in papers.items():
        for start in range(0, len(ids), _PAPERS_PER_COMMIT):
            some = ids[start : start + _PAPERS_PER_COMMIT]
            left = [snapshot.by_paper(record, some, stage=stage) for record in _MADE]
            lake.commit(
                [
                    Attempt(
                        replace(unit, key=REDO, generation=unit.generation + 1),
                        tuple(row for rows in left for row in rows[paper_id]),
                    )
                    for paper_id, (unit,) in snapshot.by_paper(Unit, some, stage=stage).items()
                ]
            )


def repair(lake: Lake, copies: Sequence[Review] = (), *, accept_loss: bool = False) -> Repair:
    """Without `accept_loss`, a table that would lose rows for good is left as it is.

    `copies` are decisions that were once sent to the lake.
    """
    aside = f"damaged/{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
    found = filter(None, (examine(lake.location, record) for record in TABLES))
    tables = {damage.record: _mend(lake, damage, copies, aside, accept_loss) for damage in found}
    left = {record for record, table in tables.items() if not table.mended}
    decisions = 0 if left else _put_back(lake, copies)
    if not left and Download in tables and tables[Download].for_good:
        _crawl_again(lake)
    with lake.snapshot(*_MADE) as snapshot:
        pictures = _bad_pictures(lake, snapshot)
        short = {attempt for (attempt,) in snapshot.database.sql(_SHORT).fetchall()}
        _mark(lake, snapshot, short.union(*pictures.values()))
    for path in pictures:
        lake.location.move(path, f"{aside}/{path}")
    with lake.snapshot(Unit) as snapshot:
        to_redo = Counter(unit.stage for unit in snapshot.rows(Unit, f"won.units WHERE key = '{REDO}'"))
    return Repair(list(tables.values()), list(pictures), decisions, dict(sorted(to_redo.items())), aside)
