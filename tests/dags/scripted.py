"""Runs a script in a new Airflow that has the DAGs and no scheduler."""

import json
import os
import subprocess
import sys

from chartmine.scheduling.install import DAGS, airflow


def run_script(script, argument, home, model, key, **variables):
    """Only a Connection holds the model's key. Returns the JSON on the script's last line, and all its output."""
    environment = {
        **{name: value for name, value in (os.environ | model.variables).items() if "API_KEY" not in name},
        "AIRFLOW_HOME": str(home),
        "AIRFLOW__CORE__DAGS_FOLDER": str(DAGS),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "AIRFLOW_CONN_CHARTMINE_OPENAI_API_KEY": json.dumps({"conn_type": "generic", "password": key}),
        **variables,
    }
    airflow(environment, "db", "migrate")
    command = [sys.executable, "-c", script, json.dumps(argument)]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return json.loads(result.stdout.splitlines()[-1]), result.stdout + result.stderr
