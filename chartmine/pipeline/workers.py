"""Worker processes that can crash or hang without taking the run, or each other, with them."""

from __future__ import annotations

import errno
import os
import queue
import resource
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any, TypeVar

import loky
from loky.process_executor import TerminatedWorkerError

from storage.files import LakeError
from storage.records.failures import Cause, Refusal

T = TypeVar("T")
R = TypeVar("R")

# Several times what a real graphic needs, and little enough that a runaway one cannot starve the machine.
_MEMORY_CAP_BYTES = 4 << 30
_PARENT_POLL_SECONDS = 0.5
# One process a core, so libraries must not start threads of their own. A crash is a row, not a stack dump.
_ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONFAULTHANDLER": ""}


def _start_worker(parent: int) -> None:
    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(_PARENT_POLL_SECONDS)
        os._exit(1)

    # Ctrl-C reaches the whole process group. A worker that died of it would be recorded as a crash.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if resource.getrlimit(resource.RLIMIT_DATA)[1] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_CAP_BYTES, resource.RLIM_INFINITY))
    threading.Thread(target=leave_with_parent, daemon=True).start()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process that is started meanwhile stays so. It would print a traceback until its initializer has run."""
    # Starting the tracker, as the first process would, lifts the block.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _guarded(function: Callable[..., R], *arguments: Any) -> R:
    """Whatever goes wrong is the input's failure, unless it is the disk's: that must stop the run."""
    try:
        return function(*arguments)
    except (Refusal, LakeError):
        raise
    except MemoryError:
        raise Refusal(
            Cause.OVER_LIMIT, f"it needs more than {_MEMORY_CAP_BYTES >> 30} GiB of memory"
        ) from None
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise Refusal(Cause.INTERNAL_ERROR, f"{type(error).__name__}: {error}") from error


def _import(module: str) -> None:
    import_module(module)


class _Worker:
    """One process, started when first needed and again after it is lost."""

    def __init__(self) -> None:
        self._executor: Any = None
        self._imports: dict[str, Future[None]] = {}
        self._lock = threading.Lock()
        self._closed = False

    def _submit(self, function: Callable[..., R], *arguments: Any) -> Future[R]:
        with self._lock:
            if self._closed:
                raise CancelledError
            if self._executor is None:
                self._executor = loky.ProcessPoolExecutor(
                    1, initializer=_start_worker, initargs=(os.getpid(),), env=_ENVIRONMENT
                )
            with _deaf_to_ctrl_c():
                future: Future[R] = self._executor.submit(function, *arguments)
            return future

    def load(self, module: str) -> Future[None]:
        if module not in self._imports:
            self._imports[module] = self._submit(_import, module)
        return self._imports[module]

    def start(self, function: Callable[..., R], *arguments: Any) -> Future[R]:
        # Importing must not count against the time limit.
        self.load(function.__module__).result()
        return self._submit(_guarded, function, *arguments)

    def kill(self, *, for_good: bool = False) -> None:
        with self._lock:
            self._closed |= for_good
            if self._executor is not None:
                self._executor.shutdown(kill_workers=True)
            self._executor = None
            self._imports = {}


def _last_beat(heartbeat: Path | None) -> float:
    return heartbeat.stat().st_mtime if heartbeat and heartbeat.exists() else 0.0


class Workers:
    """Threads hand calls to the processes, so that both papers and one paper's figures spread over the cores."""

    def __init__(self, count: int | None, timeout: float) -> None:
        self.count: int = count or loky.cpu_count()
        self._timeout = timeout
        self._all = [_Worker() for _ in range(self.count)]
        self._idle: queue.LifoQueue[_Worker] = queue.LifoQueue()
        for worker in self._all:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(self.count)
        # loky replaces a worker whose memory has grown, which is welcome and needs no comment.
        warnings.filterwarnings("ignore", "A worker (was restarted|stopped) while some jobs")

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._all:
            worker.kill(for_good=True)

    def preload(self, module: str, most: int) -> None:
        """Have up to `most` workers start and import a module, while the caller does other things."""
        for worker in self._all[-most:]:
            # A worker that died while idle is replaced at its next call.
            with suppress(TerminatedWorkerError):
                worker.load(module)

    def call(self, function: Callable[..., R], *arguments: Any, heartbeat: Path | None = None) -> R:
        """Run a function in a worker. Raises `Refusal` if it fails, crashes or hangs.

        The time limit starts again each time that the function writes to `heartbeat`.
        """
        worker = self._idle.get()
        try:
            # A crash that the input causes comes again. A kill from outside does not, and is not its fault.
            for _ in range(2):
                try:
                    return self._finish(worker, worker.start(function, *arguments), heartbeat)
                except TerminatedWorkerError:
                    worker.kill()
            raise Refusal(Cause.CRASH, "it crashed its worker process twice")
        finally:
            self._idle.put(worker)

    def _finish(self, worker: _Worker, future: Future[R], heartbeat: Path | None) -> R:
        left = self._timeout
        while not wait([future], left).done:
            left = min(self._timeout, _last_beat(heartbeat) + self._timeout - time.time())
            if left <= 0:
                worker.kill()
                raise Refusal(Cause.TIMEOUT, f"it was stopped after {self._timeout:g} s (see --timeout)")
        return future.result()

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """Apply a function that uses `call` to several items at once."""
        return list(self._threads.map(function, items))
