"""CPU time to parse each DAG file, beyond Airflow's own import: `python -m benchmarks.dag_parsing`."""

import runpy
import time
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path


def _parse(path: Path) -> None:
    started = time.process_time()
    runpy.run_path(str(path))
    print(f"{path.name}: {time.process_time() - started:.2f} s")


if __name__ == "__main__":
    # `airflow.sdk` loads its parts when they are first named.
    for name in ("DAG", "task", "task_group"):
        getattr(import_module("airflow.sdk"), name)
    # Like Airflow's DAG processor, it forks for each file.
    for file in sorted(Path(__file__).parents[1].glob("dags/chartmine_*.py")):
        process = get_context("fork").Process(target=_parse, args=(file,))
        process.start()
        process.join()
