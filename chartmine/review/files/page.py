"""The page of pictures that goes with a spreadsheet: one file, with no script."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from chartmine.review.decisions import REASONS
from chartmine.review.files import pictures
from chartmine.review.files.rows import ALTERED, VERDICTS, Row
from chartmine.review.files.sheets import HOW_TO
from chartmine.review.records import Batch
from storage.files import Blobs


def as_page(batch: Batch, rows: Sequence[Row], blobs: Blobs) -> bytes:
    import jinja2

    images = {}
    for number, path in enumerate(dict.fromkeys(row.image_path for row in rows)):
        image = blobs.get(path)
        images[path] = {
            "id": f"image-{number}",
            "uri": pictures.data_uri(image),
            "size": pictures.size_of(image),
        }
    source = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    text: str = template.render(
        batch=batch,
        figures=[list(same) for _, same in groupby(rows, lambda row: row.task.figure.figure_id)],
        images=images,
        pictures=pictures,
        altered=ALTERED,
        how_to=HOW_TO,
        verdicts=VERDICTS,
        reasons=REASONS,
    )
    return text.encode()
