"""Draws with R. The scripts beside this file get the charts as a list named `charts`."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path

import msgspec

from benchmarks.known.chart import NOTE, Chart


def draw_base(charts: Sequence[Chart], folder: Path) -> None:
    _run("r.base.R", charts, folder)


def draw_ggplot(charts: Sequence[Chart], folder: Path) -> None:
    _run("r.ggplot.R", charts, folder)


def _run(script: str, charts: Sequence[Chart], folder: Path) -> None:
    parts = [f"charts <- {_literal(msgspec.to_builtins(charts))}", f"note <- {_literal(NOTE)}"]
    parts += [Path(__file__).with_name(name).read_text() for name in (script, "r.common.R")]
    (folder / "charts.R").write_text("\n".join(parts))
    subprocess.run(["Rscript", "charts.R"], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def _literal(value: object) -> str:
    match value:
        case dict():
            return "list(" + ",\n".join(f"{key} = {_literal(item)}" for key, item in value.items()) + ")"
        case list() | tuple():
            maker = "list" if value and isinstance(value[0], dict) else "c"
            return f"{maker}({', '.join(map(_literal, value))})"
        case None:
            return "NULL"
        case bool():
            return str(value).upper()
    return json.dumps(value)
