import pytest

from tests.releases.surface import promised, surface


@pytest.fixture(scope="module")
def offered():
    return surface()


def test_every_command_flag_name_setting_column_and_dag_that_was_promised_is_still_there(offered):
    assert sorted(promised() - offered) == []


def test_nothing_is_offered_by_accident(offered):
    assert sorted(offered - promised()) == [], "to promise these for good: python -m tests.releases.surface"
