"""One round of a training, for a scheduler."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec import structs

from chartmine.errors import UsageError
from chartmine.review.store import deliver
from chartmine.settings import Settings
from chartmine.training import history, job
from chartmine.training.plan import Course, Plan, Training, course_of
from storage.lake import Lake
from storage.versions import VersionError
from vision_models import ModelStopped

# Two of these are parameters of their own, and a run is always one round.
_MORE = {*Plan.__struct_fields__, *Course.__struct_fields__} - {"version", "supervisor", "rounds"}


def next_round(
    params: Mapping[str, Any], settings: Settings, run_id: str, run_at: datetime, variables: Mapping[str, str]
) -> job.Outcome:
    """The round after those that had ended when the run began, so a try that is repeated adds none."""
    flags = dict(params["more"] or {})
    if unknown := sorted(flags.keys() - _MORE):
        raise UsageError(f"`more` has no setting {unknown[0]!r}")
    if not Path(params["out"] or "/").is_absolute():
        raise UsageError("`out` must be an absolute path")
    flags |= {"version": params["version"], "supervisor": params["supervisor"] or settings.checker}
    lake, course = Lake(settings.lake), course_of(flags)
    if not course.supervisor:
        raise UsageError("a round needs a `supervisor`, or the `checker` setting")
    try:
        training = Training.open(lake, params["name"], params["out"], flags)
        done = [one.number for one in history.rounds_of(lake, training.name) if one.logged_at < run_at]
        deliver(lake, settings)
        course = structs.replace(course, rounds=max(done, default=0) + 1)
        return job.train(lake, training, course, settings, variables=variables, run_id=run_id)
    except (VersionError, ModelStopped) as error:
        # Another try would meet the same missing version, refused key or spent budget.
        raise UsageError(str(error)) from error
