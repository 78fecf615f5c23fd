"""What each release stored still opens, whole. An archive in `kept/` never changes."""

import json
import shutil

import datasets
import pytest
from PIL import Image

import chartmine
from storage.lake import Lake
from storage.lake.schema import TABLES
from tests.command import run_command
from tests.releases.keep import KEPT, MODEL, PRINTS
from tests.vision_models.servers import Server

pytestmark = pytest.mark.parametrize("archive", sorted(KEPT.glob("*.tar.xz")), ids=lambda path: path.name)


@pytest.fixture
def folder(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path)
    return tmp_path


@pytest.fixture
def expected(folder):
    return json.loads((folder / "expected.json").read_text())


def holds(new, old):
    """Fields may be added at any depth."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(name in new and holds(new[name], old[name]) for name in old)
    if isinstance(old, list):
        return isinstance(new, list) and len(new) == len(old) and all(map(holds, new, old))
    return new == (pytest.approx(old) if isinstance(old, float) else old)


def test_every_table_has_the_rows_that_it_had(folder, expected):
    # A lease leaves its table when it expires. Pushing its batch is tested below.
    del expected["tables"]["leases"]
    for table, old in expected["tables"].items():
        new = chartmine.query(f"FROM {table}", lake=folder / "lake")
        assert len(new) == len(old), table
        assert [row for row in old if not any(holds(one, row) for one in new)] == [], table


def test_every_stored_row_is_a_record_and_every_picture_opens(folder):
    with Lake(str(folder / "lake")).snapshot() as snapshot:
        records = [one for record, name in TABLES.items() for one in snapshot.rows(record, f"stored.{name}")]
    pictures = {getattr(one, "image_path", None) for one in records} - {None}
    assert pictures
    for path in pictures:
        with Image.open(folder / "lake" / path) as picture:
            picture.load()


def test_commands_print_what_they_printed(folder, expected):
    for name, old in expected["printed"].items():
        assert holds(json.loads(run_command(*PRINTS[name], cwd=folder).stdout), old), name


def test_the_export_verifies_loads_and_can_be_written_again(folder, expected):
    run_command("versions", "verify", "export", cwd=folder)
    run_command("versions", "write", "v1", "--out", "again", cwd=folder)
    old, new = (
        datasets.load_dataset(str(folder / name), cache_dir=str(folder / "cache"))
        for name in ("export", "again")
    )
    assert sum(old.num_rows.values()) == expected["exported"]
    for split, rows in old.items():
        assert all(map(holds, new[split], rows)) and len(new[split]) == len(rows)


def test_work_carries_on_with_no_review_lost_and_no_answer_paid_for_twice(folder, expected):
    run_command("review", "push", "pending.csv", cwd=folder)
    with Server() as server:
        run_command("eval", "final", "--model", MODEL, cwd=folder, **server.variables)
    assert not server.asked
    run_command("run", "--crawled", "--until", "extract", cwd=folder)
    run_command("export", "v2", cwd=folder)
    found = {
        name: len(chartmine.query(f"FROM {name}", lake=folder / "lake")) for name in ("reviews", "figures")
    }
    before = expected["tables"]
    assert found == {
        "reviews": len(before["reviews"]) + expected["pending"],
        "figures": len(before["figures"]),
    }
