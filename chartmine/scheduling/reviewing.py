"""Pulling a review batch for a scheduler."""

from collections.abc import Mapping
from typing import Any

from chartmine.errors import UsageError
from chartmine.review.decisions import reviewer_name
from chartmine.review.files import Target, Written, pull, write_again
from chartmine.review.records import Refused
from chartmine.settings import Settings
from storage.lake import Lake
from storage.records.ids import content_id

_FOLDER = "review_batches"
_ID_DIGITS = 12


def pull_batch(reviewer: str, params: Mapping[str, Any], settings: Settings, run_id: str) -> Written | None:
    """The batch's id comes from the run, so a task that is cleared leases nothing more and overwrites nothing."""
    lake = Lake(settings.lake)
    out = (params["out"] or lake.location.join(_FOLDER)).rstrip("/")
    if "://" not in out and not out.startswith("/"):
        raise UsageError(f"`out` is an absolute path or a URL, and not {out!r}")
    target = Target.of(out, params["format"])
    if target.stem:
        raise UsageError(f"`out` is a folder, and not the file {out!r}")
    try:
        batch_id = content_id(run_id, reviewer_name(reviewer))[:_ID_DIGITS]
    except Refused as error:
        raise UsageError(str(error)) from error
    return write_again(lake, batch_id, target) or pull(
        lake,
        settings,
        reviewer,
        target,
        size=params["size"],
        days=params["days"],
        selection=params["selection"],
        batch_id=batch_id,
    )
