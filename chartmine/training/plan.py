"""What a training is asked for, and the folder that keeps its adapters."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, structs

from chartmine.errors import UsageError
from chartmine.training.history import rounds_of
from storage.files import Location
from storage.lake import Lake
from storage.versions import Version, open_version
from storage.versions.manifest import NAME_PATTERN
from vision_models.adapters import Role

_Count = Annotated[int, Meta(ge=1, le=10_000_000)]
_PLAN = "plan.json"


class Plan(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """It is fixed when a training begins, so that its rounds can be compared."""

    version: str
    exam: str | None = None
    """None: one is drawn from the version."""
    base: Annotated[str, Meta(pattern="^hf/.")] = "hf/HuggingFaceTB/SmolVLM-256M-Instruct"
    image_size: Annotated[int, Meta(ge=32, le=10_000)] = 512
    seed_questions: _Count | None = None
    """None: half of the training questions, and at most as many as the paper began with."""
    scored_answers: _Count = 30_000
    computed_only: bool = False
    learning_rate: Annotated[float, Meta(gt=0, le=0.1)] = 2e-4
    rank: Annotated[int, Meta(ge=1, le=1024)] = 16
    batch_size: Annotated[int, Meta(ge=1, le=4096)] = 8
    seed: Annotated[int, Meta(ge=0, lt=2**31)] = 0


class Course(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How far one invocation goes."""

    rounds: Annotated[int, Meta(ge=0, le=1000)] = 5
    """In all, with those that are done."""
    patience: _Count = 1
    """Rounds in a row that do not help, after which it stops."""
    supervisor: str | None = None
    figures: _Count = 1000
    per_figure: Annotated[int, Meta(ge=1, le=12)] = 10


def _given(flags: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def course_of(flags: Mapping[str, Any]) -> Course:
    """Takes its own among the flags. Those that are None were not given."""
    try:
        return msgspec.convert(_given({name: flags.get(name) for name in Course.__struct_fields__}), Course)
    except msgspec.ValidationError as error:
        raise UsageError(f"bad option: {error}") from error


def _kept_plan(path: Path) -> dict[str, Any]:
    try:
        return structs.asdict(msgspec.json.decode(path.read_bytes(), type=Plan))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{path} is damaged ({error}): restore it, or pass another --name") from error


class Training(Struct, frozen=True):
    name: str
    folder: Path
    plan: Plan
    version: Version

    @classmethod
    def open(cls, lake: Lake, name: str | None, out: str | None, flags: Mapping[str, Any]) -> Training:
        """One that has begun keeps its plan, and refuses flags that differ from it. Nothing is written."""
        version = open_version(flags["version"], lake.location)
        if not version.entry:
            raise UsageError(
                f"{flags['version']} was not exported from this lake, which has the figures to label"
            )
        # A version may be given as its folder, which can move.
        flags, name = {**flags, "version": version.manifest.name}, name or version.manifest.name
        if not re.fullmatch(NAME_PATTERN, name):
            raise UsageError(
                f"a training's name has up to 64 letters, digits, dots, dashes and _: not {name!r}"
            )
        if lake.location.remote and not out:
            raise UsageError("adapters need a local folder: with a lake in an object store, pass --out")
        folder = (Path(out).expanduser() if out else Path(lake.url, "training")).resolve() / name
        asked = _given({field: flags.get(field) for field in Plan.__struct_fields__})
        # Until a stage is done, as after a misspelt model, the plan may still change.
        fixed = (folder / _PLAN).exists() and bool(rounds_of(lake, name))
        begun = _kept_plan(folder / _PLAN) if fixed else {}
        try:
            plan = msgspec.convert(begun | asked, Plan)
        except msgspec.ValidationError as error:
            raise UsageError(f"bad option: {error}") from error
        for field in asked.keys() & begun.keys():
            if asked[field] != begun[field]:
                raise UsageError(
                    f"training {name} began with {field} = {begun[field]}: keep that, or pass another --name"
                )
        return cls(name, folder, plan, version)

    def check_folder(self, *, recorded: bool) -> None:
        """It must agree with the lake. Another lake's adapters may have learnt from this one's test papers."""
        if recorded and not (self.folder / _PLAN).exists():
            raise UsageError(
                f"the lake has a training {self.name} whose {_PLAN} is not in {self.folder}: pass the --out "
                "that it began with, or another --name"
            )
        if not recorded and any(map(Path.is_dir, self.folder.glob("annotator-*"))):
            raise UsageError(
                f"{self.folder} has adapters that this lake did not train: pass another --name or --out"
            )

    def begin(self) -> None:
        Location(str(self.folder)).write(_PLAN, msgspec.json.format(msgspec.json.encode(self.plan)))

    def adapter(self, role: Role, number: int = 0) -> Path:
        return self.folder / (role if role == "scorer" else f"{role}-{number}")

    def located(self, recorded: str) -> Path:
        """The adapter that a round names by the path that it had then. The folder may have moved since."""
        return self.folder / Path(recorded).name


def model_name(adapter: Path) -> str:
    return f"hf/{adapter}"
