from datetime import UTC, datetime

import pytest

from chartmine.export.job import export
from chartmine.export.plan import Plan
from storage.lake import Lake
from storage.records.splits import Placement
from tests.made_up import built_once, paper_attempts

SPLITS = {"p0": "train", "p1": "train", "p2": "train", "p3": "validation", "p4": "validation", "p5": "test"}


def place(lake, split_set="default", **splits):
    lake.append(
        [
            Placement(split_set, paper, f"{paper}-f0", split, datetime.now(UTC))
            for paper, split in splits.items()
        ]
    )


@built_once
def split_lake(path):
    """Six papers of two figures with three questions each, exported as `v1`."""
    lake = Lake(str(path), create=True)
    lake.commit([one for paper in SPLITS for one in paper_attempts(lake, paper)])
    place(lake, **SPLITS)
    export(lake, "v1", Plan(include_unreviewed=True), None)
    return lake


@pytest.fixture
def lake(tmp_path):
    return split_lake(tmp_path / "lake")
