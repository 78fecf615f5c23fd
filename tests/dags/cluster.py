"""PostgreSQL, Redis, an S3-compatible server and Celery workers, all on loopback."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from chartmine.scheduling.install import AIRFLOW
from chartmine.scheduling.local import HOST, family, listening
from tests.dags.rest import free_port, wait_for

BUCKET = "chartmine"


def kill(process):
    """As a power cut would: nothing gets to tidy up."""
    for member in family(process):
        with suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()


@contextmanager
def _server(log, *command, port=None, **options):
    with log.open("a") as file:
        process = psutil.Popen(list(map(str, command)), stdout=file, stderr=subprocess.STDOUT, **options)
    try:
        if port:
            wait_for(log.stem, lambda: listening(port), pause=0.2)
        yield process
    finally:
        kill(process)


def _postgres(stack, folder):
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    data, port = stack.enter_context(tempfile.TemporaryDirectory()), free_port()
    # PostgreSQL refuses to run as root.
    options = {"cwd": data, "user": "postgres" if os.getuid() == 0 else None}
    shutil.chown(data, options["user"] or os.getuid())
    initdb = [programs / "initdb", "-D", data, "-U", "airflow", "-A", "trust", "-E", "UTF8", "--no-sync"]
    subprocess.run(initdb, check=True, capture_output=True, **options)
    serve = (programs / "postgres", "-D", data, "-h", HOST, "-p", port, "-k", data)
    stack.enter_context(_server(folder / "postgres.log", *serve, port=port, **options))
    return f"airflow@{HOST}:{port}/postgres"


def _store(stack, folder):
    import boto3

    port = free_port()
    moto = (sys.executable, "-m", "moto.server", "-H", HOST, "-p", port)
    stack.enter_context(_server(folder / "moto.log", *moto, port=port))
    variables = {
        "AWS_ENDPOINT_URL": f"http://{HOST}:{port}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_REGION": "us-east-1",
        "AWS_ALLOW_HTTP": "true",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    # This process reads the lake too.
    os.environ.update(variables)
    boto3.client("s3", region_name="us-east-1").create_bucket(Bucket=BUCKET)
    return variables


def start_backends(stack, folder):
    """Returns the variables that make Airflow and chartmine use them."""
    database, port = _postgres(stack, folder), free_port()
    redis = ("redis-server", "--bind", HOST, "--port", port, "--save", "")
    stack.enter_context(_server(folder / "redis.log", *redis, port=port, cwd=folder))
    return _store(stack, folder) | {
        "CHARTMINE_LAKE": f"s3://{BUCKET}/lake",
        "CHARTMINE_WORKERS": "1",
        "AIRFLOW__CORE__EXECUTOR": "CeleryExecutor",
        "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": f"postgresql+psycopg2://{database}",
        "AIRFLOW__CELERY__RESULT_BACKEND": f"db+postgresql+psycopg2://{database}",
        "AIRFLOW__CELERY__BROKER_URL": f"redis://{HOST}:{port}/0",
        "AIRFLOW__CELERY__SYNC_PARALLELISM": "1",
        # Airflow's default would wait five minutes for the killed worker.
        "AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT": "60",
        # Its default of one second is too short for a busy machine.
        "AIRFLOW__CELERY__OPERATION_TIMEOUT": "60",
    }


def start_worker(stack, folder, name, environment):
    """With a temporary folder of its own, as on another machine."""
    (folder / name).mkdir()
    options = (
        "--celery-hostname",
        name,
        "--concurrency",
        1,
        "--pid",
        folder / f"{name}.pid",
        "--skip-serve-logs",
    )
    command = (*AIRFLOW, "celery", "worker", *options)
    return stack.enter_context(
        _server(folder / f"{name}.log", *command, env=environment | {"TMPDIR": str(folder / name)})
    )
