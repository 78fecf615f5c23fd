import shutil

import pytest

from storage.lake import Lake
from tests.chartmine.evaluation.report.sitting import usual_lake


@pytest.fixture(scope="package")
def _usual(tmp_path_factory):
    folder = tmp_path_factory.mktemp("usual") / "lake"
    usual_lake(folder)
    return folder


@pytest.fixture
def lake(_usual, tmp_path):
    return Lake(str(shutil.copytree(_usual, tmp_path / "lake")))
