import shutil

import pytest

from tests.chartmine.real_twins.drawn import paper
from tests.command import run_command


@pytest.fixture(scope="package")
def twinned(tmp_path_factory):
    """A folder with a paper and its lake, which has twins. Tests must leave it unchanged."""
    folder = tmp_path_factory.mktemp("twins")
    run_command("run", paper(folder / "paper"), "--workers", 1, cwd=folder)
    run_command("twins", "--workers", 1, cwd=folder)
    return folder


@pytest.fixture
def own_lake(twinned, tmp_path):
    return shutil.copytree(twinned / "lake", tmp_path / "lake")
