"""Making an exam from a version, and writing its packet to a folder."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from chartmine.errors import UsageError
from chartmine.evaluation.exams import register
from chartmine.evaluation.exams.drawing import draw
from chartmine.evaluation.exams.folders import check_unused, write_whole
from chartmine.evaluation.exams.packet import PACKET, pack
from chartmine.evaluation.exams.register import Blueprint, Exam
from storage.files import Location
from storage.records.ids import content_id
from storage.records.splits import Split
from storage.versions import QuestionRow, Version, VersionError
from storage.versions import register as versions
from storage.versions.manifest import LONGEST_NAME, NAME_PATTERN
from storage.versions.reader import with_images

MOST_QUESTIONS = 2000
"""A packet is held in memory. `eval` streams a whole version of any size."""


def _check_name(lake: Location, name: str) -> None:
    if not re.fullmatch(NAME_PATTERN, name):
        raise UsageError(f"an exam's name is up to 64 letters, digits, dots, dashes and _, and not {name!r}")
    if versions.find(lake, name):
        raise UsageError(f"{name} names a version, so an exam needs another --name")


def default_name(version: Version, blueprint: Blueprint) -> str:
    """Where the version's name must be cut short, a hash of it keeps two versions' exams apart."""
    usual = Blueprint().counts
    parts = (
        blueprint.split,
        blueprint.kind,
        "-".join(map(str, blueprint.counts.values())) if blueprint.counts != usual else None,
        "related" if blueprint.allow_related else None,
        f"exam{blueprint.seed}",
    )
    start, end = version.manifest.name, "".join(f"-{part}" for part in parts if part)
    if len(start + end) > LONGEST_NAME:
        end = f"-{content_id(start)[:8]}{end}"
    return start[: max(1, LONGEST_NAME - len(end))] + end


def _pictured(rows: Sequence[QuestionRow], version: Version, split: Split | None) -> list[QuestionRow]:
    if version.lake and version.entry:
        return [row for row in with_images(iter(rows), version.lake) if isinstance(row, QuestionRow)]
    wanted = {row.question_id for row in rows}
    found = {row.question_id: row for row in version.questions(split) if row.question_id in wanted}
    return [found[row.question_id] for row in rows]


def make_exam(lake: Location, version: Version, blueprint: Blueprint, name: str | None = None) -> Exam:
    """`version` has its keys and images. The same exam again only writes the lake's packet anew."""
    name = default_name(version, blueprint) if name is None else name
    _check_name(lake, name)
    if not 0 < sum(blueprint.counts.values()) <= MOST_QUESTIONS:
        raise UsageError(f"an exam has from 1 to {MOST_QUESTIONS:,} questions. `eval` also takes a version")
    rows = draw(version.questions(blueprint.split, images=False), blueprint, version.manifest.name)
    return freeze(lake, version, blueprint, rows, name)


def freeze(
    lake: Location, version: Version, blueprint: Blueprint, rows: Sequence[QuestionRow], name: str
) -> Exam:
    """Makes an exam of rows that are drawn already."""
    _check_name(lake, name)
    packet, items, files = pack(_pictured(rows, version, blueprint.split))
    exam = Exam(
        name=name,
        version=register.reference_to(version),
        blueprint=blueprint,
        packet=packet,
        items=tuple(items),
        rows=tuple(rows),
    )
    earlier = register.find(lake, name)
    if earlier and structs.replace(earlier, version=exam.version) != exam:
        raise VersionError(f"exam {name} exists with other questions, and never changes: pass another --name")
    register.add(lake, exam, files)
    return exam


def check_folder(folder: Path) -> None:
    """It is new, empty, or holds a packet, which may turn out to be the same."""
    if not (folder / PACKET).is_file():
        check_unused(folder)


def hand_out(lake: Location, exam: Exam, folder: Path) -> None:
    """A folder that holds the same packet is only verified."""
    files = register.packet_files(lake, exam)
    if not (folder / PACKET).is_file():
        write_whole(folder, files)
    elif (folder / PACKET).read_bytes() == files[PACKET]:
        register.verified_files(exam, Location(str(folder)))
    else:
        raise UsageError(f"{folder} holds another exam: --out takes a new or empty folder")
