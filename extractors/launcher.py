"""A script that takes on limits and then becomes another program.

It keeps Python code from running between fork and exec in a process that has threads. It starts once for
every EPS file and drawing, so it imports little.
"""

import json
import os
import resource
import signal
import sys
from typing import TypedDict

_PR_SET_PDEATHSIG = 1


class Confinement(TypedDict):
    executable: str
    folder: str
    writable: str
    readable: tuple[str, ...]
    environment: dict[str, str]
    seconds: int
    memory_bytes: int
    file_bytes: int
    parent: int


def _restrict_files(confinement: Confinement) -> None:
    from landlock import FSAccess, LandlockError, Ruleset  # type: ignore[import-untyped, unused-ignore]

    try:
        rules = Ruleset()
    except LandlockError:
        return  # A kernel without Landlock leaves each program's own file restrictions.
    read = FSAccess.READ_FILE | FSAccess.EXECUTE
    for path in confinement["readable"]:
        rules.allow(path, rules=read | FSAccess.READ_DIR if os.path.isdir(path) else read)  # noqa: PTH112
    rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    rules.allow(confinement["writable"])
    rules.apply()


def _launch(confinement: Confinement, arguments: list[str]) -> None:
    limits = {resource.RLIMIT_FSIZE: confinement["file_bytes"], resource.RLIMIT_CORE: 0}
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        _restrict_files(confinement)
        limits[resource.RLIMIT_AS] = confinement["memory_bytes"]
    if os.getppid() != confinement["parent"]:
        sys.exit("the process that asked for this program has gone")
    for kind, limit in limits.items():
        _, inherited = resource.getrlimit(kind)
        cap = limit if inherited == resource.RLIM_INFINITY else min(limit, inherited)
        resource.setrlimit(kind, (cap, cap))
    # An ignored signal stays ignored across exec, and Python ignores SIGXFSZ. A pending alarm also survives.
    for number in (signal.SIGXFSZ, signal.SIGALRM):
        signal.signal(number, signal.SIG_DFL)
    signal.alarm(confinement["seconds"])
    os.chdir(confinement["folder"])
    os.execve(confinement["executable"], [confinement["executable"], *arguments], confinement["environment"])


if __name__ == "__main__":
    _launch(json.loads(sys.argv[1]), sys.argv[2:])
