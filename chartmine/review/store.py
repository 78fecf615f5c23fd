"""The desk's SQLite file. A decision is safe once it is here, and is in the lake a moment later."""

import logging
import socket
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from chartmine.settings import Settings
from storage.files import LakeError
from storage.lake import Lake
from storage.records.ids import content_id
from storage.records.reviews import Review

# The name holds the layout's version. Only unflushed decisions need carrying over to a later one.
_FILE = "desk-2.sqlite"
# Seconds to wait for another process, which holds the file for a fraction of one.
_BUSY_SECONDS = 60
_OLDEST_SQLITE = (3, 35)  # the first with RETURNING


def desk_folder(lake: Lake, settings: Settings) -> Path:
    """Always on this machine: SQLite cannot live in an object store."""
    if settings.review_dir:
        return Path(settings.review_dir).expanduser().resolve() / content_id(lake.url)
    if not lake.location.remote:
        return Path(lake.url) / "review"
    import platformdirs

    return platformdirs.user_state_path("chartmine") / "review" / content_id(lake.url)


def to_json(values: object) -> str:
    """Rows go in as one JSON value, because SQLite then takes them all while Python's other threads run."""
    return msgspec.json.encode(values).decode()


def json_fields(indexes: Iterable[int]) -> str:
    """The columns of such a row, for a query over `json_each`."""
    return ", ".join(f"json_extract(value, '$[{index}]')" for index in indexes)


class Store:
    """One connection for all threads. They queue at a lock, which is fairer and quicker than SQLite's polling."""

    def __init__(self, lake: Lake, settings: Settings) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise LakeError(
                f"review needs SQLite 3.35 or newer, and this Python has {sqlite3.sqlite_version}"
            )
        self.lake = lake
        self.path = desk_folder(lake, settings) / _FILE
        self.desk = content_id(socket.gethostname(), str(self.path))
        """Names this file's leases in the lake, also after it was deleted and made anew."""
        self._lock = threading.Lock()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._explained():
            self._connection = sqlite3.connect(
                self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            self._connection.row_factory = sqlite3.Row
            self._connection.executescript("PRAGMA journal_mode = WAL")
            schema = Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")
            self._connection.executescript(f"BEGIN IMMEDIATE; {schema} COMMIT")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise LakeError(f"cannot use the review queue in {self.path}: {error}") from error

    @contextmanager
    def transaction(self, *, synced: bool = False) -> Iterator[sqlite3.Connection]:
        """Any survives a killed process. A `synced` one waits for the disk, and survives a power cut too."""
        with self._lock, self._explained(), self._connection:
            self._connection.executescript(
                f"PRAGMA synchronous = {'FULL' if synced else 'NORMAL'}; BEGIN IMMEDIATE"
            )
            yield self._connection

    def flush(self) -> int:
        """How many decisions went to the lake. After a kill halfway they go again, and still count once."""
        with self.transaction() as database:
            rows = database.execute(
                "SELECT seq, review FROM decisions WHERE NOT flushed ORDER BY seq"
            ).fetchall()
        if rows:
            self.lake.append([msgspec.json.decode(row["review"], type=Review) for row in rows])
            with self.transaction() as database:
                database.execute(
                    "UPDATE decisions SET flushed = 1 WHERE NOT flushed AND seq <= ?", [rows[-1]["seq"]]
                )
        return len(rows)

    def close(self) -> None:
        with self._lock:
            self._connection.close()


def _all_sent(file: Path) -> bool:
    """Found without writing, so a read-only lake can tell. Only a queue that is open or was killed has a log."""
    if file.with_name(f"{_FILE}-wal").exists():
        return False
    try:
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?immutable=1", uri=True)) as database:
            return not database.execute("SELECT 1 FROM decisions WHERE NOT flushed LIMIT 1").fetchone()
    except sqlite3.DatabaseError:
        return False


def deliver(lake: Lake, settings: Settings) -> None:
    """For whoever reads the lake: first bring in what a running or killed app on this machine has not yet flushed."""
    file = desk_folder(lake, settings) / _FILE
    if not file.exists() or _all_sent(file):
        return
    try:
        with closing(Store(lake, settings)) as store:
            store.flush()
    except LakeError as error:
        logging.getLogger(__name__).warning("The newest review decisions may be missing: %s", error)


def sent_decisions(lake: Lake, settings: Settings) -> list[Review]:
    """The queue on this machine keeps each decision that it has sent, so a repair can put it back."""
    if not (desk_folder(lake, settings) / _FILE).exists():
        return []
    try:
        with closing(Store(lake, settings)) as store, store.transaction() as database:
            rows = database.execute("SELECT review FROM decisions WHERE flushed").fetchall()
    except LakeError as error:
        logging.getLogger(__name__).warning("No decisions can be put back: %s", error)
        return []
    return [msgspec.json.decode(row["review"], type=Review) for row in rows]
