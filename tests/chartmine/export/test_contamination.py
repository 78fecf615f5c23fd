import io
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

from chartmine.export.plan import CANARY
from tests.chartmine.export.making import column, export
from tests.made_up import paper_attempts, png


def test_a_cut_off_and_lists_of_papers_leave_papers_out(lake, tmp_path):
    days = {"2401.01230": 2, "2401.00002": 2, "2401.00003": 1, "2401.00004": 2, "local": 2}
    lake.commit(
        [
            one
            for name, day in days.items()
            for one in paper_attempts(lake, name, 1, 1, submitted=date(2024, 1, day))
        ]
    )
    (tmp_path / "theirs.csv").write_text("Title;arXiv id\nOne;2401.0123\nTwo;2312.11111\n")
    (tmp_path / "ours.txt").write_text("# seen before\nlocal\n", encoding="utf-16")
    lists = (str(tmp_path / "theirs.csv"), str(tmp_path / "ours.txt"), "https://arxiv.org/abs/2401.00002v3")
    done = export(lake, cutoff=date(2024, 1, 1), exclude_papers=lists)
    assert column(done, "paper_id") == ["2401.00004"]
    assert column(done, "canary") == [CANARY]
    assert done.manifest.left_out == {"before_cutoff": 13, "excluded_paper": 3}
    assert str(tmp_path) not in (done.folder / "manifest.json").read_text()


def test_another_benchmarks_images_are_known_at_another_size_and_in_shards(lake, tmp_path):
    theirs = tmp_path / "theirs"
    theirs.mkdir()
    Image.open(io.BytesIO(png("p0-f0"))).resize((320, 240)).save(theirs / "chart.JPG", quality=90)
    pq.write_table(pa.table({"image": [{"bytes": png("p1-f1"), "path": None}]}), theirs / "test.parquet")
    done = export(lake, exclude_images=(str(theirs),))
    assert set(column(done, "figure_id")) == {"p0-f1", "p1-f0"}
