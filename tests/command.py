"""Runs the real command, as a user would."""

import os
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

import chartmine
from chartmine.cli import main

SAMPLES = Path(chartmine.__file__).parent / "samples"
COMMAND = [sys.executable, "-m", "chartmine"]


def run_command(*arguments, expect=0, cwd=None, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("CHARTMINE_")}
    result = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        text=True,
        check=False,
        cwd=cwd,
        env=environment | {name: str(value) for name, value in variables.items()},
    )
    assert result.returncode == expect, result.stdout + result.stderr
    assert "Traceback" not in result.stderr, result.stderr
    return result


def invoke(*arguments, expect=0, env=None):
    """In this process, which spares the imports. In `env`, None unsets a variable."""
    result = CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False, env=env)
    assert result.exit_code == expect, result.output
    return result


def tables(lake):
    """Everything that two runs over the same papers must agree on."""
    names = ("papers", "figures", "graphics", "questions", "failures", "abstentions")
    return {name: chartmine.query(f"FROM {name} ORDER BY ALL", lake=lake) for name in names}


def write_paper(folder, files, body=None):
    """A paper with one figure for each of `files`, a dict from name to bytes."""
    folder.mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    figures = (
        rf"\begin{{figure}}\includegraphics{{{name}}}\caption{{Of {name}.}}\end{{figure}}" for name in files
    )
    body = body or "\n".join(figures)
    (folder / "main.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    return folder


def sample_pdf():
    return sorted(SAMPLES.rglob("*.pdf"))[0].read_bytes()
