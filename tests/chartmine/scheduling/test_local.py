import socket
import sys

import pytest
from click.testing import CliRunner

from chartmine.cli import main
from chartmine.errors import UsageError
from chartmine.scheduling.local import HOST, local_airflow


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--license", "free"], "no licence"), (["--contact", "me"], "contact"), (["--install"], "no settings")],
)
def test_a_wrong_flag_is_refused_before_anything_starts(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys.modules["chartmine.cli.airflow"], "_serve", lambda *_: pytest.fail("it started"))
    result = CliRunner().invoke(main, ["airflow", "--category", "cs.CV", *arguments])
    assert result.exit_code == 2
    assert message in result.output


def test_a_port_in_use_is_refused(tmp_path):

    with socket.create_server((HOST, 0)) as taken, pytest.raises(UsageError, match="in use"):
        local_airflow(tmp_path, taken.getsockname()[1], {}).__enter__()
