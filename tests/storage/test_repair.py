import os
import shutil
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from storage.files import Damaged
from storage.lake import Lake, delta
from storage.lake.repair import repair
from storage.lake.schema import TABLES
from storage.records.crawl import Download, Watermark
from storage.records.failures import Cause, Failure
from storage.records.figures import Figure
from storage.records.reviews import Review
from tests.made_up import attempt, made_up_lake, paper_attempts, review, rows

REVIEWS = [review(f"p0-f0-q{n}") for n in range(3)]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    lake = made_up_lake(tmp_path_factory.mktemp("whole"))
    for one in REVIEWS:
        lake.append([one])
    return lake


@pytest.fixture
def lake(whole, tmp_path):
    return Lake(str(shutil.copytree(whole.url, tmp_path / "lake")))


def shards(lake, record):
    return [Path(shard) for shard in delta.shards(lake.location, record)]


def count(lake, record):
    with lake.snapshot(record) as snapshot:
        return len(snapshot.rows(record, f"stored.{TABLES[record]}"))


def entry(log, version):
    return log / f"{version:020}.json"


def spoil_inside(path):
    data = path.read_bytes()
    path.write_bytes(data[:30] + b"\xff" * 60 + data[90:])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda log: os.truncate(entry(log, 3), 0),
        lambda log: os.truncate(entry(log, 2), 50),
        lambda log: entry(log, 1).unlink(),
        shutil.rmtree,
    ],
    ids=["empty", "cut", "gap", "gone"],
)
def test_a_damaged_log_stops_readers_and_writers_and_is_rebuilt_with_every_row(lake, spoil):
    spoil(Path(lake.url, "tables/reviews/_delta_log"))
    for use in (lake.snapshot, lambda: lake.append(REVIEWS)):
        with pytest.raises(Damaged, match=r"tables/reviews.*\nRun `chartmine repair`"):
            use()
    assert [(table.table, table.lost) for table in repair(lake).tables] == [("reviews", 0)]
    assert count(lake, Review) == 3


@pytest.mark.parametrize("spoil", [lambda shard: os.truncate(shard, 100), Path.unlink, spoil_inside])
def test_only_the_work_that_lost_rows_is_left_to_redo_and_its_other_rows_still_show(lake, spoil):
    before = shards(lake, Figure)
    lake.commit(paper_attempts(lake, "p1"))
    (shard,) = set(shards(lake, Figure)).difference(before)
    spoil(shard)
    with pytest.raises(Damaged, match="chartmine repair"):
        rows(lake, "FROM won.figures")
    done = repair(lake)
    assert (done.tables[0].files, done.to_redo) == ([f"tables/figures/{shard.name}"], {"extract": 1})
    marked = "SELECT paper_id, stage FROM units SEMI JOIN won.graphics USING (paper_id) WHERE key = 'repair'"
    assert rows(lake, marked) == [("p1", "extract")]


@pytest.mark.parametrize("part", ["shard", "log"])
def test_compacted_rows_come_back_from_the_shards_that_were_replaced_each_as_often_as_before(lake, part):
    for n in range(8):
        twice = [Failure(str(n), None, "extract", Cause.MISSING_FILE, "a.pdf")] * 2
        lake.commit([attempt(str(n), *twice)])
    lake.compact(Failure)
    (shard,) = shards(lake, Failure)
    os.truncate(shard if part == "shard" else entry(shard.parent / "_delta_log", 4), 0)
    assert repair(lake).to_redo == {}
    assert count(lake, Failure) == 16


def test_reviews_are_given_up_only_when_that_is_accepted_and_their_file_is_kept(lake):
    shard = shards(lake, Review)[0]
    os.truncate(shard, 100)
    assert [(table.lost, table.mended) for table in repair(lake).tables] == [(1, False)]
    assert shard.exists()
    done = repair(lake, accept_loss=True)
    assert count(lake, Review) == 2
    assert Path(lake.url, done.aside, "tables/reviews", shard.name).stat().st_size == 100


def test_reviews_come_back_from_their_copies(lake):
    shards(lake, Review)[0].unlink()
    done = repair(lake, REVIEWS)
    assert (done.decisions, done.tables[0].lost, count(lake, Review)) == (1, 0, 3)


def test_a_shard_that_was_never_committed_hides_no_loss(lake):
    lost, other, _ = shards(lake, Review)
    shutil.copy(lost, other.with_name("part-of-a-killed-writer.parquet"))
    other.unlink()
    assert [(table.lost, table.mended) for table in repair(lake).tables] == [(1, False)]


def test_lost_downloads_send_the_watermarks_back_to_their_start(lake):
    now = datetime.now(UTC)
    lake.append([Download("2401.00001", state="hidden", generation=1, tried_at=now)])
    lake.append([Watermark("cs.cv", date(2024, 1, 1), date(2024, 3, 1), now)])
    shards(lake, Download)[0].unlink()
    repair(lake, accept_loss=True)
    assert rows(lake, "SELECT since, through FROM watermarks") == [(date(2024, 1, 1), None)]


def test_a_damaged_picture_is_never_served_and_its_paper_is_marked_once(lake):
    picture = next(Path(lake.url, "images").rglob("*.png"))
    path = str(picture.relative_to(lake.url))
    spoil_inside(picture)
    with pytest.raises(Damaged, match=picture.name):
        lake.location.read(path)
    assert [repair(lake).pictures for _ in range(2)] == [[path], [path]]
    assert rows(lake, "SELECT stage, generation FROM units WHERE key = 'repair'") == [("extract", 2)]


def test_a_picture_that_was_left_short_is_written_again(lake):
    path = lake.blobs.put(b"pixels", ".png")
    os.truncate(lake.location.join(path), 0)
    assert lake.blobs.get(lake.blobs.put(b"pixels", ".png")) == b"pixels"
