"""A twin test as it is frozen in the lake: images, prompts, keys and hashes, before any model is asked."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from chartmine.errors import UsageError
from chartmine.evaluation.exams.folders import listed, read_listed, write_whole
from chartmine.twins.tables.cases import Case
from chartmine.twins.tables.wording import INSTRUCTIONS, as_markdown, question, sheet_of
from qa_generation.answers.putting import Instructions
from storage.files import Location
from storage.records.ids import content_id
from storage.versions import VersionError
from storage.versions.manifest import FORMAT_VERSION, NAME_PATTERN, File, decode, encode

_TESTS, _PACKET, _KEYS, _REQUESTS = "twin-tests", "packet.json", "keys.json", "requests.jsonl"


class Request(Struct, frozen=True):
    """All that an examinee is shown of one case. Its id and its file's name say nothing of the edit."""

    case_id: str
    image: str
    question: str
    table: str
    """What stands for the image in the table condition."""


class Keys(Struct, frozen=True):
    cases: tuple[Case, ...]
    format_version: int = FORMAT_VERSION


class Packet(Struct, frozen=True):
    instructions: Instructions
    files: tuple[File, ...]
    format_version: int = FORMAT_VERSION


class TwinTest(Struct, frozen=True):
    lake: Location
    name: str
    packet: Packet
    cases: tuple[Case, ...]
    requests: dict[str, Request]
    files: dict[str, bytes]

    @property
    def folder(self) -> str:
        """From the lake's root."""
        return f"{_TESTS}/{self.name}"

    def image(self, case: Case) -> bytes:
        return self.files[self.requests[case.case_id].image]


def _files(cases: Sequence[Case]) -> dict[str, bytes]:
    from chartmine.twins.tables.drawing import draw

    files, requests = {}, []
    for case in sorted(cases, key=lambda one: one.case_id):
        path, scene = f"images/{case.case_id}.png", case.scene
        files[path] = draw(scene)
        requests.append(Request(case.case_id, path, question(scene.topic), as_markdown(sheet_of(scene))))
    files[_REQUESTS] = msgspec.json.Encoder().encode_lines(requests)
    return files | {_KEYS: encode(Keys(tuple(cases)))}


def has_test(lake: Location, name: str) -> bool:
    return bool(re.fullmatch(NAME_PATTERN, name)) and lake.exists(f"{_TESTS}/{name}/{_PACKET}")


def open_test(lake: Location, name: str) -> TwinTest:
    """Raises unless every file is as it was frozen."""
    if not has_test(lake, name):
        raise VersionError(f"no twin test {name!r}: `chartmine twins test` makes one")
    place = Location(lake.join(f"{_TESTS}/{name}"))
    packet = decode(place.read(_PACKET), Packet, place.join(_PACKET))
    files, faults = read_listed(place, packet.files)
    if faults:
        raise VersionError(
            f"the packet in {place.url} is damaged: {faults[0]}. Delete that folder, and make it again"
        )
    requests = msgspec.json.Decoder(Request).decode_lines(files[_REQUESTS])
    cases = decode(files[_KEYS], Keys, place.join(_KEYS)).cases
    return TwinTest(lake, name, packet, cases, {one.case_id: one for one in requests}, files)


def default_name(cases: Sequence[Case]) -> str:
    """Other data or other flags give another name."""
    stem = re.sub(r"[^A-Za-z0-9]+", "-", cases[0].table).strip("-")[:40]
    return f"{stem or 'table'}-{content_id(cases)[:6]}"


def freeze(lake: Location, cases: Sequence[Case], name: str) -> TwinTest:
    """A test that exists is not drawn again, so its bytes outlive an upgrade."""
    if not re.fullmatch(NAME_PATTERN, name):
        raise UsageError(f"a test's name is up to 64 letters, digits, dots, dashes and _, and not {name!r}")
    if not has_test(lake, name):
        files = _files(cases)
        packet = Packet(INSTRUCTIONS, listed(files))
        # The list of hashes is written last, so a test that has it is whole.
        for path, data in (files | {_PACKET: encode(packet)}).items():
            lake.write(f"{_TESTS}/{name}/{path}", data)
    test = open_test(lake, name)
    if test.cases != tuple(cases):
        raise VersionError(
            f"twin test {name} exists with other charts, and never changes: pass another --name"
        )
    return test


def hand_out(test: TwinTest, folder: Path) -> None:
    """The packet, with what OCR and models made of it."""
    place = Location(test.lake.join(test.folder))
    later = [path for part in ("ocr", "models", "submitted") for path in place.files(part)]
    write_whole(folder, test.files | {path: place.read(path) for path in (_PACKET, *later)})
