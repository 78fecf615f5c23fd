"""The lake's exams: each one's packet in `exams/NAME/`, and its keys apart from that in `exam-keys/`."""

import re
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from chartmine.evaluation.exams.folders import listed, read_listed
from chartmine.evaluation.exams.packet import PACKET, Item, Packet
from storage.files import Location
from storage.records.questions import Format
from storage.records.splits import Split
from storage.versions import QuestionRow, Version, VersionError
from storage.versions.manifest import FORMAT_VERSION, NAME_PATTERN, decode, encode

_KEYS = "exam-keys"


class Blueprint(Struct, frozen=True, kw_only=True):
    """What an exam is drawn by."""

    seed: int = 0
    choice: int = 40
    true_false: int = 40
    open: int = 4
    kind: str | None = None
    """None: data charts and flowcharts."""
    split: Split | None = None
    allow_related: bool = False
    """Also questions that could give each other away. A model sees one at a time, and a person sees all."""

    @property
    def counts(self) -> dict[Format, int]:
        return {"choice": self.choice, "true_false": self.true_false, "open": self.open}


class Exam(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    name: str
    version: str
    """A name in the lake, else a folder."""
    blueprint: Blueprint
    packet: Packet
    items: tuple[Item, ...]
    rows: tuple[QuestionRow, ...]
    """One for each item, with its key and without the bytes of its image."""

    @property
    def folder(self) -> str:
        """From the lake's root."""
        return f"exams/{self.name}"

    @property
    def question_ids(self) -> dict[str, str]:
        """The lake's id for each of the packet's."""
        return {item.question_id: row.question_id for item, row in zip(self.items, self.rows, strict=True)}


def _read(lake: Location, path: str) -> Exam:
    return decode(lake.read(path), Exam, lake.join(path))


def exam_names(lake: Location) -> list[str]:
    return [Path(path).stem for path in lake.files(_KEYS)]


def exams(lake: Location) -> list[Exam]:
    return [_read(lake, path) for path in lake.files(_KEYS)]


def find(lake: Location, name: str) -> Exam | None:
    path = f"{_KEYS}/{name}.json"
    return _read(lake, path) if re.fullmatch(NAME_PATTERN, name) and lake.exists(path) else None


def add(lake: Location, exam: Exam, files: Mapping[str, bytes]) -> None:
    """The keys are written last, so an exam that has them is whole."""
    for path in {*lake.files(f"{exam.folder}/images")} - {f"{exam.folder}/{path}" for path in files}:
        lake.delete(path)
    for path, data in files.items():
        lake.write(f"{exam.folder}/{path}", data)
    lake.write(f"{_KEYS}/{exam.name}.json", encode(exam))


def verified_files(exam: Exam, place: Location) -> dict[str, bytes]:
    """The packet that is at `place`, by path. Raises if any of it is not as it was made."""
    files, faults = read_listed(place, [*exam.packet.files, *listed({PACKET: encode(exam.packet)})])
    if faults:
        more = f", and {len(faults) - 1} more" if faults[1:] else ""
        raise VersionError(
            f"the packet of exam {exam.name} in {place.url} is damaged: {faults[0]}{more}. "
            "The `chartmine exam` command that made it writes the lake's copy again"
        )
    return files


def packet_files(lake: Location, exam: Exam) -> dict[str, bytes]:
    """The lake's copy, verified."""
    return verified_files(exam, Location(lake.join(exam.folder)))


def find_exam(lake: Location, name_or_folder: str) -> Exam | None:
    """By its name, or by a folder with its packet, which is then verified."""
    if exam := find(lake, name_or_folder):
        return exam
    folder = Path(name_or_folder).expanduser()
    if not (folder / PACKET).is_file():
        return None
    packet = decode((folder / PACKET).read_bytes(), Packet, folder / PACKET)
    same = [exam for exam in exams(lake) if exam.packet == packet]
    if not same:
        raise VersionError(f"the lake has no keys for the packet in {folder}: use the lake that made it")
    # A corrected key changes nothing in a packet, so exams with other keys can share one.
    if any(exam.rows != same[0].rows for exam in same):
        names = ", ".join(exam.name for exam in same)
        raise VersionError(f"several exams have the packet in {folder}: name one of {names}")
    verified_files(same[0], Location(str(folder)))
    return same[0]


def open_exam(lake: Location, name_or_folder: str) -> Exam:
    if exam := find_exam(lake, name_or_folder):
        return exam
    known = ", ".join(exam_names(lake))
    hint = f"the lake has {known}" if known else "make one with `chartmine exam`"
    raise VersionError(f"no exam {name_or_folder!r}: {hint}")


def reference_to(version: Version) -> str:
    """What opens it again from any working folder."""
    return version.manifest.name if version.entry else str(version.folder.resolve())
