import subprocess
import sys
import time
from pathlib import Path

import pytest

from extractors import programs
from extractors.programs import Program, run
from storage.records.failures import Cause, Refusal

SHELL = Program("sh", "these tests", "")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has this limit")


def has_landlock():
    landlock = pytest.importorskip("landlock")
    try:
        return landlock.landlock_abi_version() > 0
    except landlock.LandlockError:
        return False


def test_program_sees_none_of_our_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("PRIVATE", "value")
    assert run(SHELL, ["-c", "echo [$PRIVATE]"], work=tmp_path).output == "[]\n"


def test_program_that_runs_too_long_is_ended(tmp_path, monkeypatch):
    monkeypatch.setattr(programs, "TIME_LIMIT", 1)
    with pytest.raises(Refusal) as refusal:
        run(SHELL, ["-c", "exec sleep 30"], work=tmp_path)
    assert refusal.value.problem.cause == Cause.TIMEOUT


@on_linux
def test_memory_is_capped(tmp_path):
    assert int(run(SHELL, ["-c", "ulimit -v"], work=tmp_path).output) * 1024 == programs.MEMORY_LIMIT


@on_linux
def test_program_reads_only_the_paper_and_writes_only_its_work(tmp_path):
    if not has_landlock():
        pytest.skip("this kernel has no Landlock")
    work, paper = tmp_path / "work", tmp_path / "paper"
    work.mkdir()
    paper.mkdir()
    (paper / "text").write_text("public")
    (tmp_path / "text").write_text("private")
    run(SHELL, ["-c", "cat text ../text > ../work/copy; echo changed > text"], work=work, source=paper)
    assert (work / "copy").read_text() == (paper / "text").read_text() == "public"


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


@on_linux
def test_program_dies_with_its_parent(tmp_path):
    code = (
        "import sys, pathlib; from extractors.programs import Program, run;"
        "run(Program('sh', '', ''), ['-c', 'echo $$ > pid; exec sleep 50'], work=pathlib.Path(sys.argv[1]))"
    )
    pid = tmp_path / "pid"
    with subprocess.Popen([sys.executable, "-c", code, tmp_path]) as parent:
        wait_until(lambda: pid.exists() and pid.read_text())
        assert is_running(int(pid.read_text()))
        parent.kill()
    wait_until(lambda: not is_running(int(pid.read_text())))
