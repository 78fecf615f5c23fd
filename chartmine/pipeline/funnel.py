"""How far a lake's papers have got, and what was lost on the way."""

from pathlib import Path

import msgspec
from msgspec import Struct

from storage.lake import Lake


class Tally(Struct, frozen=True):
    stage: str
    cause: str
    count: int


class Funnel(Struct, frozen=True):
    papers: int
    papers_failed: int
    papers_waiting: int
    """Crawled, and not yet extracted in their newest version."""
    downloads: dict[str, int]
    """Crawled papers, by the state of their newest version."""
    figures: int
    figures_rendered: int
    graphics: int
    graphics_vector: int
    graphics_read: int
    """Read in whole or in part."""
    questions: int
    figures_by_kind: dict[str, int]
    questions_by_format: dict[str, int]
    questions_by_state: dict[str, int]
    twins: dict[str, int]
    """Altered figures, by edit."""
    twin_questions: int
    """Those of `questions` that are on them."""
    decisions: int
    """Reviewers' decisions that count."""
    batches_out: int
    failures: list[Tally]
    abstentions: list[Tally]
    rejections: list[Tally]
    """Model-written questions that failed a check."""
    spend: float
    """US dollars."""
    calls: int
    calls_unpriced: int
    """To models with no known price, so not in `spend`."""
    input_tokens: int
    output_tokens: int


def funnel(lake: Lake) -> Funnel:
    with lake.snapshot() as snapshot:
        ((row,),) = snapshot.database.execute(
            Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")
        ).fetchall()
    return msgspec.convert(row, Funnel)
