from datetime import UTC, datetime

import pytest

from chartmine.errors import UsageError
from chartmine.scheduling.exporting import export_version, verify_version
from chartmine.settings import Settings
from tests.chartmine.export.making import files_of
from tests.made_up import made_up_lake, paper_attempts

RUN_AT = datetime(2026, 1, 31, 5, tzinfo=UTC)
PARAMS = {
    **dict.fromkeys(("name", "selection", "out", "include_unlicensed", "hide_test_keys")),
    **{"content": "questions", "formats": ["llava", "jsonl"], "include_unreviewed": True},
    "more": {"filters": {"licenses": ["open"]}},
}


def test_a_cleared_task_changes_nothing_and_other_settings_fail(tmp_path):
    lake = made_up_lake(tmp_path / "lake")
    settings, params = Settings(lake=lake.url), PARAMS | {"out": str(tmp_path / "out")}
    assert export_version(params, settings, RUN_AT) == "v20260131-050000"
    before = files_of(tmp_path / "out")
    lake.commit(paper_attempts(lake, "later"))
    assert verify_version(export_version(params, settings, RUN_AT), settings)["rows"] == 6
    assert files_of(tmp_path / "out") == before
    for wrong, said in (
        ({"hide_test_keys": True}, "already exists"),
        ({"more": {"cutof": "2026-01-01"}}, "cutof"),
        ({"more": {"filters": {"year": [2026]}}}, "no filter"),
        ({"out": "relative"}, "absolute"),
    ):
        with pytest.raises(UsageError, match=said):
            export_version(params | wrong, settings, RUN_AT)
