"""Twenty reviewers at once on the real server, which is then killed: python -m benchmarks.review DIR

DIR gets a lake of a million questions unless it holds one. The decisions stay in it.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import psutil
from msgspec import Struct

import chartmine
from benchmarks.big_lake import build
from storage.files import is_lake

_REJECTED = 0.1


class _Shift(Struct):
    waits: list[float]
    """Seconds from sending a decision to holding the next question."""
    decided: list[str]


def _shift(address: str, reviewer: str, seconds: float, think: float) -> _Shift:
    connection, lots, shift = HTTPConnection(address), random.Random(reviewer), _Shift([], [])
    headers = {"Authorization": f"Bearer {reviewer}", "Content-Type": "application/json"}

    def send(method: str, path: str, body: object = None) -> bytes:
        connection.request(method, path, None if body is None else json.dumps(body), headers)
        response = connection.getresponse()
        data = response.read()
        if response.status != 200:
            raise RuntimeError(f"{path} gave {response.status}: {data!r}")
        return data

    def turn(path: str, body: object) -> Any:
        started = time.perf_counter()
        item = json.loads(send("POST", path, body))["item"]
        shift.waits.append(time.perf_counter() - started)
        return item

    end, item = time.monotonic() + seconds, turn("/api/next", {})
    while item and time.monotonic() < end:
        if item["place"] == 1:
            send("GET", f"/{item['figure']['image_path']}")
        time.sleep(think * lots.uniform(0.5, 1.5))
        rejects = item["question"] and lots.random() < _REJECTED
        decision = {"verdict": "reject", "reason": "wrong_key"} if rejects else {"verdict": "accept"}
        subject = item["question"]["question_id"] if item["question"] else item["figure"]["figure_id"]
        item = turn("/api/decide", {"item_id": item["item_id"], "decision": decision})
        shift.decided.append(subject)
    return shift


def _cpu_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def main(lake: Path, figures: int, reviewers: int, seconds: float, think: float) -> None:
    if not is_lake(lake):
        build(lake, figures)
    run = f"run{time.time():.0f}"
    command = [sys.executable, "-m", "chartmine", "review", "serve", "--port", "0", "--lake", str(lake)]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address, process = urlsplit(server.stdout.readline().strip()).netloc, psutil.Process(server.pid)
            at_start = _cpu_seconds(process)
            print(f"start-up: {time.perf_counter() - started:.1f} s, {at_start:.1f} s of CPU", flush=True)
            with ThreadPoolExecutor(reviewers) as pool:
                shifts = list(
                    pool.map(lambda n: _shift(address, f"{run}-{n}", seconds, think), range(reviewers))
                )
            used, memory, load = (
                _cpu_seconds(process) - at_start,
                process.memory_info().rss,
                os.getloadavg()[0],
            )
        finally:
            server.kill()
    waits = 1000 * np.concatenate([shift.waits for shift in shifts])
    decided = [subject for shift in shifts for subject in shift.decided]
    print(f"{len(decided):,} decisions in {seconds:g} s, on {os.cpu_count()} cores with a load of {load:.1f}")
    print("next question, ms:", ", ".join(f"p{p} {np.percentile(waits, p):.0f}" for p in (50, 95, 99, 100)))
    print(f"server: {used:.1f} s of CPU, {memory / 2**20:.0f} MiB at the end", flush=True)
    query = f"SELECT coalesce(question_id, figure_id) AS subject FROM reviews WHERE reviewer LIKE '{run}-%'"
    lost = set(decided) - {row["subject"] for row in chartmine.query(query, lake=lake)}
    print(f"lost after kill -9: {len(lost)}; given to two reviewers: {len(decided) - len(set(decided))}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lake", type=Path)
    parser.add_argument("--figures", type=int, default=100_000, help="each has ten questions")
    parser.add_argument("--reviewers", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--think", type=float, default=1, help="mean seconds that a reviewer takes to decide")
    main(**vars(parser.parse_args()))
