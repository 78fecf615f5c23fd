import pytest

from tests.made_up import made_up_lake


@pytest.fixture
def lake(tmp_path):
    return made_up_lake(tmp_path / "lake", papers=2)
