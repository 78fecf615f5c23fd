"""`chartmine`, with a clock on each call to a worker. Its last line of output gives the seconds by stage, as JSON."""

import json
import os
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

from chartmine.cli import main
from chartmine.pipeline.workers import Workers


def _clocked(function: Callable[..., Any], *arguments: Any) -> tuple[Any, tuple[float, float, float]]:
    """With when it began and ended, and its CPU seconds, among them those of the programs that it ran."""
    began, cpu = time.time(), sum(os.times()[:4])
    result = function(*arguments)
    return result, (began, time.time(), sum(os.times()[:4]) - cpu)


def run() -> None:
    calls, plain = defaultdict(list), Workers.call

    def call(workers: Workers, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        result, clocks = plain(workers, _clocked, function, *arguments, **options)
        calls[function.__module__.rpartition(".")[2]].append(clocks)
        return result

    with patch.object(Workers, "call", call):
        main(standalone_mode=False)
    stages = {}
    for stage, clocks in calls.items():
        began, ended, cpu = zip(*clocks, strict=True)
        stages[stage] = (max(ended) - min(began), sum(cpu))
    print(json.dumps({"stages": stages, "parent": time.process_time()}))


if __name__ == "__main__":
    run()
