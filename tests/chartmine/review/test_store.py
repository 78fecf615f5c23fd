from contextlib import closing

from chartmine.review.store import Store, deliver
from chartmine.settings import Settings
from storage.lake import Lake


def test_reading_a_lake_writes_nothing_beside_a_queue_that_has_sent_everything(tmp_path):
    lake = Lake(str(tmp_path), create=True)
    with closing(Store(lake, Settings())) as store:
        folder = store.path.parent
    before = folder.stat().st_mtime_ns
    deliver(lake, Settings())
    assert folder.stat().st_mtime_ns == before
