import os
import shutil
from datetime import UTC, date, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from storage.files import Damaged
from storage.lake import Lake, delta
from storage.lake.checksums import sealed
from storage.lake.repair import repair
from storage.lake.schema import CHECKSUM, TABLES
from storage.records.crawl import Download, Watermark
from storage.records.failures import Cause, Failure
from storage.records.figures import Figure
from storage.records.questions import Question
from storage.records.reviews import Review
from tests.made_up import attempt, made_up_lake, paper_attempts, question, review, rows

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


def drop_last_line(path):
    path.write_text("\n".join(path.read_text().splitlines()[:-1]))


def change_first_row(shard, **values):
    """As a flipped byte that still decodes would."""
    table = pq.read_table(shard)
    first, *others = table.to_pylist()
    size = shard.stat().st_size
    pq.write_table(pa.Table.from_pylist([first | values, *others], table.schema), shard)
    for file in shard.parent.glob("_delta_log/*.json"):
        if shard.name in (text := file.read_text()):
            file.write_text(text.replace(f'"size":{size},', f'"size":{shard.stat().st_size},'))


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


@pytest.mark.parametrize("spoil", [lambda path: path.write_text(" \n"), drop_last_line])
def test_a_log_entry_that_delta_would_take_for_a_commit_of_nothing_is_refused(lake, spoil):
    spoil(entry(Path(lake.url, "tables/reviews/_delta_log"), 2))
    with pytest.raises(Damaged, match=r"2\.json is not whole"):
        shards(lake, Review)


def test_a_shard_that_only_a_compaction_would_fail_on_is_written_again(lake):
    shard = shards(lake, Review)[0]
    shard.write_bytes(
        shard.read_bytes().replace(b"/////", b"//!//", 1)
    )  # Begins its Arrow schema, in Base64.
    assert [table.lost for table in repair(lake).tables] == [0]
    assert (shard.exists(), count(lake, Review)) == (False, 3)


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


@pytest.mark.parametrize("part", ["shard", "row", "log"])
def test_compacted_rows_come_back_from_the_shards_that_were_replaced_each_as_often_as_before(lake, part):
    for n in range(8):
        twice = [Failure(str(n), None, "extract", Cause.MISSING_FILE, "a.pdf")] * 2
        lake.commit([attempt(str(n), *twice)])
    lake.compact(Failure)
    (shard,) = shards(lake, Failure)
    {
        "shard": lambda: os.truncate(shard, 0),
        "row": lambda: change_first_row(shard, message="b.pdf"),
        "log": lambda: drop_last_line(entry(shard.parent / "_delta_log", 9)),
    }[part]()
    assert repair(lake).to_redo == {}
    assert rows(lake, "SELECT message, count(*) FROM failures GROUP BY ALL") == [("a.pdf", 16)]


def test_a_changed_key_is_found_after_compaction_too_and_costs_only_its_own_row(lake):
    change_first_row(*shards(lake, Question), answer="3")
    for n in range(7):
        lake.commit([attempt(f"other{n}", question(f"q{n}", tolerance=-0.0), stage="questions")])
    lake.compact(Question)
    done = repair(lake)
    assert (done.tables[0].lost, done.to_redo) == (1, {"questions": 1})
    assert rows(lake, "SELECT answer, count(*) FROM won.questions GROUP BY ALL") == [("2", 12)]
    assert repair(lake).tables == []


def test_a_stored_checksum_outlives_upgrades_and_new_columns():
    row = {
        "answer": "λ",
        "tolerance": 0.1,
        "options": ["a"],
        "day": date(2024, 1, 2),
        "steps": 3,
        CHECKSUM: 0,
    }
    row["at"] = datetime(2024, 1, 2, microsecond=5, tzinfo=UTC)
    for stored in (row, {"added_later": None} | row):
        assert sealed(pa.Table.from_pylist([stored]))[CHECKSUM].to_pylist() == [373648455]


def test_reviews_are_given_up_only_when_that_is_accepted_and_their_file_is_kept(lake):
    shard = shards(lake, Review)[0]
    os.truncate(shard, 100)
    assert [(table.lost, table.mended) for table in repair(lake).tables] == [(1, False)]
    assert shard.exists()
    done = repair(lake, accept_loss=True)
    assert count(lake, Review) == 2
    assert Path(lake.url, done.aside, "tables/reviews", shard.name).stat().st_size == 100


@pytest.mark.parametrize("spoil", [Path.unlink, lambda shard: change_first_row(shard, verdict="reject")])
def test_reviews_come_back_from_their_copies(lake, spoil):
    spoil(shards(lake, Review)[0])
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
