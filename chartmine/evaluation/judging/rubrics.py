"""The scale that models and people grade by. The lake keeps each one that was used."""

from pathlib import Path

from msgspec import Struct

from chartmine.errors import BadFile
from chartmine.tables import decoded
from storage.lake import Lake
from storage.records.ids import content_id

_MOST_BYTES = 20_000


class Rubric(Struct, frozen=True):
    text: str

    @property
    def id(self) -> str:
        return content_id(self.text)

    def store(self, lake: Lake) -> None:
        path = f"rubrics/{self.id}.txt"
        if not lake.location.exists(path):
            lake.location.write(path, f"{self.text}\n".encode())


def read_rubric(path: Path | None = None) -> Rubric:
    """With no path, chartmine's own."""
    path = path or Path(__file__).with_name("rubric.txt")
    if path.stat().st_size > _MOST_BYTES:
        raise BadFile(f"{path}: a rubric may have at most {_MOST_BYTES:,} bytes")
    if not (text := "\n".join(decoded(path.read_bytes(), None)[0].strip().splitlines())):
        raise BadFile(f"{path}: the rubric is empty")
    return Rubric(text)
