"""Why rows are left out, in words."""

from collections.abc import Mapping

from msgspec import Struct


class _Reason(Struct, frozen=True):
    why: str
    remedy: str = ""
    flag: str | None = None
    """The one that lets such rows in."""

    @property
    def advice(self) -> str:
        return f"{self.why}; {self.remedy.format(flag=self.flag)}" if self.remedy else self.why


_REASONS = {
    "unreviewed": _Reason("not reviewed", "{flag} includes them", "--include-unreviewed"),
    "unlicensed": _Reason(
        "the paper's licence is unknown or forbids redistribution",
        "{flag} includes them, for your own use; `chartmine describe` gives a local paper its licence",
        "--include-unlicensed",
    ),
    "review_state": _Reason("in another review state than was asked for"),
    "disputed": _Reason("reviewers disagree", "an adjudication settles them"),
    "no_derivatives": _Reason("twins of a figure whose licence forbids changes"),
    "not_rebuildable": _Reason(
        "twins, or from no known version of an arXiv paper, so nobody could rebuild them"
    ),
    "before_cutoff": _Reason("the paper is from before the cut-off, or has no date"),
    "excluded_paper": _Reason("the paper is on a list of exclusions"),
    "excluded_image": _Reason("the figure matches an excluded image"),
    "joins_splits": _Reason("the figure has a near-duplicate in another split"),
    "balance": _Reason("too many of their format or kind"),
    "not_rebuilt": _Reason(
        "the figure could not be fetched or rendered again", "`chartmine status` says why"
    ),
}


def explained(left_out: Mapping[str, int], *, remedies: bool) -> list[tuple[int, str]]:
    return [
        (left_out[name], reason.advice if remedies else reason.why)
        for name, reason in _REASONS.items()
        if name in left_out
    ]


def left_out_lines(left_out: Mapping[str, int], content: str) -> list[str]:
    lines = [f"  {count:>9,}  {why}" for count, why in explained(left_out, remedies=True)]
    overlap = " (one can have several reasons)" if len(lines) > 1 else ""
    return [f"{content.capitalize()} left out{overlap}:", *lines] if lines else []


def flags_for_all(left_out: Mapping[str, int]) -> tuple[str, ...]:
    """Those that let every row in. Empty if none can."""
    flags = [reason.flag for name, reason in _REASONS.items() if name in left_out]
    return tuple(filter(None, flags)) if all(flags) else ()
