"""Model calls that are not yet in the `calls` table. A file is written at once, where a commit would be slow."""

from contextlib import suppress

import msgspec
from msgspec import Struct

from storage.files.location import Location
from storage.records.work import Call

_FOLDER = "journal"


class Journal(Struct, frozen=True):
    location: Location

    def add(self, call: Call) -> None:
        self.location.write(f"{_FOLDER}/{call.call_id}.json", msgspec.json.encode(call))

    def read(self) -> list[Call]:
        calls = []
        for path in self.location.files(_FOLDER):
            # A file that has gone is in the table by now. One that a power cut left empty must not block the lake.
            with suppress(FileNotFoundError, msgspec.DecodeError):
                calls.append(msgspec.json.decode(self.location.read(path), type=Call))
        return calls

    def remove(self, call: Call) -> None:
        self.location.delete(f"{_FOLDER}/{call.call_id}.json")
