"""A lake whose answers spreadsheets like to mangle, and a reviewer's hand on its files."""

import csv
import io

import openpyxl

from storage.lake import Lake
from tests.made_up import attempt, paper_attempts, question, rows

FRAGILE = [
    "1-2",
    "007",
    "TRUE",
    "1e5",
    "=1+1",
    "-5",
    "3/4",
    "50%",
    "'quoted",
    "@x;=2+2",
    "<r>x</r>",
    "α ≤ β",
    "0.50",
]
HOSTILE = '=HYPERLINK("x") <script>alert(1)</script> "{{ 7*7 }}",\nthen?'


def fragile_lake(path):
    """Its ids look like numbers."""
    lake = Lake(str(path), create=True)
    lake.commit(paper_attempts(lake, "p0", figures=1, questions=0, title=HOSTILE))
    shared = {"image_path": rows(lake, "SELECT image_path FROM figures")[0][0]}
    asked = [
        question(f"{n:04}e12", format="open", options=(), answer=answer, question=f"Open {n}?", **shared)
        for n, answer in enumerate(FRAGILE)
    ]
    asked.append(
        question("1" * 24, question=HOSTILE, options=("B", "007", "1-2", "x|y"), answer="x|y", **shared)
    )
    lake.commit([attempt("p0", *asked, stage="questions", generation=2)])
    return lake


def read_table(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def save_table(path, table, encoding="utf-8", above="", **dialect):
    file = io.StringIO()
    writer = csv.DictWriter(file, list(table[0]), **dialect)
    writer.writeheader()
    writer.writerows(table)
    path.write_bytes((above + file.getvalue()).encode(encoding, "replace"))
    return path


def fill_workbook(source, path, fill):
    """`fill` takes a row by column name, and returns the cells to type."""
    book = openpyxl.load_workbook(source)
    header, *lines = book["Review"].rows
    for line in lines:
        cells = {name.value: cell for name, cell in zip(header, line, strict=True)}
        for name, value in fill({name: cell.value for name, cell in cells.items()}).items():
            cells[name].value = value
            if isinstance(value, str):
                cells[name].data_type = "s"
    book.save(path)
    return path
