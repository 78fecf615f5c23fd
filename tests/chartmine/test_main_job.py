import io
import shlex
import shutil

import msgspec
import pypdfium2
import pytest
from PIL import Image

import chartmine
from chartmine.pipeline import stages
from tests.command import SAMPLES, run_command, sample_pdf, tables, write_paper


def column(sql, lake):
    return [next(iter(row.values())) for row in chartmine.query(sql, lake=lake)]


def test_the_samples_give_triplets_of_three_kinds(sample_lake):
    found = tables(sample_lake)
    assert found["failures"] == []
    assert all(paper["title"] for paper in found["papers"])
    assert {figure["kind"] for figure in found["figures"]} == {"data_chart", "flowchart", "visual_result"}
    for figure in found["figures"]:
        assert figure["caption"]
        assert figure["context"]
        assert (sample_lake / figure["image_path"]).is_file()


def test_the_samples_give_questions_with_evidence_inside_their_image(sample_lake):
    found = tables(sample_lake)
    graphics = {graphic["graphic_id"]: graphic for graphic in found["graphics"]}
    assert {question["format"] for question in found["questions"]} == {"choice", "true_false", "open"}
    for question in found["questions"]:
        with Image.open(sample_lake / question["image_path"]) as image:
            width, height = image.size
        cited = [*question["evidence"]["points"], *question["evidence"]["nodes"]]
        assert bool(cited) == question["answerable"]
        for point in cited:
            left, top, right, bottom = point["box"]
            assert 0 <= left <= right <= width
            assert 0 <= top <= bottom <= height
            assert graphics[point["graphic_id"]]["figure_id"] == question["figure_id"]


def test_a_run_shows_progress_and_ends_with_the_funnel_and_a_command_that_works(sample_run):
    lake, result = sample_run
    assert "questions: 100%" in result.stderr
    assert "%" not in result.stdout
    assert all(f"\n{step} " in result.stdout for step in ("papers", "figures", "graphics", "questions"))
    program, *arguments = shlex.split(result.stdout.rpartition("Next: ")[2])
    assert program == "chartmine"
    assert "images/" in run_command(*arguments, cwd=lake.parent).stdout


def test_a_second_run_writes_only_to_runs(own_sample_lake):
    def files():
        return {
            path
            for path in own_sample_lake.rglob("*")
            if "runs" not in path.relative_to(own_sample_lake).parts
        }

    before = files()
    assert set(chartmine.run(lake=own_sample_lake)["done"].values()) == {0}
    assert files() == before
    assert column("SELECT count(*) FROM runs", own_sample_lake) == [2]


@pytest.mark.parametrize("name", ["extract", "read", "questions"])
def test_raising_a_version_redoes_that_stage_alone_and_changes_no_row(own_sample_lake, monkeypatch, name):
    before = tables(own_sample_lake)
    raised = [msgspec.structs.replace(s, version=s.version + (s.name == name)) for s in stages.STAGES]
    monkeypatch.setattr(stages, "STAGES", raised)
    done = chartmine.run(lake=own_sample_lake)["done"]
    assert {stage: count for stage, count in done.items() if count} == {name: 3}
    assert tables(own_sample_lake) == before


def test_a_changed_setting_replaces_the_questions(own_sample_lake):
    run_command("run", "--lake", own_sample_lake, CHARTMINE_QUESTIONS_PER_FIGURE=2)
    assert max(column("SELECT count(*) FROM questions GROUP BY figure_id", own_sample_lake)) == 2


def test_stopping_early_and_going_on_with_one_worker_gives_the_same_tables(sample_lake, tmp_path):
    chartmine.run(lake=tmp_path, until="extract", workers=1)
    assert set(column("SELECT kind FROM figures", tmp_path)) == {None}
    assert chartmine.run(lake=tmp_path, workers=1)["done"]["extract"] == 0
    assert tables(tmp_path) == tables(sample_lake)


def test_an_edited_paper_is_replaced_and_its_renumbered_figures_keep_their_questions(tmp_path):
    paper, lake = shutil.copytree(SAMPLES / "optimisers", tmp_path / "paper"), tmp_path / "lake"
    chartmine.run(paper, lake=lake)
    before = tables(lake)
    main = paper / before["papers"][0]["main_file"]
    main.write_text(main.read_text().replace(r"\begin{document}", r"\begin{document}\setcounter{figure}{10}"))
    chartmine.run(paper, lake=lake)
    after = tables(lake)
    assert len(after["papers"]) == 1
    assert [int(f["number"]) for f in after["figures"]] == [int(f["number"]) + 10 for f in before["figures"]]
    assert after["questions"] == before["questions"] != []


def test_different_papers_of_one_name_both_stay_and_a_moved_one_is_not_added_again(tmp_path):
    lake = tmp_path / "lake"
    first = write_paper(tmp_path / "a" / "paper", {"a.pdf": sample_pdf()})
    second = write_paper(tmp_path / "b" / "paper", {"b.pdf": sample_pdf()})
    chartmine.run(first, second, lake=lake, until="extract")
    moved = shutil.copytree(second, tmp_path / "c" / "paper")
    assert chartmine.run(moved, second, first, lake=lake, until="extract")["done"] == {"extract": 0}
    plain, suffixed = column("SELECT paper_id FROM papers ORDER BY 1", lake)
    assert plain == "paper"
    assert suffixed.startswith("paper-")


def test_the_newest_version_of_an_arxiv_paper_wins(tmp_path):
    lake = tmp_path / "lake"
    old, new = (write_paper(tmp_path / f"2401.01234v{n}", {f"v{n}.pdf": sample_pdf()}) for n in (1, 2))
    for sources in ([old], [new, old], [old]):
        chartmine.run(*sources, lake=lake, until="extract")
    assert chartmine.query(
        "SELECT paper_id, version, files FROM papers JOIN figures USING (paper_id)", lake=lake
    ) == [{"paper_id": "2401.01234", "version": 2, "files": ["v2.pdf"]}]


def test_the_same_picture_in_another_paper_is_marked_even_as_a_smaller_jpeg(tmp_path):
    lake = tmp_path / "lake"
    chart, other = (path.read_bytes() for path in sorted(SAMPLES.rglob("*.pdf"))[:2])
    jpeg = io.BytesIO()
    pypdfium2.PdfDocument(chart)[0].render(scale=3).to_pil().save(jpeg, "JPEG", quality=80)
    papers = {
        "first": {"a.pdf": chart, "b.pdf": other, "b-again.pdf": other},
        "copy": {"renamed.pdf": chart + b"% other bytes, same picture"},
        "scan": {"a.jpg": jpeg.getvalue()},
    }
    chartmine.run(
        *(write_paper(tmp_path / name, files) for name, files in papers.items()), lake=lake, until="extract"
    )
    marked = chartmine.query(
        "FROM duplicates JOIN graphics USING (graphic_id, paper_id) ORDER BY paper_id", lake=lake
    )
    assert [(row["paper_id"], row["file"], row["exact"]) for row in marked] == [
        ("copy", "renamed.pdf", True),
        ("first", "a.pdf", True),
        ("scan", "a.jpg", False),
    ]


def test_the_public_functions_raise_one_public_error_with_the_commands_message(sample_lake, tmp_path):
    with pytest.raises(chartmine.Error, match="nosuch"):
        chartmine.run(tmp_path / "nosuch", lake=tmp_path / "lake")
    with pytest.raises(chartmine.Error, match="no lake at"):
        chartmine.query("FROM papers", lake=tmp_path / "lake")
    with pytest.raises(chartmine.Error, match="nosuch"):
        chartmine.query("FROM nosuch", lake=sample_lake)
