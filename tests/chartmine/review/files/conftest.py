import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from chartmine.review.files import Target, pull, write_again
from chartmine.review.files.rows import rows_of
from chartmine.review.pulled import pulled
from chartmine.settings import Settings
from storage.lake import Lake
from tests.chartmine.review.files.batches import fragile_lake


@pytest.fixture(scope="session")
def out(tmp_path_factory):
    """One batch of the whole lake, in every format."""
    folder = tmp_path_factory.mktemp("pulled")
    lake = fragile_lake(folder / "lake")
    settings = Settings(lake=lake.url, review_dir=str(folder / "desk"))
    written = pull(lake, settings, "ann", Target.of(str(folder), "xlsx"), size=99)
    for form in ("csv", "parquet", "label-studio"):
        write_again(lake, written.batch_id, Target.of(str(folder), form))
    files = {path.suffix[1:]: path for path in Path(folder).glob("batch-*")}
    return SimpleNamespace(lake=lake, rows=rows_of(pulled(lake, written.batch_id)), **files)


@pytest.fixture
def lake(out, tmp_path):
    return Lake(str(shutil.copytree(out.lake.url, tmp_path / "lake")))
