"""A lake of made-up rows, for measuring at scale: python -m benchmarks.big_lake DIR [FIGURES [QUESTIONS_EACH]]"""

import io
import random
import sys
from pathlib import Path

import duckdb
from deltalake import WriterProperties, write_deltalake
from PIL import Image, ImageDraw

from storage.lake import Lake
from storage.lake.schema import TABLES, empty_query

_IMAGES = 16


def _image(seed: int) -> bytes:
    lots, image, file = random.Random(seed), Image.new("RGB", (1200, 800), "white"), io.BytesIO()
    for color in ("navy", "darkorange", "green"):
        points = [(100 + 50 * step, lots.randint(100, 700)) for step in range(21)]
        ImageDraw.Draw(image).line(points, color, 4)
    image.save(file, "PNG")
    return file.getvalue()


def build(folder: Path, figures: int = 100_000, questions_each: int = 10) -> Lake:
    """Five figures a paper. They share a few images, but each has a perceptual hash of its own."""
    lake = Lake(str(folder), create=True)
    images = [lake.blobs.put(_image(seed), ".png") for seed in range(_IMAGES)]
    with duckdb.connect() as database:
        database.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        for name, value in {"figures": figures, "each": questions_each, "images": images}.items():
            database.execute(f'SET VARIABLE "{name}" = ?', [value])
        database.execute(Path(__file__).with_suffix(".sql").read_text(encoding="utf-8"))
        made = {name for (name,) in database.execute("SHOW TABLES").fetchall()}
        for record, name in TABLES.items():
            if name in made:
                rows = database.sql(f"{empty_query(record)} UNION ALL BY NAME FROM {name}")
                write_deltalake(
                    folder / "tables" / name,
                    rows.to_arrow_reader(100_000),
                    writer_properties=WriterProperties(compression="ZSTD"),
                )
    return lake


if __name__ == "__main__":
    build(Path(sys.argv[1]), *map(int, sys.argv[2:]))
