import json
import shutil
import subprocess
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from chartmine.review.files import push
from chartmine.review.records import Refused
from tests.chartmine.review.files.batches import FRAGILE, fill_workbook, read_table, save_table
from tests.made_up import made_up_lake, rows

EVERY = len(FRAGILE) + 1


def states(lake):
    return dict(rows(lake, "SELECT review_state, count(*) FROM review_states GROUP BY 1"))


def filled(out, *cells):
    table = read_table(out.csv)
    return [row | (cells[n] if n < len(cells) else {}) for n, row in enumerate(table)]


def test_pushing_twice_changes_nothing_and_a_changed_row_supersedes(out, lake, tmp_path):
    def pushed(*verdicts):
        table = filled(out, *({"verdict": verdict, "reason": verdict and "other"} for verdict in verdicts))
        return push(lake, save_table(tmp_path / "a.csv", table))

    first = pushed("accept", "accept", "reject_figure")
    assert (first.new, first.undecided) == ({"accept": 2, "reject_figure": 1}, EVERY - 3)
    assert pushed("accept", "accept", "reject_figure").new == {}
    changed = pushed("reject", "", "undo")
    assert (changed.superseded, changed.cleared) == (2, ("line 3",))
    assert states(lake) == {"rejected": 1, "reviewed": 1, "unreviewed": EVERY - 2}
    assert pushed("accept").new == {"accept": 1}
    assert rows(lake, "SELECT verdict, count(*) FROM review.standing GROUP BY 1") == [("accept", 2)]


def test_every_bad_row_is_named_and_nothing_is_stored(out, lake, tmp_path):
    table = filled(
        out,
        {"verdict": "accept"},
        {"verdict": "acept"},
        {"verdict": "reject"},
        {"verdict": "accept", "item": ""},
        {"verdict": "accept", "item": "item-0-0123456789"},
        {"new_answer": "3"},
    )
    table.append(table[0] | {"verdict": "reject", "reason": "other"})
    with pytest.raises(Refused) as refusal:
        push(lake, save_table(tmp_path / "a.csv", table, above="Ann's batch\r\n"))
    faults = str(refusal.value).splitlines()[1:]
    assert [int(fault.split()[1].strip(":")) for fault in faults] == [4, 5, 6, 7, 8, EVERY + 3]
    assert "did you mean accept" in faults[0]
    assert rows(lake, "FROM reviews") == []


@pytest.mark.parametrize(
    "saving",
    [
        {"delimiter": ";", "encoding": "cp1252", "above": "sep=;\r\n\r\n"},
        {"delimiter": "\t", "encoding": "utf-16"},
    ],
)
def test_a_csv_comes_back_sorted_rearranged_and_in_another_encoding(out, tmp_path, saving):
    table = sorted(filled(out, *[{"verdict": " Accept "}] * EVERY), key=lambda row: row["answer"])
    table = [
        {"mine": "é"} | {name.title().replace("_", " "): row[name] for name in reversed(row)} for row in table
    ]
    table.insert(3, dict.fromkeys(table[0], ""))
    assert push(out.lake, save_table(tmp_path / "a.txt", table, **saving), dry_run=True).new == {
        "accept": EVERY
    }


def retyped(row):
    """Each open question gets the next one's fragile answer."""
    if row["options"]:
        return {"verdict": "edit", "new_answer": "007"}
    return {"verdict": "edit", "new_answer": FRAGILE[(int(row["question"][5:-1]) + 1) % len(FRAGILE)]}


def test_fragile_answers_typed_in_a_workbook_become_keys_as_typed(out, lake, tmp_path):
    push(lake, fill_workbook(out.xlsx, tmp_path / "a.xlsx", retyped))
    made = rows(lake, "SELECT answer FROM questions WHERE origin = 'reviewer'")
    assert sorted(answer for (answer,) in made) == sorted([*FRAGILE, "007"])


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("form", ["ods", "xlsx", "xls", "csv"])
def test_what_libreoffice_saves_says_the_same(out, lake, tmp_path, form):
    typed = fill_workbook(out.xlsx, tmp_path / "a.xlsx", lambda row: {"verdict": "accept"})
    push(lake, typed)
    as_csv = save_table(
        tmp_path / "b.csv", filled(out, *[{"verdict": "accept"}] * EVERY), "utf-8-sig", quoting=1
    )
    office = [
        "soffice",
        f"-env:UserInstallation={tmp_path.as_uri()}/profile",
        "--headless",
        "--convert-to",
        form,
    ]
    subprocess.run([*office, "--outdir", tmp_path / "saved", typed, as_csv], check=True, capture_output=True)
    for name in "ab":
        assert push(lake, tmp_path / "saved" / f"{name}.{form}").unchanged == EVERY


def test_a_shard_comes_back_with_lists_and_empty_floats(out, tmp_path):
    records = pq.read_table(out.parquet).to_pylist()
    for record in records:
        edit = (
            {"verdict": "edit", "new_options": ["x|y", "z"]} if record["options"] else {"verdict": "accept"}
        )
        record.update(edit, new_tolerance=float("nan"))
    pq.write_table(pa.Table.from_pylist(records), tmp_path / "a.parquet")
    pushed = push(out.lake, tmp_path / "a.parquet", dry_run=True)
    assert pushed.new == {"accept": EVERY - 1, "edit": 1}
    assert [(edit.field, edit.after) for edit in pushed.edits] == [("options", "x|y | z")]


def annotation(verdict, by=1, at="2026-01-01T00:00:00Z", cancelled=False, **texts):
    result = [
        {"from_name": "verdict", "to_name": "picture", "type": "choices", "value": {"choices": [verdict]}}
    ]
    result += [
        {"from_name": name, "type": "textarea", "value": {"text": [text]}} for name, text in texts.items()
    ]
    return {
        "result": result,
        "completed_by": by,
        "updated_at": at,
        "was_cancelled": cancelled,
        "lead_time": 4.5,
    }


def test_label_studio_gives_each_annotators_last_word_and_no_skips(out, lake, tmp_path):
    tasks = [task | {"id": 100 + n} for n, task in enumerate(json.loads(out.json.read_bytes()))]
    later = annotation("edit", at="2026-01-02T00:00:00Z", new_question="Why?")
    tasks[0]["annotations"] = [later, annotation("accept")]
    tasks[1]["annotations"] = [annotation("accept", cancelled=True)]
    tasks[2]["annotations"] = [annotation("accept", new_answer="left in a hidden box")]
    (path := tmp_path / "export.json").write_text(json.dumps(tasks))
    assert push(lake, path).new == {"edit": 1, "accept": 1}
    assert rows(lake, "SELECT DISTINCT reviewer, seconds FROM reviews") == [("ann", 4.5)]
    tasks[2]["annotations"].append(annotation("reject_figure", by=2))
    path.write_text(json.dumps(tasks))
    with pytest.raises(Refused, match=r"task 102 .* decided otherwise"):
        push(lake, path)


def test_a_file_from_another_lake_is_refused(out, tmp_path):
    with pytest.raises(Refused, match="was not pulled from the lake"):
        push(made_up_lake(tmp_path / "other"), out.csv)


@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "json", "csv", "html"])
def test_a_file_that_is_cut_short_or_the_wrong_one_is_refused(out, tmp_path, suffix):
    (path := tmp_path / f"a.{suffix}").write_bytes(getattr(out, suffix).read_bytes()[:-9])
    with pytest.raises(Refused):
        push(out.lake, path)


def test_oversized_files_are_refused_unread(out, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2**31)
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(65 * 2**20))
    with zipfile.ZipFile(tmp_path / "filled.ods", "w") as archive:
        cell = '<table:table-cell office:value-type="float" office:value="1" table:number-columns-repeated="60"/>'
        archive.writestr("content.xml", f'<table:table-row table:number-rows-repeated="1000000">{cell}')
    book = openpyxl.load_workbook(out.xlsx)
    book["Review"]["XFD1048576"] = "stray"
    book.save(tmp_path / "far.xlsx")
    for name, message in {
        "huge.csv": "at most 64 MiB",
        "bomb.xlsx": "unpacks to",
        "far.xlsx": "column 16,384",
        "filled.ods": "row 1,000,000 and column 60",
    }.items():
        with pytest.raises(Refused, match=message):
            push(out.lake, tmp_path / name)


def test_a_formula_that_failed_in_a_workbook_is_not_taken_for_an_empty_cell(out, lake, tmp_path):
    book = openpyxl.load_workbook(out.xlsx)
    cells = {name.value: cell for name, cell in zip(*list(book["Review"].rows)[:2], strict=True)}
    cells["verdict"].value, cells["new_question"].value = "edit", "What is it then?"
    cells["new_answer"].value = "#NAME?"
    book.save(tmp_path / "filled.xlsx")
    with pytest.raises(Refused, match="took `new_answer` for a formula"):
        push(lake, tmp_path / "filled.xlsx")
