"""Times the choice of papers from local copies of arXiv: `python -m benchmarks.bulk [LINES]`.

The snapshot and the tars are generated. Each query runs in a process of its own, and stores nothing.
"""

import io
import random
import resource
import sys
import tarfile
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from multiprocessing import get_context
from pathlib import Path

import msgspec

from chartmine.crawl.criteria import Criteria
from chartmine.crawl.dblp import Record
from chartmine.crawl.local import Local
from chartmine.crawl.programme import Programme
from chartmine.crawl.query import Query
from chartmine.crawl.tars import find_tars
from chartmine.crawl.venues import all_venues

_PER_MONTH = 25_000
_PER_TAR = 2_500
_WORDS = "sparse neural graph field learning theory robust quantum model of for in with spectral flow".split()  # noqa: SIM905
_CATEGORIES = [
    "cs.CV cs.LG",
    "math.CO",
    "hep-th gr-qc",
    "astro-ph.GA",
    "cs.CL",
    "quant-ph",
    "stat.ML",
    "cs.RO",
]
_COMMENTS = (
    [None] * 20 + ["12 pages, 5 figures. Comments welcome"] * 28 + ["Accepted at CVPR 2023", "ICML'23"]
)
_AUTHORS = ["Mia Roth, Wei Wang, Tom Fry and Ida Lund"] * 9 + [r"J\"org M\"uller and Ana Sim\~oes"]
_QUERIES = {
    "one category and quarter": Query(categories=("cs.CV",), since=date(2023, 1, 1), until=date(2023, 3, 31)),
    "fifteen venues": Query(venues=tuple(venue.name for venue in all_venues()), years=(2023,)),
    "everything": Query(),
}


def _line(paper_id: str, chance: random.Random) -> bytes:
    submitted = date(2000 + int(paper_id[:2]), int(paper_id[2:4]), 15)
    paper = {
        "id": paper_id,
        "title": " ".join(chance.choices(_WORDS, k=10)),
        "authors": chance.choice(_AUTHORS),
        "categories": chance.choice(_CATEGORIES),
        "comments": chance.choice(_COMMENTS),
        "license": "http://creativecommons.org/licenses/by/4.0/",
        "abstract": " ".join(_WORDS) * 14,
        "versions": [{"version": "v1", "created": f"{submitted:%a, %d %b %Y} 12:00:00 GMT"}],
    }
    return msgspec.json.encode(paper) + b"\n"


def generate(folder: Path, lines: int) -> None:
    chance = random.Random(0)
    with (folder / "snapshot.json").open("wb") as snapshot:
        for start in range(0, lines, _PER_TAR):
            year, month = divmod(start // _PER_MONTH, 12)
            yymm = f"{23 + year}{month + 1:02}"
            with tarfile.open(folder / f"arXiv_src_{yymm}_{start // _PER_TAR:03}.tar", "w") as tar:
                for number in range(start, min(start + _PER_TAR, lines)):
                    paper_id = f"{yymm}.{number % _PER_MONTH + 1:05}"
                    snapshot.write(_line(paper_id, chance))
                    tar.addfile(tarfile.TarInfo(f"{yymm}/{paper_id}.gz"), io.BytesIO())


def measure(folder: Path, query: Query) -> tuple[int, float, float]:
    """Papers chosen, seconds of CPU and peak megabytes."""
    records = [Record("CVPR", 2023, f"Title {number}", ("Mia Roth",), None) for number in range(20_000)]
    programme = Programme(all_venues(), query.years, records) if query.venues else None
    start = time.process_time()
    found = Local(Criteria.of(query), [], programme, print).from_both(
        folder / "snapshot.json", find_tars(folder)
    )
    chosen = sum(1 for _ in found)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1 << 20 if sys.platform == "darwin" else 1 << 10
    )
    return chosen, time.process_time() - start, peak


def main(lines: int = 200_000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        generate(Path(folder), lines)
        print(f"{lines:,} lines, {Path(folder, 'snapshot.json').stat().st_size / 2**20:,.0f} MB")
        for name, query in _QUERIES.items():
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                chosen, seconds, peak = pool.submit(measure, Path(folder), query).result()
            print(f"{name}: {chosen:,} chosen, {lines / seconds:,.0f} papers/s of CPU, peak {peak:,.0f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
