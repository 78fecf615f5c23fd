import pytest

from tests.command import SAMPLES
from tests.dags.two_nights import two_nights


@pytest.mark.slow
def test_a_scheduler_crawls_two_nights_and_gives_the_tables_of_the_command(tmp_path):
    two_nights(SAMPLES, tmp_path)
