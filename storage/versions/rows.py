"""The rows of a version. Each record's fields are the columns of its shards."""

from __future__ import annotations

import json
from datetime import date
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import msgspec
from msgspec import Struct, field, structs

from storage.lake.schema import columns
from storage.records.questions import Category, Format, Question, Task
from storage.records.splits import Split

if TYPE_CHECKING:
    import pyarrow as pa

Content = Literal["questions", "triplets", "tables"]


class Picture(Struct, frozen=True):
    """An image as Hugging Face `datasets` stores it."""

    data: bytes | None = field(name="bytes")
    """None where it was not asked for."""
    path: str
    """The hash of the bytes, with `.png` or `.jpg`."""

    @property
    def in_lake(self) -> str:
        return f"images/{self.path[:2]}/{self.path}"


class Row(Struct, frozen=True, kw_only=True):
    """A picture, with its words and its credit."""

    ID: ClassVar[str] = "figure_id"
    """The column that tells rows apart."""
    PICTURED: ClassVar[str] = "figure_id"
    """The column that says what the image is of."""
    FIRST: ClassVar[tuple[str, ...]] = ()
    """The columns that follow the image, so that a viewer shows them without scrolling."""
    PRIVATE: ClassVar[tuple[str, ...]] = ()
    """The columns that only the lake's copy has."""

    image: Picture | None
    """None in a references-only folder, which has no caption or context either."""
    paper_id: str
    figure_id: str
    figure_number: str
    caption: str | None
    context: tuple[str, ...]
    kind: str | None
    chart_types: tuple[str, ...]
    altered: bool
    """The image is a twin, and no longer shows what the authors found."""
    split: Split
    paper_version: int | None
    title: str | None
    authors: tuple[str, ...]
    submitted: date | None
    venue: str | None
    year: int | None
    license: str | None
    image_sha256: str
    canary: str | None

    def without_keys(self) -> Self:
        return self

    def as_reference(self) -> Self:
        """Without the authors' picture and words."""
        return structs.replace(self, image=None, caption=None, context=())


class TripletRow(Row, frozen=True, kw_only=True):
    FIRST = ("caption", "context")


class TableRow(Row, frozen=True, kw_only=True):
    """One graphic, and what was read out of it. Boxes are in pixels of its own image."""

    ID = PICTURED = "graphic_id"
    FIRST = ("table", "boxes")

    graphic_id: str
    subcaption: str | None
    complete: bool
    """False if the picture may show more than the table lists."""
    table: str | None
    """CSV."""
    boxes: str | None
    """JSON: a box, or null, for each row of the table."""
    reading: str | None
    """JSON, as `chartmine read` prints it."""

    def without_keys(self) -> Self:
        return structs.replace(self, table=None, boxes=None, reading=None)

    def as_reference(self) -> Self:
        return structs.replace(super().as_reference(), subcaption=None)


class QuestionRow(Row, frozen=True, kw_only=True):
    ID = "question_id"
    FIRST = ("question", "options", "answer", "format")
    PRIVATE = ("public_id", "public_family_id")

    question_id: str
    question: str
    options: tuple[str, ...]
    answer: str | None
    """None where the key is hidden."""
    tolerance: float | None
    answerable: bool | None
    format: Format
    needs: Literal["image", "image_and_text"]
    skill: Literal["perception", "reasoning"]
    category: Category
    task: Task | None
    steps: int | None
    template: str | None
    origin: str
    review_state: Literal["reviewed", "spot_checked", "unreviewed"]
    evidence: str | None
    """JSON, as are the checks. `as_question` decodes both."""
    checks: str | None
    family_id: str
    variant_id: str | None
    edit: str | None
    """What was done to a twin's figure."""
    effect: str | None
    replaces: tuple[str, ...]
    """The questions that reviewers edited into this one."""
    public_id: str | None = None
    """The `question_id` that others see, where the key is hidden. The lake's own id hashes the key."""
    public_family_id: str | None = None

    def without_keys(self) -> Self:
        """Nothing is left that holds the key, follows from it, or lets a guess at it be tested."""
        assert self.public_id and self.public_family_id
        return structs.replace(
            self,
            question_id=self.public_id,
            family_id=self.public_family_id,
            answer=None,
            tolerance=None,
            answerable=None,
            steps=None,
            evidence=None,
            checks=None,
            variant_id=None,
            edit=None,
            effect=None,
            replaces=(),
        )

    def as_question(self) -> Question:
        """The record that prompts and scoring take. Raises `ValueError` if the key is hidden."""
        if self.answer is None:
            raise ValueError(f"the key of {self.question_id} is hidden: open the version in its lake")
        fields = structs.asdict(self) | {
            "image_path": self.image.in_lake if self.image else "",
            "answerable": self.answerable is not False,
            "evidence": json.loads(self.evidence or "null"),
            "checks": json.loads(self.checks or "[]"),
        }
        return msgspec.convert(fields, Question)


ROWS: dict[Content, type[Row]] = {"questions": QuestionRow, "triplets": TripletRow, "tables": TableRow}


def column_names(record: type[Row], *, private: bool = False) -> list[str]:
    names = dict.fromkeys(("image", *record.FIRST, record.ID, *record.__struct_fields__))
    return [name for name in names if private or name not in record.PRIVATE]


def arrow_schema(record: type[Row], *, private: bool = False) -> pa.Schema:
    import pyarrow as pa

    arrow: dict[str, Any] = {
        "VARCHAR": pa.string(),
        "VARCHAR[]": pa.list_(pa.string()),
        "BOOLEAN": pa.bool_(),
        "BIGINT": pa.int64(),
        "DOUBLE": pa.float64(),
        "DATE": pa.date32(),
    }
    types = {name: arrow[kind] for name, kind in columns(record).items() if name != "image"}
    types["image"] = pa.struct([("bytes", pa.binary()), ("path", pa.string())])
    # `datasets` infers the features that this leaves out.
    features = json.dumps({"info": {"features": {"image": {"_type": "Image"}}}})
    fields = [(name, types[name]) for name in column_names(record, private=private)]
    return pa.schema(fields, metadata={"huggingface": features})
