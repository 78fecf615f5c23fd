"""Taking a filled-in file back: all of it in one commit, or none."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from chartmine.errors import BadFile
from chartmine.review.decisions import review_of
from chartmine.review.files import tables
from chartmine.review.files.label_studio import read_export
from chartmine.review.files.replies import decision_of, verdict_of
from chartmine.review.files.rows import ITEM, Entry, Row, rows_of
from chartmine.review.files.shard import read_parquet
from chartmine.review.pulled import pulled, release
from chartmine.review.records import Batch, Refused
from chartmine.tables.workbooks import SIGNATURES
from storage.lake import Lake
from storage.records.ids import content_id
from storage.records.reviews import Review

# Parquet and Label Studio's exports carry the images.
_MOST_BYTES_WITH_IMAGES = 2**30
_MOST_BATCHES = 50
# A decision's id starts with this many digits that name its row, which is how a changed row finds what it replaces.
_ROW_DIGITS = 12


class Change(Struct, frozen=True):
    place: str
    field: str
    before: str
    after: str


class Pushed(Struct, frozen=True, kw_only=True):
    batches: dict[str, str]
    """Each one's reviewer."""
    new: dict[str, int]
    """By verdict."""
    superseded: int
    """How many of the new decisions replace one from an earlier push."""
    unchanged: int
    undecided: int
    """Of the batches' rows, whether or not the file has them."""
    cleared: tuple[str, ...]
    """The places of rows that are blank now, and whose earlier decision stands."""
    edits: tuple[Change, ...]
    """What the new edits change, so that it can be read over."""


class BadRows(Refused):
    def __init__(self, faults: Sequence[str]) -> None:
        count = f"{len(faults):,} rows are" if len(faults) > 1 else "1 row is"
        super().__init__("\n  ".join([f"{count} bad, so nothing was stored:", *faults]))


class _Said(Struct, frozen=True):
    entry: Entry
    row: Row
    review: Review


def _read(path: Path, encoding: str | None) -> list[Entry]:
    """The format is told from the content, since names lie."""
    with path.open("rb") as file:
        start = file.read(64)
    parquet, export = start.startswith(b"PAR1"), start.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] in (b"[", b"{")
    export = export and path.suffix.lower() not in (".csv", ".tsv")
    limit = _MOST_BYTES_WITH_IMAGES if parquet or export else tables.MOST_TEXT_BYTES
    if path.stat().st_size > limit:
        raise Refused(f"a file of this format may have at most {limit // 2**20:,} MiB")
    if parquet or export:
        entries = read_parquet(path) if parquet else read_export(path)
    elif start.startswith(SIGNATURES):
        entries = tables.read_workbook(path)
    else:
        entries = tables.read_csv(path, encoding)
    if len(entries) > tables.MOST_ROWS:
        raise Refused(f"it has over {tables.MOST_ROWS:,} rows")
    return entries


def _item(entry: Entry) -> str:
    return entry.text("item").lower().strip("'\u200b")


def _batches(lake: Lake, entries: Sequence[Entry]) -> list[Batch]:
    named = dict.fromkeys(match["batch"] for entry in entries if (match := ITEM.fullmatch(_item(entry))))
    if len(named) > _MOST_BATCHES:
        raise Refused(f"it has rows of over {_MOST_BATCHES} batches")
    found = [batch for batch_id in named if (batch := pulled(lake, batch_id))]
    if not named:
        raise Refused("no row has an `item` from `review pull`")
    if not found:
        raise Refused(f"batch {next(iter(named))} was not pulled from the lake at {lake.url}: pass --lake")
    return found


def _row_id(item: str) -> str:
    return content_id(item)[:_ROW_DIGITS]


def _latest(lake: Lake, batches: Sequence[Batch]) -> dict[str, Review]:
    """What each row said when it was last pushed."""
    with lake.snapshot(Review) as snapshot:
        snapshot.database.execute("SET VARIABLE batches = ?", [[batch.batch_id for batch in batches]])
        past = snapshot.rows(
            Review, "stored.reviews WHERE batch_id IN getvariable('batches') ORDER BY decided_at"
        )
    replaced = {review.supersedes for review in past}
    return {review.review_id[:_ROW_DIGITS]: review for review in past if review.review_id not in replaced}


def _gist(review: Review) -> tuple[object, ...]:
    made = review.edit.question if review.edit else None
    edit = (made.question_id, made.tolerance) if made else review.edit and review.edit.kind
    return review.verdict, review.reason, review.note, edit


def _review(entry: Entry, row: Row, batch: Batch, verdict: str) -> Review:
    if verdict != "undo":
        decision = decision_of(entry, row, verdict)
        return review_of(row.task, decision, batch.reviewer, review_id="", batch_id=batch.batch_id)
    return Review(
        review_id="",
        question_id=row.task.question.question_id if row.task.question else None,
        figure_id=row.task.figure.figure_id,
        reviewer=batch.reviewer,
        verdict="undo",
        batch_id=batch.batch_id,
        decided_at=datetime.now(UTC),
    )


def _decided(entries: Sequence[Entry], rows: dict[str, tuple[Row, Batch]]) -> dict[str, _Said]:
    said: dict[str, _Said] = {}
    faults = []
    for entry in entries:
        item = _item(entry)
        try:
            if entry.fault:
                raise Refused(entry.fault)
            if not (verdict := verdict_of(entry)):
                continue
            if item not in rows:
                gone = "is in no batch, or the lake no longer has its question: restore the cell, or clear the row"
                raise Refused(f"the item {item[:60]!r} {gone}" if item else "it has a verdict and no `item`")
            row, batch = rows[item]
            review = _review(entry, row, batch, verdict)
            first = said.setdefault(item, _Said(entry, row, review))
            if _gist(first.review) != _gist(review):
                raise Refused(f"it is decided otherwise in {first.entry.place} too: keep one")
        except Refused as error:
            number = f" (no. {rows[item][0].number})" if item in rows else ""
            faults.append(f"{entry.place}{number}: {error}")
    if faults:
        raise BadRows(faults)
    return said


def _changes(said: _Said) -> list[Change]:
    old, new = said.row.task.question, said.review.edit.question if said.review.edit else None
    if not old or not new:
        return []
    texts = {
        name: [
            " | ".join(v) if isinstance(v, tuple) else str(v)
            for v in (getattr(old, name), getattr(new, name))
        ]
        for name in ("question", "options", "answer", "tolerance")
    }
    return [Change(said.entry.place, name, *pair) for name, pair in texts.items() if pair[0] != pair[1]]


def push(
    lake: Lake, path: Path, *, encoding: str | None = None, dry_run: bool = False, give_back: bool = False
) -> Pushed:
    """Raises `Refused`. With `give_back`, what is undecided returns to the queue."""
    try:
        entries = _read(path, encoding)
    except BadFile as error:
        raise Refused(str(error)) from error
    batches = _batches(lake, entries)
    rows = {row.item: (row, batch) for batch in batches for row in rows_of(batch)}
    said, latest = _decided(entries, rows), _latest(lake, batches)
    standing = {item for item in rows if (last := latest.get(_row_id(item))) and last.verdict != "undo"}
    new: dict[str, Review] = {}
    for item, one in said.items():
        last = latest.get(_row_id(item))
        if _gist(last) != _gist(one.review) if last else one.review.verdict != "undo":
            # The same push from two places at once gives the same ids, which count once.
            before = last.review_id if last else None
            review_id = _row_id(item) + content_id(before, _gist(one.review))[_ROW_DIGITS:]
            new[item] = replace(one.review, review_id=review_id, supersedes=before)
    if new and not dry_run:
        lake.append(list(new.values()))
    for batch in batches if give_back and not dry_run else ():
        release(lake, batch.batch_id)
    undone = {item for item, one in said.items() if one.review.verdict == "undo"}
    return Pushed(
        batches={batch.batch_id: batch.reviewer for batch in batches},
        new=dict(Counter(review.verdict for review in new.values())),
        superseded=len(standing & set(new)),
        unchanged=len(said) - len(new),
        undecided=len(rows) - len((standing | set(said)) - undone),
        cleared=tuple(
            entry.place for entry in entries if _item(entry) in standing and _item(entry) not in said
        ),
        edits=tuple(change for item in new for change in _changes(said[item])),
    )
