"""Leasing a batch and writing its files."""

from datetime import datetime
from pathlib import Path

from msgspec import Struct

from chartmine.errors import UsageError
from chartmine.review.desk import Desk
from chartmine.review.files import label_studio
from chartmine.review.files.page import as_page
from chartmine.review.files.rows import rows_of
from chartmine.review.files.shard import as_parquet
from chartmine.review.files.sheets import as_csv, as_xlsx
from chartmine.review.pulled import pulled, release
from chartmine.review.records import Batch
from chartmine.settings import Settings
from storage.files import Location
from storage.lake import Lake

FORMATS = {
    "xlsx": (".xlsx", ".html"),
    "csv": (".csv", ".html"),
    "parquet": (".parquet",),
    "label-studio": (".json", ".xml"),
}
"""The suffixes of each format's files. The first is the one to fill in."""
MOST_TASKS = 2000
"""A batch's images are held in memory."""


class Written(Struct, frozen=True):
    batch_id: str
    reviewer: str
    expires_at: datetime
    questions: int
    files: tuple[str, ...]


class Target(Struct, frozen=True):
    """Where a batch's files go, and in which format."""

    folder: Location
    form: str
    stem: str | None = None
    """None: they are named after the batch."""

    @classmethod
    def of(cls, out: str, form: str | None) -> "Target":
        """`out` is a folder, a URL, or a file whose suffix names the format."""
        suffix = Path(out).suffix.lower()
        implied = next((name for name, suffixes in FORMATS.items() if suffixes[0] == suffix), None)
        if form and form not in FORMATS:
            raise UsageError(f"no format {form!r}: choose from {', '.join(FORMATS)}")
        if form and implied and form != implied:
            raise UsageError(f"{out} is no name for a file in the format {form}")
        folder = (out.rpartition("/")[0] if "://" in out else str(Path(out).parent)) if implied else out
        place = Location(folder.rstrip("/") if "://" in folder else str(Path(folder).expanduser()))
        return cls(place, form or implied or "xlsx", Path(out).stem if implied else None)

    def names(self, batch_id: str) -> list[str]:
        return [f"{self.stem or f'batch-{batch_id}'}{suffix}" for suffix in FORMATS[self.form]]


def _content(suffix: str, batch: Batch, lake: Lake) -> bytes:
    rows = rows_of(batch)
    return {
        ".xlsx": lambda: as_xlsx(rows),
        ".csv": lambda: as_csv(rows),
        ".html": lambda: as_page(batch, rows, lake.blobs),
        ".parquet": lambda: as_parquet(rows, lake.blobs),
        ".json": lambda: label_studio.as_tasks(rows, lake.blobs),
        ".xml": label_studio.config,
    }[suffix]()


def _write(lake: Lake, batch: Batch, target: Target) -> Written:
    """A file that is there may hold somebody's work, and is kept. The one to fill in is written last."""
    names = target.names(batch.batch_id)
    for name, suffix in reversed(list(zip(names, FORMATS[target.form], strict=True))):
        if not target.folder.exists(name):
            target.folder.write(name, _content(suffix, batch, lake))
    files = tuple(target.folder.join(name).removeprefix("./") for name in names)
    return Written(batch.batch_id, batch.reviewer, batch.expires_at, len(batch.tasks), files)


def _check_free(target: Target) -> None:
    if target.stem and (taken := next(filter(target.folder.exists, target.names("")), None)):
        raise UsageError(
            f"{target.folder.join(taken)} exists, and may hold somebody's work: choose another --out"
        )


def write_again(lake: Lake, batch_id: str, target: Target) -> Written | None:
    """Write the missing files of a batch that was pulled before. None if there is no such batch."""
    _check_free(target)
    batch = pulled(lake, batch_id)
    return _write(lake, batch, target) if batch and batch.tasks else None


def pull(
    lake: Lake,
    settings: Settings,
    reviewer: str,
    target: Target,
    *,
    size: int,
    days: float = 7,
    selection: str | None = None,
    batch_id: str | None = None,
) -> Written | None:
    """None if nothing is left for this reviewer. A batch whose files cannot be written is given back."""
    if not 0 < size <= MOST_TASKS:
        raise UsageError(f"a batch has 1 to {MOST_TASKS:,} questions, and not {size:,}")
    _check_free(target)
    with Desk(lake, settings, selection, follow=False) as desk:
        batch = desk.lease(reviewer, size, days, batch_id=batch_id)
    if not batch.tasks:
        return None
    try:
        return _write(lake, batch, target)
    except BaseException:
        # Whoever names the id will try again under it, and must then find the batch still held.
        if batch_id is None:
            release(lake, batch.batch_id)
        raise
