import signal
import socket
import subprocess

import httpx2
import pytest
from click.testing import CliRunner

from chartmine.cli import main
from tests.command import COMMAND
from tests.made_up import made_up_lake, rows


@pytest.fixture
def lake(tmp_path):
    return made_up_lake(tmp_path / "lake")


def invoke(lake, *arguments):
    return CliRunner().invoke(main, ["review", *map(str, arguments), "--lake", lake.url])


@pytest.mark.parametrize(("stop", "tokens"), [(signal.SIGINT, False), (signal.SIGTERM, True)])
def test_the_server_prints_its_address_and_flushes_when_stopped(lake, stop, tokens):
    credential = invoke(lake, "token", "add", "a").stdout.strip() if tokens else "a"
    flags = ["--allow-host", "review.example"] if tokens else []
    command = [*COMMAND, "review", "serve", "--port", "0", "--lake", lake.url, *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            headers = {"Authorization": f"Bearer {credential}"}
            with httpx2.Client(base_url=url, headers=headers, trust_env=False, timeout=60) as client:
                item = client.post("/api/next", json={}).json()["item"]
                client.post(
                    "/api/decide", json={"item_id": item["item_id"], "decision": {"verdict": "accept"}}
                )
            process.send_signal(stop)
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 0, errors
    assert "Traceback" not in errors
    assert rows(lake, "SELECT reviewer, verdict FROM reviews") == [("a", "accept")]


def test_a_port_in_use_is_named(lake):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = invoke(lake, "serve", "--port", port)
    assert result.exit_code == 1
    assert f"port {port} is in use" in result.stderr


def test_a_shared_server_does_not_start_before_there_is_a_token(lake):
    result = invoke(lake, "serve", "--port", 0, "--allow-host", "review.example")
    assert result.exit_code == 2
    assert "review token add" in result.stderr


def test_tokens_are_added_listed_and_revoked(lake):
    invoke(lake, "token", "add", "a", "--lead")
    invoke(lake, "token", "add", "b")
    assert invoke(lake, "token", "revoke", "b").exit_code == 0
    assert [line.split("\t")[:2] for line in invoke(lake, "token", "list").stdout.splitlines()] == [
        ["a", "lead"]
    ]
    assert invoke(lake, "token", "revoke", "b").exit_code == 2
    assert invoke(lake, "token", "add", " ").exit_code == 2
