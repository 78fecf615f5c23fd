"""What an export is asked for. It names neither the version nor its folder, so no shard can depend on those."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date
from typing import Any, Literal, get_args

import msgspec
from msgspec import Struct

from chartmine.errors import UsageError
from storage.records.figures import ASKED_KINDS
from storage.records.ids import content_id
from storage.records.selections import Filters
from storage.versions.manifest import NAME_PATTERN
from storage.versions.rows import Content

FileFormat = Literal["datasets", "jsonl", "lmms-eval", "vlmevalkit", "llava"]
ShippedState = Literal["reviewed", "spot_checked", "unreviewed"]

CANARY = (
    "Benchmark data: keep it out of training corpora. chartmine canary 5b0c1e6e-8f43-4a57-9d21-c7a3e94f60b8"
)
_SHARE = re.compile(r" *\d{1,9}(\.\d{1,9})? *")


def shares(text: str, flag: str, parts: tuple[str, ...]) -> dict[str, float]:
    """`text` is such as `5:4:1`. The shares add up to one."""
    written = text.split(":")
    if len(written) != len(parts) or not all(map(_SHARE.fullmatch, written)) or not any(map(float, written)):
        raise UsageError(f"{flag} takes proportions as {':'.join(parts)}, and not {text!r}")
    total = sum(map(float, written))
    return {part: float(share) / total for part, share in zip(parts, written, strict=True)}


def check_name(name: str) -> None:
    if not re.fullmatch(NAME_PATTERN, name):
        raise UsageError(
            f"a version's name has up to 64 letters, digits, dots, dashes and underscores: not {name!r}"
        )


def beside_shards(formats: Iterable[FileFormat]) -> list[FileFormat]:
    return sorted(set(formats).intersection(get_args(FileFormat)) - {"datasets"})


def check_formats(formats: tuple[FileFormat, ...], content: Content, *, references_only: bool) -> None:
    for form in formats:
        if form in ("lmms-eval", "vlmevalkit") and content != "questions":
            raise UsageError(f"--format {form} is for questions, and not for {content}")
        if references_only and form not in ("datasets", "jsonl"):
            raise UsageError(f"--format {form} needs images: pass it to `chartmine versions rebuild`")


class Plan(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    content: Content = "questions"
    selection: str | None = None
    filters: Filters = Filters()
    review_states: tuple[ShippedState, ...] = ()
    """Empty: reviewed and spot-checked."""
    include_unreviewed: bool = False
    include_unlicensed: bool = False
    references_only: bool = False
    splits: str = "80:10:10"
    """For papers that have no split yet."""
    split_set: str = "default"
    hide_test_keys: bool = False
    balance_formats: str | None = None
    balance_kinds: str | None = None
    cutoff: date | None = None
    """Only papers first submitted after this day."""
    exclude_papers: tuple[str, ...] = ()
    """Ids, or files that list them."""
    exclude_images: tuple[str, ...] = ()
    """Images, Parquet shards with images, or folders of either."""
    canary: str = CANARY
    formats: tuple[FileFormat, ...] = ()
    """Beside the shards, which every version has."""

    def check(self) -> None:
        _ = self.split_shares, self.format_shares, self.kind_shares
        check_formats(self.formats, self.content, references_only=self.references_only)
        if self.content != "questions" and (self.balance_formats or self.balance_kinds or self.review_states):
            raise UsageError(f"only questions are balanced or have a review state, and not {self.content}")
        if self.content == "triplets" and self.hide_test_keys:
            raise UsageError("triplets have no keys to hide")

    @property
    def states(self) -> frozenset[str]:
        usual = self.review_states or ("reviewed", "spot_checked")
        return frozenset((*usual, "unreviewed") if self.include_unreviewed else usual)

    @property
    def split_shares(self) -> dict[str, float]:
        return shares(self.splits, "--splits", ("train", "validation", "test"))

    @property
    def format_shares(self) -> dict[str, float] | None:
        text = self.balance_formats
        return shares(text, "--balance-formats", ("choice", "true_false", "open")) if text else None

    @property
    def kind_shares(self) -> dict[str, float] | None:
        text = self.balance_kinds
        return shares(text, "--balance-kinds", ASKED_KINDS) if text else None

    def recorded(self, excluded: Exclusions) -> dict[str, Any]:
        """For the manifest. Exclusions are given by what they held, since their paths are nobody else's business."""
        settings: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return settings | {
            "formats": beside_shards(self.formats),
            "exclude_papers": _summary(excluded.papers),
            "exclude_images": _summary(excluded.images),
        }


class Exclusions(Struct, frozen=True):
    papers: frozenset[str] = frozenset()
    images: frozenset[str] = frozenset()
    """Perceptual hashes."""


def _summary(members: frozenset[str]) -> dict[str, object] | None:
    return {"count": len(members), "hash": content_id(sorted(members))} if members else None
