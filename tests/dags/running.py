"""`chartmine airflow`, started and stopped as a user would."""

import subprocess
from contextlib import suppress

import psutil

from chartmine.scheduling.install import DAGS
from chartmine.scheduling.local import HOST, family
from tests.command import COMMAND
from tests.dags.rest import Rest, free_port, wait_for


def _sockets(process):
    with suppress(psutil.NoSuchProcess):
        return process.net_connections()
    return []


class RunningAirflow:
    def __init__(self, folder, environment):
        self.home, self.port, self.temporary = folder / "home", free_port(), folder / "local"
        self._folder, self._environment = folder, environment | {"TMPDIR": str(self.temporary)}
        self._process = None
        self.temporary.mkdir()

    def start(self):
        """Returns a client, once every DAG is known."""
        command = [*COMMAND, "airflow", "--category", "cs.CV", "--home", self.home, "--port", str(self.port)]
        self._process = psutil.Popen(
            command, env=self._environment, cwd=self._folder, stdout=subprocess.PIPE, text=True
        )
        assert self._process.stdout.readline() == f"Airflow is at http://{HOST}:{self.port}\n"
        rest, wanted = Rest(self.home, self.port), len(list(DAGS.glob("chartmine_*.py")))
        wait_for("the DAGs", lambda: rest.call("GET", "dags")["total_entries"] == wanted)
        sockets = [found for member in family(self._process) for found in _sockets(member)]
        assert {found.laddr.ip for found in sockets if found.status == psutil.CONN_LISTEN} == {HOST}
        return rest

    def stop(self):
        """SIGTERM must take all its processes with it."""
        if process := self._process:
            self._process, members = None, family(process)
            process.terminate()
            process.communicate(timeout=120)
            assert process.returncode == 0
            assert not psutil.wait_procs(members, 60)[1]
