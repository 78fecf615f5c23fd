from datetime import date

import pytest

from chartmine.settings import Settings
from tests.chartmine.crawl.arxiv_server import ArxivServer


@pytest.fixture
def arxiv():
    with ArxivServer(page_size=2, today=date(2024, 2, 1)) as server:
        yield server


@pytest.fixture
def settings(arxiv, tmp_path):
    return Settings(lake=str(tmp_path / "lake"), workers=1, **arxiv.settings)
