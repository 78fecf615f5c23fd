"""An Airflow on this machine's loopback interface.

`airflow standalone` would serve logs on every interface, and leave its children running after SIGTERM.
"""

import json
import secrets
import socket
import subprocess
import time
from collections.abc import Container, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from chartmine.errors import UsageError
from chartmine.scheduling.install import AIRFLOW, DAGS, add_pools, airflow

HOST = "127.0.0.1"
USER = "admin"
_SERVICES = (("api-server",), ("dag-processor",), ("scheduler", "--skip-serve-logs"))
# For a service to end by itself, which on an idle machine takes a second or two.
_GRACE_SECONDS = 20
_POLL_SECONDS = 0.5


def environment_for(home: Path, port: int, variables: Mapping[str, str]) -> dict[str, str]:
    """`variables` may change the defaults, but not where this Airflow lives and listens."""
    defaults = {
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        # A crawl has no schedule until it has a category, so nothing is fetched unasked.
        "AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION": "false",
        # A slot for each pool, and one for the small tasks.
        "AIRFLOW__CORE__PARALLELISM": "4",
        # The files seldom change, but a DAG whose run ended by hand or while it was paused starts no other
        # until its next parse.
        "AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": "60",
        "AIRFLOW__DAG_PROCESSOR__PARSING_PROCESSES": "1",
        # A stage takes every core, and Airflow ends a task after three heartbeats that took five seconds.
        "AIRFLOW__WORKERS__EXECUTION_API_TIMEOUT": "60",
    }
    fixed = {
        "AIRFLOW_HOME": str(home),
        "AIRFLOW__CORE__DAGS_FOLDER": str(DAGS),
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS": f"{USER}:admin",
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE": str(password_file(home)),
        "AIRFLOW__API__HOST": HOST,
        "AIRFLOW__API__PORT": str(port),
        "AIRFLOW__API__BASE_URL": f"http://{HOST}:{port}",
    }
    return {**defaults, **variables, **fixed}


def password_file(home: Path) -> Path:
    return home / "passwords.json"


def _prepare(home: Path, environment: Mapping[str, str]) -> None:
    if not (file := password_file(home)).exists():
        file.touch(mode=0o600)
        file.write_text(json.dumps({USER: secrets.token_urlsafe(12)}))
    airflow(environment, "db", "migrate")
    add_pools(environment)


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def family(process: psutil.Process) -> list[psutil.Process]:
    """Parents come first. A program that died before its caller would be recorded as a bad figure."""
    try:
        return [process, *process.children(recursive=True)]
    except psutil.NoSuchProcess:
        return []


class Services:
    """Airflow's long-running commands, each with a log file."""

    def __init__(self, home: Path, environment: Mapping[str, str]) -> None:
        self._logs = home / "logs"
        self._environment = environment
        self._running: dict[Path, psutil.Popen] = {}
        self._seen: dict[psutil.Process, None] = {}
        """Remembered, since the children of a service that died can no longer be found."""

    def start(self, *arguments: str) -> None:
        log = self._logs / f"{arguments[0]}.log"
        self._logs.mkdir(exist_ok=True)
        with log.open("a") as file:
            # In a session of its own, so that Ctrl-C reaches only this process, which stops them in order.
            self._running[log] = psutil.Popen(
                [*AIRFLOW, *arguments],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )

    def _look(self) -> None:
        found = [member for process in self._running.values() for member in family(process)]
        self._seen = dict.fromkeys(process for process in (*self._seen, *found) if process.is_running())

    def watch(self) -> None:
        """Wait a moment. Raises if a service has ended."""
        time.sleep(_POLL_SECONDS)
        self._look()
        for log, process in self._running.items():
            if process.poll() is not None:
                raise ChildProcessError(f"Airflow's {log.stem} has stopped: see {log}")

    def stop(self) -> None:
        """The scheduler would wait for its tasks, which can take hours and lose nothing committed when killed.

        It must itself end in good order, or the next one would leave those tasks to it for five minutes.
        """
        services = list(self._running.values())
        try:
            self._look()
            for process in services:
                with suppress(psutil.NoSuchProcess):
                    process.terminate()
            self._kill(spare=services)
            psutil.wait_procs(services, _GRACE_SECONDS)
        finally:
            self._kill()
            psutil.wait_procs(services, _GRACE_SECONDS)

    def _kill(self, spare: Container[psutil.Process] = ()) -> None:
        self._look()
        for member in self._seen:
            if member not in spare:
                with suppress(psutil.NoSuchProcess):
                    member.kill()


@contextmanager
def local_airflow(home: Path, port: int, variables: Mapping[str, str]) -> Iterator[Services]:
    """Enters once the UI answers."""
    if listening(port):
        raise UsageError(f"port {port} is in use: choose another with --port")
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    environment = environment_for(home, port, variables)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(home / "chartmine.lock", timeout=0))
        except Timeout:
            raise UsageError(f"an Airflow is already running in {home}") from None
        _prepare(home, environment)
        services = Services(home, environment)
        stack.callback(services.stop)
        for arguments in _SERVICES:
            services.start(*arguments)
            # A task that started before the API server would use up a try.
            while arguments[0] == "dag-processor" and not listening(port):
                services.watch()
        yield services
