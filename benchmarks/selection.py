"""How long a selection takes on a million made-up questions: python -m benchmarks.selection DIR"""

import resource
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.big_lake import build
from chartmine.selection import Filters, Selection, chosen, select
from storage.lake import Lake


@contextmanager
def _timed(what: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{what}: {time.perf_counter() - wall:.1f} s, {time.process_time() - cpu:.1f} s of CPU", flush=True)


def main(folder: Path) -> None:
    if not folder.exists():
        build(folder)
    lake, filters = Lake(str(folder)), Filters(licenses=("open",), categories=("cs.LG",))
    wanted = Selection(
        name="s", filters=filters, size=2000, per_paper=5, mix=(5, 4, 1), made_at=datetime.now(UTC)
    )
    with _timed("select 2,000"):
        select(lake, wanted)
    for name, what in (("s", "read the selection"), (None, "read every question")):
        with _timed(what), lake.snapshot() as snapshot:
            chosen(snapshot, name)
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GiB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
