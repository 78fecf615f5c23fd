"""The stored tables. Each one's columns are the fields of its record, so a column is declared once."""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, inspect

from storage.records.crawl import Description, Download, Watermark
from storage.records.difficulty import Credit
from storage.records.evaluations import Answer, Evaluation
from storage.records.failures import Abstention, Failure
from storage.records.figures import Classification, Figure, Graphic, GraphicReading, Opinion, Paper
from storage.records.judgements import Judgement
from storage.records.questions import Question, RejectedQuestion
from storage.records.reviews import Lease, Review, Ruling, SpotCheck
from storage.records.selections import Draw, Selection
from storage.records.splits import Placement
from storage.records.training import PseudoLabel, Round
from storage.records.variants import Variant
from storage.records.work import Call, Run, Unit

R = TypeVar("R", bound=Struct)

# Units come first: their rows are committed last, so whatever is opened after them holds every row they name.
TABLES: dict[type[Struct], str] = {
    Unit: "units",
    Paper: "papers",
    Figure: "figures",
    Graphic: "graphics",
    Classification: "classifications",
    GraphicReading: "readings",
    Opinion: "opinions",
    Question: "questions",
    RejectedQuestion: "rejected_questions",
    Variant: "variants",
    Failure: "failures",
    Abstention: "abstentions",
}
LOGS: dict[type[Struct], str] = {
    Run: "runs",
    Call: "calls",
    Download: "downloads",
    Watermark: "watermarks",
    Description: "descriptions",
    # Before the reviews, so that a batch is never seen given back without its decisions.
    Lease: "leases",
    SpotCheck: "spot_checks",
    Review: "reviews",
    Ruling: "rulings",
    Judgement: "judgements",
    Selection: "selections",
    Draw: "draws",
    Credit: "credits",
    Placement: "splits",
    Evaluation: "evaluations",
    Answer: "answers",
    Round: "rounds",
    PseudoLabel: "pseudo_labels",
}
"""The tables whose rows belong to no unit of work."""
TABLES |= LOGS

ATTEMPT = "attempt_id"
"""Every table has it beside its record's fields."""
CHECKSUM = "row_checksum"
"""Of the row's other columns. Only a repair reads it."""
ROW_COUNT = "row_count"
"""Of a unit: how many rows it made in the other tables. A repair finds by it the units that have lost some."""

_JSON = "JSON"
_SCALARS = {
    inspect.StrType: "VARCHAR",
    inspect.LiteralType: "VARCHAR",
    inspect.EnumType: "VARCHAR",
    inspect.BoolType: "BOOLEAN",
    inspect.IntType: "BIGINT",
    inspect.FloatType: "DOUBLE",
    inspect.DateType: "DATE",
    inspect.DateTimeType: "TIMESTAMPTZ",
}


def _sql_type(field: inspect.Type) -> str:
    if isinstance(field, inspect.UnionType):
        (field,) = (member for member in field.types if not isinstance(member, inspect.NoneType))
    if isinstance(field, inspect.VarTupleType | inspect.TupleType):
        item = _sql_type(field.item_type if isinstance(field, inspect.VarTupleType) else field.item_types[0])
        return _JSON if item == _JSON else f"{item}[]"
    return _SCALARS.get(type(field), _JSON)


@cache
def columns(record: type[Struct]) -> dict[str, str]:
    """The DuckDB type of each field. Nested records are JSON, so they can grow without a migration."""
    described = inspect.type_info(record)
    assert isinstance(described, inspect.StructType)
    return {field.name: _sql_type(field.type) for field in described.fields}


def empty_query(record: type[Struct]) -> str:
    """A query with the table's columns, as Parquet holds them, and no rows."""
    stored = {name: "VARCHAR" if kind == _JSON else kind for name, kind in columns(record).items()}
    stored |= {ATTEMPT: "VARCHAR", CHECKSUM: "BIGINT"}
    if record is Unit:
        stored[ROW_COUNT] = "BIGINT"
    nulls = ", ".join(f'NULL::{kind} AS "{name}"' for name, kind in stored.items())
    return f"SELECT {nulls} WHERE false"


def to_row(record: Struct, attempt_id: str) -> dict[str, Any]:
    row = msgspec.structs.asdict(record)
    for name, kind in columns(type(record)).items():
        if kind == _JSON and row[name] is not None:
            row[name] = msgspec.json.encode(row[name]).decode()
    return {**row, ATTEMPT: attempt_id}


def from_row(record: type[R], values: Sequence[Any]) -> R:
    """`values` are in the order of `columns`. A null, as in a column added since, takes the field's default."""
    optional = _optional_fields(record)
    row = {
        name: msgspec.json.decode(value) if kind == _JSON and value is not None else value
        for (name, kind), value in zip(columns(record).items(), values, strict=True)
        if value is not None or name not in optional
    }
    return msgspec.convert(row, record)


@cache
def _optional_fields(record: type[Struct]) -> frozenset[str]:
    return frozenset(field.name for field in msgspec.structs.fields(record) if not field.required)
