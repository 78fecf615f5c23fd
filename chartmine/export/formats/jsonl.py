"""One JSON object for each row, with the columns of the shards."""

from pathlib import Path

import msgspec

from chartmine.export.formats.shared import image_file
from storage.versions import Version
from storage.versions.rows import ROWS, column_names


def _line(fields: dict[str, object]) -> bytes:
    """Some readers end a line at these three characters, which JSON leaves bare."""
    text = msgspec.json.encode(fields)
    for char in "\x85\u2028\u2029":
        text = text.replace(char.encode(), b"\\u%04x" % ord(char))
    return text + b"\n"


def write(version: Version, folder: Path) -> None:
    names = column_names(ROWS[version.manifest.content])
    for split in version.manifest.splits:
        with (folder / f"{split}.jsonl").open("wb") as file:
            for row in version.rows(split):
                image = row.image and image_file(row.image, version)
                file.write(_line({name: getattr(row, name) for name in names} | {"image": image}))
