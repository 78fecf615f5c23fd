"""The questions of an evaluation: those of an exam, or of a version."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol, get_args

from msgspec import Struct, structs

from chartmine.errors import UsageError
from chartmine.evaluation.exams import Exam, find_exam, open_exam, packet_files
from chartmine.evaluation.exams.register import exam_names, reference_to
from qa_generation.answers.putting import Instructions
from storage.files import Location
from storage.records.evaluations import Evaluation
from storage.records.ids import content_id
from storage.records.splits import Split
from storage.versions import Mendable, Picture, QuestionRow, Version, VersionError, open_version
from storage.versions import register as versions
from storage.versions.manifest import NAME_PATTERN


class Askable(Protocol):
    """What a model can be put through."""

    @property
    def name(self) -> str: ...
    @property
    def questions_id(self) -> str: ...
    @property
    def instructions(self) -> Instructions: ...
    @property
    def origin(self) -> dict[str, Any]:
        """The fields of an `Evaluation` that say where its questions are."""

    def rows(self, *, images: bool = False) -> Iterator[QuestionRow]: ...


class Questions(Struct, frozen=True):
    lake: Location
    source: Exam | Version
    split: Split | None = None

    @property
    def exam(self) -> Exam | None:
        return self.source if isinstance(self.source, Exam) else None

    @property
    def name(self) -> str:
        name = self.source.name if isinstance(self.source, Exam) else self.source.manifest.name
        return f"{name}-{self.split}" if self.split else name

    @property
    def version(self) -> str:
        return self.source.version if isinstance(self.source, Exam) else reference_to(self.source)

    @property
    def origin(self) -> dict[str, Any]:
        return {"exam": self.exam.name if self.exam else None, "version": self.version, "split": self.split}

    @property
    def questions_id(self) -> str:
        if isinstance(self.source, Exam):
            return content_id(self.source.name, self.source.packet.packet_id)
        manifest = self.source.manifest
        return content_id(manifest.name, [manifest.shards(split) for split in manifest.splits], self.split)

    @property
    def instructions(self) -> Instructions:
        return self.source.packet.instructions if isinstance(self.source, Exam) else Instructions()

    def rows(self, *, images: bool = False) -> Iterator[QuestionRow]:
        """Streamed, with their keys. An exam's images are those of its packet, which is verified first."""
        if not isinstance(self.source, Exam):
            return self.source.questions(self.split, images=images)
        if not images:
            return iter(self.source.rows)
        files = packet_files(self.lake, self.source)
        return (
            structs.replace(row, image=Picture(files[item.image], item.image))
            for item, row in zip(self.source.items, self.source.rows, strict=True)
        )


def keyed_version(lake: Location, name_or_folder: str, split: Split | None = None) -> Version:
    """Raises unless the split's rows have their keys and images."""
    version = open_version(name_or_folder, lake)
    manifest = version.manifest
    if split and split not in manifest.splits:
        shares = ":".join(str(int(one == split)) for one in get_args(Split))
        raise UsageError(
            f"version {manifest.name} has no {split} split: it has {', '.join(manifest.splits)}. Leave out "
            f"--split to take them all, or export again with --split-set {split} --splits {shares}"
        )
    if not version.has_keys and split in (None, "test"):
        raise VersionError(
            f"the test keys of {manifest.name} are hidden: use the lake that made it, or another --split"
        )
    if manifest.references_only and not version.entry:
        raise VersionError(f"{manifest.name} has no images: `chartmine versions rebuild` fetches them")
    return version


def of_version(lake: Location, name_or_folder: str, split: Split | None = None) -> Questions:
    return Questions(lake, keyed_version(lake, name_or_folder, split), split)


def _unknown(lake: Location, name: str) -> VersionError:
    exams = exam_names(lake)
    made = [entry.manifest.name for entry in versions.entries(lake) if entry.manifest.content == "questions"]
    known = [f"{kind} {', '.join(names)}" for kind, names in (("exams", exams), ("versions", made)) if names]
    hint = (
        f"The lake has the {' and the '.join(known)}" if known else "Make a version with `chartmine export`"
    )
    message = f"no exam or version {name!r}. {hint}"
    if made and re.fullmatch(NAME_PATTERN, name):
        return Mendable(message, first=("exam", made[-1], "--name", name))
    return VersionError(message)


def open_questions(lake: Location, name_or_folder: str, split: Split | None = None) -> Questions:
    """An exam, else a version."""
    if exam := find_exam(lake, name_or_folder):
        if split:
            raise UsageError(f"{exam.name} is an exam, and --split is for a version")
        return Questions(lake, exam)
    if not versions.find(lake, name_or_folder) and not Path(name_or_folder).expanduser().is_dir():
        raise _unknown(lake, name_or_folder)
    return of_version(lake, name_or_folder, split)


def questions_of(lake: Location, evaluation: Evaluation) -> Questions:
    if evaluation.twin_test:
        raise UsageError(f"{evaluation.name} is of a twin test, which `chartmine twins report` scores")
    if evaluation.exam:
        found = Questions(lake, open_exam(lake, evaluation.exam))
    else:
        found = of_version(lake, evaluation.version, evaluation.split)
    if found.questions_id != evaluation.questions_id:
        raise VersionError(
            f"{evaluation.exam or evaluation.version} no longer holds the questions of {evaluation.name}"
        )
    return found
