import pytest

from tests.chartmine.evaluation.report.sitting import usual_lake


@pytest.fixture
def lake(tmp_path):
    return usual_lake(tmp_path / "lake")
