import itertools
from collections import Counter

import pytest
from msgspec import structs

from chartmine.export import job
from chartmine.export.balance import quotas
from chartmine.export.plan import Plan
from chartmine.export.splits import _by_lot
from storage.lake import Attempt, Lake
from storage.records.figures import Graphic
from storage.records.ids import content_id
from tests.chartmine.export.making import add_twin, ask, export, shard_rows
from tests.made_up import paper_attempts


def phash(name, flipped=0):
    bits = int((content_id(name) + content_id(name, 1) + content_id(name, 2))[:64], 16)
    return f"{bits ^ sum(1 << 16 * band for band in range(flipped)):064x}"


def paper(lake, paper_id, *figures):
    """Each figure is the list of its graphics' hashes."""
    extracted, *rest = paper_attempts(lake, paper_id, len(figures), 1)
    graphics = [record for record in extracted.records if isinstance(record, Graphic)]
    hashed = [
        structs.replace(graphic, graphic_id=graphic.graphic_id + "x" * n, phash=one)
        for graphic, hashes in zip(graphics, figures, strict=True)
        for n, one in enumerate(hashes)
    ]
    return [
        Attempt(extracted.unit, (*(one for one in extracted.records if one not in graphics), *hashed)),
        *rest,
    ]


def splits_of(done):
    return {row["figure_id"]: row["split"] for row in shard_rows(done.folder)}


def test_papers_fall_into_splits_in_the_asked_shares():
    counts = Counter(
        _by_lot(f"p{n}", "default", {"train": 0.8, "validation": 0, "test": 0.2}) for n in range(2000)
    )
    assert set(counts) == {"train", "test"}
    assert 350 < counts["test"] < 450


def test_near_duplicates_and_twins_share_a_split(tmp_path):
    lake = Lake(str(tmp_path / "lake"), create=True)
    pairs = [
        (f"{side}{n}", [phash(n, flipped)]) for n in range(10) for side, flipped in (("p", 0), ("r", 15))
    ]
    lake.commit([one for name, hashes in pairs for one in paper(lake, name, hashes)])
    add_twin(lake)
    done = export(lake, splits="1:1:1")
    found = splits_of(done)
    assert len(set(found.values())) == 3
    assert all(found[f"p{n}-f0"] == found[f"r{n}-f0"] for n in range(10))
    assert [row["split"] for row in shard_rows(done.folder) if row["altered"]] == [found["p0-f0"]]


def test_splits_stay_put_and_a_figure_that_would_join_two_is_left_out(tmp_path):
    lake = Lake(str(tmp_path / "lake"), create=True)
    lake.commit(paper(lake, "a", [phash("a")]))
    export(lake, "v1", splits="1:0:0")
    lake.commit(paper(lake, "b", [phash("b")]) + paper(lake, "far", [phash("a", 16)]))
    assert "keep an earlier version's split" in export(lake, "v2", splits="0:0:1").notes[0]
    lake.commit(paper(lake, "bridge", [phash("a"), phash("b", 2)], [phash("own")]))
    lake.commit(paper(lake, "copy", [phash("b")]))
    done = export(lake, "v3", splits="0:1:0")
    assert splits_of(done) == {
        **{"a-f0": "train", "b-f0": "test", "far-f0": "test"},
        **{"bridge-f1": "validation", "copy-f0": "test"},
    }
    assert done.manifest.left_out == {"joins_splits": 1}
    assert splits_of(export(lake, "v4", splits="1:0:0")) == splits_of(done)
    apart = job.export(
        lake, "v5", Plan(include_unreviewed=True, splits="0:0:1", split_set="exam"), dry_run=True
    )
    assert (list(apart.manifest.splits), apart.manifest.left_out) == (["test"], {})


@pytest.mark.parametrize(
    ("supply", "total"),
    [
        ((100, 10, 100, 10, 100, 0), 40),
        ((50, 50, 40, 40, 10, 10), 200),
        ((9, 9, 9, 9, 0, 0), 0),
        ((99, 99, 99, 0, 5, 0), 50),
    ],
)
def test_balance_takes_the_most_that_meets_both_mixes(supply, total):
    formats, kinds = {"c": 0.5, "t": 0.4, "o": 0.1}, {"chart": 0.5, "flow": 0.5}
    cells = dict(zip(itertools.product(formats, kinds), supply, strict=True))
    room = quotas(cells, formats, kinds)
    assert all(room[cell] <= cells[cell] for cell in cells)
    for side, shares in enumerate((formats, kinds)):
        for name, share in shares.items():
            assert abs(sum(n for cell, n in room.items() if cell[side] == name) - share * total) <= 1


def test_balance_cuts_back_and_counts_what_it_cut(lake):
    ask(
        lake,
        *(
            {"question_id": f"t{n}", "format": "true_false", "options": (), "answer": "True"}
            for n in range(3)
        ),
    )
    done = export(lake, balance_formats="2:1:0")
    assert Counter(row["format"] for row in shard_rows(done.folder)) == {"choice": 6, "true_false": 3}
    assert done.manifest.left_out == {"balance": 6}
