import csv
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from chartmine.evaluation.running import load
from tests.chartmine.evaluation.scoring.scoring import OPTIONS, row, scored_rows, totals, write_jsonl
from tests.chartmine.export.making import export
from tests.command import invoke
from tests.made_up import made_up_lake

ROWS = [
    row("001", "choice", "Adam", "SGD starts well.\nFinal answer: **B.**", tolerance=None),
    row("002", "choice", "Lion", "A or D", tolerance=None),
    row("003", "true_false", "False", "No, it is not.", tolerance=None),
    row("004", "open", "12.5", "12.7", tolerance=0.25),
    row("005", "open", "2-6", "between 0 and 4", tolerance=None),
    row("006", "open", "Zürich", "zürich", tolerance=None),
    row("007", "open", "7", None, tolerance=None),
]
VERDICTS = [True, False, True, True, False, True, False]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CHARTMINE_LAKE", raising=False)


def write_csv(path, rows=ROWS, above="", encoding="utf-8", head=str, **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        file.write(above)
        cells = ((one | {"options": json.dumps(one["options"])}).values() for one in rows)
        csv.writer(file, **dialect).writerows([map(head, rows[0]), *cells])
    return path


def test_totals_and_rows_need_no_lake(tmp_path):
    path = write_jsonl(tmp_path / "r.jsonl", ROWS)
    found, rows = totals(path), scored_rows(path)
    assert [found[name] for name in ("n", "correct", "accuracy", "unparsed")] == [7, 4, 4 / 7, 2]
    assert [one["parsed"] for one in rows] == ["Adam", None, "False", 12.7, [0, 4], "zürich", None]
    assert [one["correct"] for one in rows] == VERDICTS
    assert (rows[3]["relative_error"], rows[4]["dice"]) == pytest.approx((0.016, 0.5))
    assert "dice" not in rows[3]
    assert "57.1%" in invoke("score", path).stdout
    assert not (tmp_path / "lake").exists()


def decimal_commas(path):
    rows = [*ROWS[:3], row("004", "open", "12,5", "12,7", tolerance="0,25"), *ROWS[4:]]
    write_csv(path, rows, delimiter=";")


@pytest.mark.parametrize(
    "save",
    [
        write_csv,
        lambda path: write_csv(path, above="Run of Monday\n\n", encoding="utf-8-sig", delimiter=";"),
        lambda path: write_csv(path, encoding="utf-16", head=lambda name: name.title(), delimiter="\t"),
        decimal_commas,
        lambda path: path.write_text(json.dumps(ROWS, indent=2)),
        lambda path: pq.write_table(pa.Table.from_pylist(ROWS), path),
    ],
)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, save):
    save(tmp_path / "responses")
    assert scored_rows(tmp_path / "responses") == scored_rows(write_jsonl(tmp_path / "r.jsonl", ROWS))


def test_a_perfect_responder_gets_all_a_random_one_chance_and_a_silent_one_nothing(tmp_path):
    rng = random.Random(0)
    keys = [("choice", rng.choice(OPTIONS)) for _ in range(800)]
    keys += [("true_false", rng.choice(["True", "False"])) for _ in range(800)]
    keys += [("open", answer) for answer in ("0", "-1.5", "2015", "3-9", "Adam", "It falls and then rises")]

    def sit(respond):
        rows = [row(f"q{n}", form, answer, respond(form, answer)) for n, (form, answer) in enumerate(keys)]
        return totals(write_jsonl(tmp_path / "r.jsonl", rows))

    assert sit(lambda form, answer: answer)["accuracy"] == 1
    silent = sit(lambda form, answer: "")
    assert (silent["accuracy"], silent["unparsed"], silent["open_points"]["value"]) == (0, len(keys), 0)
    guessed = sit(lambda form, answer: rng.choice("ABCD" if form == "choice" else ["True", "False"]))[
        "formats"
    ]
    assert guessed["choice"]["accuracy"] == pytest.approx(0.25, abs=0.04)
    assert guessed["true_false"]["accuracy"] == pytest.approx(0.5, abs=0.04)


def test_every_bad_row_is_named_and_nothing_is_written(tmp_path):
    bad = [
        row("a", "essay", "x", "x"),
        row("b", "choice", "Adagrad", "A"),
        row("c", "choice", 1, "A"),
        row("d", "true_false", "maybe", "True"),
        row("e", "open", "3", "3", tolerance=-1),
        row("f", "open", None, ""),
        row("", "open", "3", "3"),
    ]
    path = write_jsonl(tmp_path / "r.jsonl", [ROWS[0], *bad])
    path.write_text(path.read_text() + '{"question_id": "cut sho')
    message = invoke("score", path, "--rows", "out.jsonl", expect=1).stderr
    assert [f"line {n}:" in message for n in range(1, 10)] == [False] + [True] * 8
    assert not (tmp_path / "out.jsonl").exists()


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        (b"", 1, "no rows"),
        (b'{"question_id": "a", "answer": "1"}', 1, "no column `response`"),
        (b"question_id,response\na,1\n", 2, "--against"),
        (b"question_id,format,answer,response\na,open,1200,1,200\n", 1, "more cells than the header"),
        (b'question_id,format,answer,response\na,open,1,"cut', 1, "cut short"),
        (b"question_id;format;answer;response\na;open;1,5;1\nb;open;1,200;1\n", 1, "may mean two things"),
        (b"PAR1 and no more", 1, "not a whole Parquet file"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, status, cause):
    (tmp_path / "r").write_bytes(content)
    assert cause in invoke("score", "r", expect=status).stderr


def test_rows_never_overwrite_the_responses(tmp_path):
    path = write_jsonl(tmp_path / "r.jsonl", ROWS)
    invoke("score", path, "--rows", "r.jsonl", expect=2)
    assert totals(path)["n"] == len(ROWS)


def test_ids_and_responses_are_enough_against_a_version(tmp_path):
    lake = made_up_lake(tmp_path / "lake")
    folder = export(lake).folder
    given = [
        {"question_id": "p0-f0-q0", "response": "B"},
        {"question_id": "p0-f0-q1", "response": "B", "answer": "4"},
        {"question_id": "p0-f0-q2", "response": "B", "options": ["2", "3", "4", "1"]},
    ]
    path = write_jsonl(tmp_path / "r.jsonl", given)
    assert [one["correct"] for one in scored_rows(path, "--against", "v1")] == [True, True, False]
    assert totals(path, "--against", folder, "--lake", "absent")["missing"] == 3
    invoke("score", path, "--against", "v1", "--save", "mine", expect=2)
    kept = invoke("score", write_jsonl(path, given[:2]), "--against", "v1", "--save", "mine").stderr
    name = kept.partition("Kept as the evaluation ")[2].partition(".\n")[0]
    assert [one.answer.response for one in load(lake, name).answers] == ["B", "B"]
    write_jsonl(path, [{"question_id": "other", "response": "B"}])
    assert "v1 has no question 'other'" in invoke("score", path, "--against", "v1", expect=1).stderr
