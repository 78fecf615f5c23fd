"""What DAG files look up as they are parsed: schedules and choices."""

import tomllib
from pathlib import Path

from airflow.sdk import CronTriggerTimetable

from chartmine.settings import load_settings


def nightly() -> CronTriggerTimetable | None:
    """Without a category there is nothing to crawl. With one, the first crawl does not wait for the night."""
    settings = load_settings()
    if not settings.nightly_categories:
        return None
    return CronTriggerTimetable(settings.nightly_cron, timezone="UTC", run_immediately=True)


def watch() -> str | None:
    return "0 */6 * * *" if load_settings().nightly_categories else None


def venue_names() -> list[str]:
    """Read from the file, since importing the crawl would load the lake's libraries into every parse."""
    listed = Path(__file__).parents[1].joinpath("crawl", "venues.toml").read_text(encoding="utf-8")
    return [venue["name"] for venue in tomllib.loads(listed)["venue"]]
