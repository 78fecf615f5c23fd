"""Runs a check under limits on CPU time, memory and the files that it may touch."""

import os
import resource
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.fuzz import REPOSITORY

_HANG_SECONDS = 5
_MEMORY_BYTES = 3 << 30
_FILE_EVENTS = {"open", "os.mkdir", "os.scandir", "os.listdir", "os.remove", "os.symlink", "os.link"}
# Modules are imported late, and the scanner reads its prelude.
_READABLE = tuple(f"{Path(path).resolve()}/" for path in (sys.prefix, sys.base_prefix, REPOSITORY))


class Hang(BaseException):
    """Not an `Exception`, so that no parser can catch it."""


class Escape(BaseException):
    """Raised before a file outside the scratch folder is touched."""


def _hang(*_: object) -> None:
    raise Hang


class Watch:
    def __init__(self, check: Callable[[bytes, Path], None], folder: Path) -> None:
        self._check, self._folder = check, folder
        self._scratch: str | None = None
        self._shown: set[str] = set()
        sys.dont_write_bytecode = True
        sys.addaudithook(self._audit)
        signal.signal(signal.SIGPROF, _hang)
        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._scratch and event in _FILE_EVENTS and not isinstance(arguments[0], int):
            path = os.path.normpath(os.fsdecode(arguments[0])) + "/"
            reads = not arguments[2] & (os.O_WRONLY | os.O_RDWR) if event == "open" else event.endswith("dir")
            readable = reads and event != "os.mkdir" and path.startswith(_READABLE)
            if not readable and not path.startswith((f"{self._scratch}/paper/", f"{self._scratch}/source/")):
                raise Escape(event, path)

    def fault(self, data: bytes) -> str | None:
        """A name for what went wrong and where, if anything did. Each is printed once."""
        with tempfile.TemporaryDirectory(dir=self._folder) as self._scratch:
            try:
                signal.setitimer(signal.ITIMER_PROF, _HANG_SECONDS)
                self._check(data, Path(self._scratch))
            except (Exception, Hang, Escape) as error:
                signal.setitimer(signal.ITIMER_PROF, 0)
                self._scratch = None
                return self._named(error)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
                self._scratch = None
        return None

    def _named(self, error: BaseException) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [f for f in frames[1:] if f.filename.startswith(str(REPOSITORY)) and f.filename != __file__]
        last = [frame for frame in ours if "site-packages" not in frame.filename][-1]
        name = f"{type(error).__name__}-{Path(last.filename).stem}-{last.lineno}-{frames[-1].name}"
        if name not in self._shown:
            self._shown.add(name)
            print(f"FINDING {name}", *traceback.format_exception(error, limit=-4), sep="\n", flush=True)
        return name
