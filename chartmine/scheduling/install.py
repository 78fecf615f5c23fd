"""Adds the DAGs and their pools to an Airflow, through its own command line."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from chartmine.errors import UsageError
from chartmine.scheduling.pools import DESCRIPTIONS

AIRFLOW = (sys.executable, "-m", "airflow")
DAGS = Path(__file__).parents[2] / "dags"
_RAISED = re.compile(r"^[\w.]+(?:Error|Exception): .*", re.MULTILINE)
# As SQLite and PostgreSQL say it.
_UNMIGRATED = re.compile(r"no such table|relation .* does not exist")


def check_installed() -> None:
    if not find_spec("airflow"):
        raise UsageError("Airflow is not installed: install chartmine with its `airflow` extra")


def airflow(environment: Mapping[str, str], *arguments: str) -> str:
    """Returns the last line of the output, which follows any log lines."""
    result = subprocess.run(
        [*AIRFLOW, *arguments], env=environment, capture_output=True, text=True, check=False
    )
    if result.returncode:
        said = result.stderr.strip() or result.stdout.strip()
        # SQLAlchemy follows its error with the statement and a link.
        reason = (_RAISED.findall(said) or [said.rpartition("\n")[2]])[-1]
        advice = ". Run `airflow db migrate` first" if _UNMIGRATED.search(reason) else ""
        raise ChildProcessError(f"`airflow {' '.join(arguments[:2])}` failed: {reason}{advice}")
    return result.stdout.strip().rpartition("\n")[2]


def add_pools(environment: Mapping[str, str]) -> None:
    """A pool that is there keeps its slots."""
    known = {pool["pool"] for pool in json.loads(airflow(environment, "pools", "list", "--output", "json"))}
    missing = {
        name: {"slots": 1, "description": text} for name, text in DESCRIPTIONS.items() if name not in known
    }
    if missing:
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            json.dump(missing, file)
            file.flush()
            airflow(environment, "pools", "import", file.name)


def add_dags(environment: Mapping[str, str]) -> Path:
    """Returns the folder of the copies."""
    folder = Path(airflow(environment, "config", "get-value", "core", "dags_folder"), "chartmine_dags")
    folder.mkdir(parents=True, exist_ok=True)
    for file in DAGS.glob("chartmine_*.py"):
        shutil.copy(file, folder)
    return folder
