"""What programs may rely on, one fact a line. After adding to it: python -m tests.releases.surface"""

import inspect
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import click

import chartmine
from chartmine.cli import main
from chartmine.scheduling.install import DAGS
from chartmine.settings import Settings
from storage.lake import Lake
from vision_models import Profile

PROMISED = Path(__file__).with_name("surface.txt")
_LIST_DAGS = """
import sys
from airflow.dag_processing.dagbag import DagBag
for dag in DagBag(sys.argv[1]).dags.values():
    for name in ("", *dag.params):
        print("dag", dag.dag_id, name)
"""


def _command(command, words):
    yield words
    arguments = [one for one in command.params if isinstance(one, click.Argument)]
    for one in command.params:
        if one in arguments:
            names, takes = [f"argument {arguments.index(one) + 1}"], "many" if one.nargs < 0 else "one"
        else:
            names, takes = one.opts + one.secondary_opts, "none" if one.is_flag else "one"
            takes = "many" if one.multiple else takes
        for name in names:
            yield f"{words} {name} takes {takes}{', required' * one.required}"
            yield from (f"{words} {name} = {choice}" for choice in getattr(one.type, "choices", ()))
    for name, below in getattr(command, "commands", {}).items():
        yield from _command(below, f"{words} {name}")


def _python():
    for name in chartmine.__all__:
        yield f"python {name}"
        if inspect.isfunction(public := getattr(chartmine, name)):
            for one in inspect.signature(public).parameters.values():
                yield f"python {name}({one.replace(annotation=one.empty)}) {one.kind.description}"


def _settings():
    yield from (f"setting {name}" for name in Settings.__struct_fields__)
    yield from (f"setting models.NAME.{name}" for name in Profile.__struct_fields__)


def table_names(snapshot):
    query = "SELECT view_name FROM duckdb_views() WHERE schema_name = 'main' AND NOT internal ORDER BY ALL"
    return [name for (name,) in snapshot.database.sql(query).fetchall() if name != "winners"]


def _columns(folder):
    with Lake(f"{folder}/lake", create=True).snapshot() as snapshot:
        for table in table_names(snapshot):
            rows = snapshot.database.table(table)
            for name, kind in zip(rows.columns, rows.types, strict=True):
                yield f"column {table}.{name} {kind}"


def _dags(folder):
    """In a process of its own, since importing Airflow sets up logging and writes to its home."""
    command = [sys.executable, "-c", _LIST_DAGS, DAGS]
    home = {"AIRFLOW_HOME": folder, "AIRFLOW__CORE__LOAD_EXAMPLES": "false"}
    printed = subprocess.check_output(command, env=os.environ | home, text=True)
    return [line.strip() for line in printed.splitlines() if line.startswith("dag ")]


def surface():
    with tempfile.TemporaryDirectory() as folder:
        return {*_command(main, "chartmine"), *_python(), *_settings(), *_columns(folder), *_dags(folder)}


def promised():
    return set(PROMISED.read_text().splitlines())


if __name__ == "__main__":
    # Nothing is taken out, so a broken promise goes on failing its test.
    lines = sorted(surface() | promised())
    PROMISED.write_text("".join(f"{line}\n" for line in lines))
