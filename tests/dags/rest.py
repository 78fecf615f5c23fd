"""Drives a running Airflow through its REST API."""

import json
import socket
import time

import httpx2

from chartmine.scheduling.local import HOST, USER, password_file


def free_port():
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


def wait_for(what, look, seconds=3600, pause=1):
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(pause)
    return seen


class Rest:
    def __init__(self, home, port):
        self._http = httpx2.Client(base_url=f"http://{HOST}:{port}", timeout=300, trust_env=False)
        password = json.loads(password_file(home).read_text())[USER]
        token = self._http.post("/auth/token", json={"username": USER, "password": password}).json()
        self._http.headers.update({"Authorization": f"Bearer {token['access_token']}", "Connection": "close"})

    def call(self, method, path, **body):
        reply = self._http.request(method, f"/api/v2/{path}", json=body or None)
        assert reply.is_success, reply.text
        return reply.json()

    def pause(self, dag, paused):
        self.call("PATCH", f"dags/{dag}", is_paused=paused)

    def runs(self, dag):
        return self.call("GET", f"dags/{dag}/dagRuns?order_by=id")["dag_runs"]

    def tasks(self, run):
        return self.call("GET", f"{self._path(run)}/taskInstances?limit=100")["task_instances"]

    def xcom(self, run, task, key="return_value"):
        return self.call("GET", f"{self._path(run)}/taskInstances/{task}/xcomEntries/{key}")["value"]

    def ended(self, run):
        wait_for(
            run["dag_id"],
            lambda: self.call("GET", self._path(run))["state"] in ("success", "failed"),
            pause=2,
        )
        return self.call("GET", self._path(run))

    def trigger(self, dag, **conf):
        """Returns the run when it has ended."""
        self.pause(dag, False)
        return self.ended(self.call("POST", f"dags/{dag}/dagRuns", logical_date=None, conf=conf))

    def clear(self, run, tasks):
        body = {"dag_run_id": run["dag_run_id"], "task_ids": tasks, "dry_run": False, "only_failed": False}
        self.call("POST", f"dags/{run['dag_id']}/clearTaskInstances", **body)
        return self.ended(run)

    def _path(self, run):
        return f"dags/{run['dag_id']}/dagRuns/{run['dag_run_id']}"
