import shutil

import pytest

from tests.command import run_command


@pytest.fixture(scope="session")
def sample_run(tmp_path_factory):
    """The first `chartmine run` on the bundled samples, in a new folder. Tests must leave its lake unchanged."""
    folder = tmp_path_factory.mktemp("samples")
    return folder / "lake", run_command("run", cwd=folder)


@pytest.fixture
def sample_lake(sample_run):
    return sample_run[0]


@pytest.fixture
def own_sample_lake(sample_lake, tmp_path):
    return shutil.copytree(sample_lake, tmp_path / "lake")
