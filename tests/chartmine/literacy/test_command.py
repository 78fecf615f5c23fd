import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from chartmine.evaluation.running import load, open_questions
from chartmine.evaluation.running.trials import trials
from chartmine.evaluation.scoring import score
from chartmine.literacy.experiments import EXPERIMENTS, experiments_sat
from chartmine.literacy.items import BY_TEMPLATE
from storage.lake import Lake
from storage.records.evaluations import Condition
from tests.chartmine.evaluation.exams.drawn import invoke
from tests.chartmine.export.making import column, export
from tests.chartmine.review.desks import desk_at
from tests.made_up import made_up_lake, paper_attempts, rows
from tests.vision_models.servers import Server


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    lake = Lake(str(tmp_path_factory.mktemp("literacy") / "lake"), create=True)
    assert "Added literacy-7: 12 charts and 53 items, 40" in invoke(lake, "literacy", "--seed", 7).stdout
    return lake


@pytest.fixture
def lake(generated, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Lake(str(shutil.copytree(generated.url, tmp_path / "lake")))


def sit(lake, server, *flags, concurrency=4, expect=0):
    profile = f'[models."openai/test"]\nprice = {{ input = 1000, output = 0 }}\nconcurrency = {concurrency}'
    Path("chartmine.toml").write_text(profile)
    line = ("literacy", "run", "--seed", 7, "--model", "openai/test", *flags)
    return invoke(lake, *line, expect=expect, env=server.variables)


def test_the_test_is_a_paper_and_is_added_once(lake):
    assert (
        json.loads(invoke(lake, "literacy", "--seed", 7, "--json", "--out", "packet").stdout)["added"]
        is False
    )
    assert rows(lake, "SELECT paper_id, generated FROM papers") == [("literacy-7", True)]
    assert rows(lake, "SELECT count(*), count(DISTINCT chart_types), min(kind) FROM figures") == [
        (12, 12, "data_chart")
    ]
    assert rows(lake, "SELECT count(*), count(DISTINCT template), count(DISTINCT task) FROM questions") == [
        (53, 53, 8)
    ]
    assert all(Path(lake.url, path).is_file() for (path,) in rows(lake, "SELECT image_path FROM graphics"))
    handed = Path("packet/questions.jsonl").read_text()
    assert len(handed.splitlines()) == 53 and not re.search('Omit|determined|"answer"', handed)


@pytest.mark.slow
def test_a_damaged_packet_is_written_again(lake):
    Path(lake.url, "exams/literacy-7/images/01.png").write_bytes(b"")
    invoke(lake, "literacy", "--seed", 7)
    invoke(lake, "exam", "--list")
    assert Path(lake.url, "exams/literacy-7/images/01.png").stat().st_size
    assert rows(lake, "SELECT count(*) FROM questions") == [(53,)]


def test_a_real_paper_of_that_name_is_not_replaced(tmp_path):
    lake = made_up_lake(tmp_path / "lake")
    lake.commit(paper_attempts(lake, "literacy-0"))
    assert "a real paper named literacy-0" in invoke(lake, "literacy", expect=1).output


@pytest.mark.slow
def test_the_main_job_leaves_it_intact_even_on_a_paper_of_its_name(lake):
    before = rows(lake, "FROM questions ORDER BY question_id")
    Path("literacy-7.tex").write_text(r"\documentclass{article}\begin{document}None.\end{document}")
    invoke(lake, "run", "literacy-7.tex", "--workers", 1)
    assert rows(lake, "FROM questions ORDER BY question_id") == before
    assert rows(lake, "SELECT count(*) FROM papers") == [(2,)]


def test_beside_real_papers_it_is_selected_reviewed_and_exported_only_by_name(lake):
    lake.commit(paper_attempts(lake, "p0"))
    assert set(column(export(lake, "questions"), "paper_id")) == {"p0"}
    assert set(column(export(lake, "triplets", content="triplets"), "paper_id")) == {"p0"}
    assert json.loads(invoke(lake, "select", "all", "--json").stdout)["questions"] == 6
    assert (
        json.loads(invoke(lake, "select", "own", "--paper", "literacy-7", "--json").stdout)["questions"] == 53
    )
    assert column(export(lake, "named", selection="own"), "paper_id") == ["literacy-7"] * 53
    with desk_at(lake) as desk:
        assert {item.question.paper_id for item in desk.next("a", count=60)} == {"p0"}


def test_an_examinee_who_reads_the_charts_is_right_in_all_but_the_blind_experiments(lake):
    known = {}
    for name in ("literacy-7", "literacy-7-anonymous"):
        exam = json.loads(Path(lake.url, "exam-keys", f"{name}.json").read_text())
        for item, row in zip(exam["items"], exam["rows"], strict=True):
            known[Path(lake.url, "exams", name, item["image"]).read_bytes(), row["question"]] = row["answer"]

    def reader(asked):
        if not asked.images:
            return "A"
        question, *options = asked.text.split("\n\n")[0].splitlines()
        answer = known[asked.images[0], question]
        return next((option[0] for option in options if option[3:] == answer), answer)

    with Server(reader) as server:
        sit(lake, server)
    found = experiments_sat(lake)
    assert Counter(sat.experiment for sat in found) == Counter(EXPERIMENTS)
    for sat in found:
        loaded, condition = load(lake, sat.evaluation), sat.experiment.condition
        marks = {}
        for one in loaded.answers:
            marks.setdefault(one.question.template, []).append(score(one.answer.response, one.key).correct)
        assert not loaded.missing and len(marks) == (40 if sat.experiment.anonymous else 53)
        for template, right in marks.items():
            assert len(right) == (BY_TEMPLATE[template].options if condition.options else 1)
            # Counterbalanced: always to say A is right exactly once.
            assert sum(right) == (len(right) if condition.image else int(condition.options)), template


@pytest.mark.parametrize(
    ("template", "right", "wrong"),
    [
        ("literacy_01", lambda key: f"${float(key) + 3:g}", lambda key: f"{float(key) + 4:g}"),
        ("literacy_03", lambda key: key.replace(" to ", "-"), lambda key: key.split()[0]),
        ("literacy_22", lambda key: f"{float(key[:3]) + 0.1:.1f}", lambda key: key[-3:]),
        ("literacy_48", lambda key: f"{float(key.split('%')[0]) + 1}%", lambda key: "0.5%"),
        ("literacy_49", lambda key: key[:-5], lambda key: "Hawaii"),
        ("literacy_49", lambda key: key[-3:-1], lambda key: "HI"),
        ("literacy_53", {"True": "Yes.", "False": "No."}.get, {"True": "no", "False": "yes"}.get),
        ("literacy_04", {"rising": "Up", "falling": "Fell", "steady": "flat"}.get, lambda key: "volatile"),
    ],
)
def test_open_answers_are_scored_as_the_paper_scores_them(generated, template, right, wrong):
    (row,) = (
        one for one in open_questions(generated.location, "literacy-7").rows() if one.template == template
    )
    (trial,) = trials(row, Condition(options=False))
    assert [score(words(row.answer), trial.key).correct for words in (right, wrong)] == [True, False]


def test_order_is_seeded_and_a_stopped_run_carries_on(lake, generated, tmp_path):
    flags = ("--experiment", 4, "--repeats", 2)
    with Server(lambda asked: "1") as server:
        sit(Lake(str(shutil.copytree(generated.url, tmp_path / "other"))), server, *flags, concurrency=1)
        whole = [asked.text for asked in server.asked]
    with Server(lambda asked: "1") as server:
        assert "carries on" in sit(lake, server, *flags, "--budget", 3, concurrency=1, expect=1).output
        assert 0 < len(server.asked) < 106
        assert "106 of 106" in sit(lake, server, *flags, concurrency=1).stdout
        assert [asked.text for asked in server.asked] == whole
    assert whole[::2] != whole[1::2] and whole[:53] != whole[53:]


def test_one_budget_covers_both_exams(lake):
    with Server(lambda asked: "A") as server:
        stopped = sit(lake, server, "--experiment", "4,5", "--budget", 8, concurrency=1, expect=1).output
    assert len(server.asked) >= 53 and f"${len(server.asked) / 10:.4f} is spent" in stopped
    assert {sat.experiment.number for sat in experiments_sat(lake)} == {4, 5}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (("--seed", -1), "not in the range"),
        (("--seed", 7, "run"), "put the flags after `run`"),
        (("run",), "name a model"),
        (("run", "--model", "openai/test", "--experiment", 6), "no experiment '6'"),
    ],
)
def test_wrong_usage_is_named(generated, line, words):
    assert words in invoke(generated, "literacy", *line, expect=2).output


def test_a_picture_that_a_repair_took_away_is_drawn_again(lake):
    ((path,),) = rows(lake, "SELECT min(image_path) FROM figures")
    whole = lake.blobs.get(path)
    Path(lake.url, path).write_bytes(whole[:100])
    invoke(lake, "repair")
    assert "Added literacy-7" in invoke(lake, "literacy", "--seed", 7).stdout
    assert lake.blobs.get(path) == whole
    assert "Papers to redo" not in invoke(lake, "repair").stdout
    assert rows(lake, "SELECT count(*) FROM figures") == [(12,)]
