"""A lake of made-up rows, for measuring at scale: python -m benchmarks.big_lake DIR [FIGURES [QUESTIONS_EACH [PAPERS]]]

It is as a crawl and a run with the default settings leave it, but its sources are pruned and its figures share images.
"""

import io
import json
import math
import random
import string
import sys
from collections.abc import Iterator
from pathlib import Path

import duckdb
import pyarrow as pa
from deltalake import WriterProperties, write_deltalake
from PIL import Image, ImageDraw

from chartmine.pipeline.plan import key_of, settings_of
from chartmine.pipeline.stages import STAGES
from chartmine.settings import Settings
from storage.lake import Lake
from storage.lake.schema import TABLES, empty_query
from storage.records.ids import content_id

_IMAGES = 16
# Texts and curves come from pools so large that a page of Parquet holds few repeats, and compresses like a real one.
_POOL = 4096
_VOCABULARY = 2000
# Of the logarithm of a chart's number of points. As in the corpus, the median reading has 9 kB, and the mean 35.
_POINTS_MEAN, _POINTS_DEVIATION = 6.3, 1.65
_MOST_POINTS = 100_000
_ROWS_AT_ONCE = 4096


def _image(seed: int) -> bytes:
    lots, image, file = random.Random(seed), Image.new("RGB", (1200, 800), "white"), io.BytesIO()
    for color in ("navy", "darkorange", "green"):
        points = [(100 + 50 * step, lots.randint(100, 700)) for step in range(21)]
        ImageDraw.Draw(image).line(points, color, 4)
    image.save(file, "PNG")
    return file.getvalue()


def _sentences(lots: random.Random) -> list[str]:
    """Each has about 110 characters."""
    words = ["".join(lots.choices(string.ascii_lowercase, k=lots.randint(2, 8))) for _ in range(_VOCABULARY)]
    weights = [math.log(rank + 2) for rank in range(_VOCABULARY)]
    return [" ".join(lots.choices(words, cum_weights=weights, k=18)).capitalize() + "." for _ in range(_POOL)]


def _curves(lots: random.Random) -> list[str]:
    points = [f"[{x}.0,{lots.uniform(0, 100):.2f}]" for x in range(2 * _MOST_POINTS)]
    sizes = (
        min(lots.lognormvariate(_POINTS_MEAN, _POINTS_DEVIATION), _MOST_POINTS) for _ in range(_POOL // 4)
    )
    spans = ((lots.randrange(_MOST_POINTS), math.ceil(size)) for size in sizes)
    return [f"[{','.join(points[start : start + size])}]" for start, size in spans]


def _keys(sources: list[tuple[int, str]]) -> Iterator[dict[str, object]]:
    stages = [(stage, settings_of(stage, Settings())) for stage in STAGES if not stage.needs_model]
    for p, sha256 in sources:
        hashes = {stage.name: content_id(stage.name, p) for stage, _ in stages}
        for stage, chosen in stages:
            key = key_of(stage, chosen, [hashes[name] for name in stage.needs] or [sha256, "1"])
            yield {"p": p, "stage": stage.name, "key": key, "output_hash": hashes[stage.name]}


def build(folder: Path, figures: int = 100_000, questions_each: int = 10, papers: int | None = None) -> Lake:
    """By default five figures a paper. Each graphic has a perceptual hash of its own."""
    lake, lots = Lake(str(folder), create=True), random.Random(0)
    counts = {"figures": figures, "each": questions_each, "papers": papers or math.ceil(figures / 5)}
    pools = {
        "images": [lake.blobs.put(_image(seed), ".png") for seed in range(_IMAGES)],
        "sentences": _sentences(lots),
        "curves": _curves(lots),
    }
    with duckdb.connect() as database:
        database.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        for name, count in counts.items():
            database.execute(f'SET VARIABLE "{name}" = ?', [count])
        for name, pool in pools.items():
            database.execute(f"SET VARIABLE {name} = ?::JSON::VARCHAR[]", [json.dumps(pool)])
        database.execute("CREATE TABLE keys (p BIGINT, stage VARCHAR, key VARCHAR, output_hash VARCHAR)")
        database.execute(Path(__file__).with_suffix(".sql").read_text(encoding="utf-8"))
        keys = _keys(database.sql("SELECT p, source_sha256 FROM each_paper").fetchall())
        database.from_arrow(pa.Table.from_pylist(list(keys))).insert_into("keys")
        made = {name for (name,) in database.execute("SHOW TABLES").fetchall()}
        for record, name in TABLES.items():
            if name in made:
                rows = database.sql(f"{empty_query(record)} UNION ALL BY NAME FROM {name}")
                write_deltalake(
                    folder / "tables" / name,
                    rows.to_arrow_reader(_ROWS_AT_ONCE),
                    writer_properties=WriterProperties(compression="ZSTD"),
                )
    return lake


if __name__ == "__main__":
    build(Path(sys.argv[1]), *map(int, sys.argv[2:]))
