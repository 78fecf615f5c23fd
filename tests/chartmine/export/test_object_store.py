import os
import subprocess
import sys
from pathlib import Path

import pytest
from moto.server import ThreadedMotoServer

SCRIPT = """
import sys, s3fs
from storage.versions import open_version
from storage.versions.verify import folder_faults, lake_faults
from tests.chartmine.export.making import correct, export
from tests.made_up import made_up_lake

s3fs.S3FileSystem().mkdir("papers")
lake = made_up_lake("s3://papers/lake")
export(lake, "v1", sys.argv[1] + "/v1")
correct(lake, "p0-f0-q0", "edited", "3")
export(lake, "v2", sys.argv[1] + "/v2")
version = open_version("v2", lake.location)
rows = [row for row in version.questions() if row.image.data]
print(len(rows), len(version.manifest.errata), [*folder_faults(version), *lake_faults(version)])
"""


@pytest.mark.slow
def test_a_lake_on_an_object_store_exports_and_reads_versions(tmp_path):
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    variables = os.environ | {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
        **dict.fromkeys(("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"), "test"),
        **dict.fromkeys(("AWS_ALLOW_HTTP", "AWS_EC2_METADATA_DISABLED"), "true"),
        "AWS_REGION": "us-east-1",
    }
    try:
        result = subprocess.run(
            [sys.executable, "-c", SCRIPT, tmp_path],
            cwd=Path(__file__).parents[3],
            env=variables,
            capture_output=True,
            text=True,
            check=False,
        )
    finally:
        server.stop()
    assert result.stdout.strip() == "6 1 []", result.stderr
