"""Named selections of questions, and what has been drawn for them. Both tables are logs."""

from datetime import date, datetime

from msgspec import Struct

from storage.records.ids import content_id


class Filters(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A question must pass every field that is set. Within a field, any one value is enough."""

    licenses: tuple[str, ...] = ()
    """Short names such as `cc-by`, or `open`."""
    categories: tuple[str, ...] = ()
    """arXiv's: `cs.LG`, or `cs` for all of an archive."""
    venues: tuple[str, ...] = ()
    years: tuple[int, ...] = ()
    """The venue's year, or for a paper without one the year of its first version."""
    since: date | None = None
    until: date | None = None
    """Both bound the day of the first version, and include it."""
    papers: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    chart_types: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()
    """`computed`, `reviewer`, a model's name, or `model` for any of them."""
    formats: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    templates: tuple[str, ...] = ()
    min_difficulty: float | None = None
    max_difficulty: float | None = None
    """Both are from 0 to 1, and include their end. A question that no report has measured passes neither."""
    where: str | None = None
    """An SQL condition on the columns of `questions`, `figures` and `papers`."""


class Selection(Struct, frozen=True, kw_only=True):
    """The newest row of a name holds. The size, caps and mix count a question and its twins as one."""

    name: str
    filters: Filters = Filters()
    size: int | None = None
    per_paper: int | None = None
    per_figure: int | None = None
    mix: tuple[float, float, float] | None = None
    """The proportions of multiple-choice, true/false and open questions."""
    seed: int = 0
    deleted: bool = False
    made_at: datetime

    @property
    def sample_id(self) -> str:
        """A new size, cap or mix keeps what was drawn. New filters or a new seed make another sample."""
        return content_id(self.name, self.filters, self.seed)


class Draw(Struct, frozen=True):
    sample_id: str
    family_ids: tuple[str, ...]
    drawn_at: datetime
