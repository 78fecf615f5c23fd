import zipfile

import pytest
import xlsxwriter

from chartmine.errors import BadFile
from chartmine.twins.tables.cases import cases_of
from chartmine.twins.tables.data import Column, Data, read_data
from chartmine.twins.tables.scenes import CHARTS, Topic

CLEAN = Data("Day", ("Mon", "Tue"), (Column("Café", (1.5, 80)), Column("Depot", (None, 1200))))


def read(tmp_path, text, encoding="utf-8", **flags):
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    return read_data(tmp_path / "t.csv", **flags)


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("Day,Café,Depot\nMon,1.5,\nTue,80,1200", {}),
        ('Day,Café,Depot\r\nMon,1.5,NA\r\nTue,80,"1,200"\r\n', {"encoding": "cp1252"}),
        ("Orders, by day\n\n;Day;Café;Depot\n;Mon;1,5;\n;;;\n;Tue;80;1200\n;Source: till", {}),
        ("Day\tCafé\tDepot\nMon\t 1.5 \t-\nTue\t8e1\t1200\n", {"encoding": "utf-16"}),
        ("Day;Café;Depot\n;kg;kg\nMon;1,5;\nTue;80;1.200", {}),
        ("Series,Day,Value\nCafé,Mon,1.5\nCafé,Tue,80\nDepot,Tue,1200", {}),
        (",Day,Café,Depot,Note\n0,Mon,1.5,,x\n1,Tue,80,1200,y", {"x": "day", "series": ["café", "Depot"]}),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text, flags):
    assert read(tmp_path, text, **flags) == CLEAN


def test_a_workbook_with_two_tables_needs_its_sheet_named(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        for name, last in (("old", 5), ("new", 1200)):
            sheet = book.add_worksheet(name)
            for at, row in enumerate((["Orders"], ["Day", "Café", "Depot"], ["Mon", 1.5], ["Tue", 80, last])):
                sheet.write_row(at + 1, 1, row)
    assert read_data(tmp_path / "t.xlsx", sheet="new") == CLEAN
    with pytest.raises(BadFile, match="--sheet: 'old', 'new'"):
        read_data(tmp_path / "t.xlsx")


def as_xlsx(path, error):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate((["Day", "Café", "Depot"], ["Mon", 1.5], ["Tue", 80, 1200])):
            sheet.write_row(at, 0, row)
        sheet.write_formula("C2", "=B2/0", None, error)


def as_ods(path, error):
    def cell(text):
        failed = ' office:string-value="" calcext:value-type="error"' * (text == error)
        return (
            f'<table:table-cell office:value-type="string"{failed}><text:p>{text}</text:p></table:table-cell>'
        )

    rows = (["Day", "Café", "Depot"], ["Mon", 1.5, error], ["Tue", 80, 1200])
    table = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="s">{table}</table:table>')


@pytest.mark.parametrize("save", [as_xlsx, as_ods])
def test_a_formula_that_failed_is_named_and_only_na_is_a_gap(tmp_path, save):
    save(tmp_path / "gap", "#N/A")
    assert read_data(tmp_path / "gap") == CLEAN
    save(tmp_path / "failed", "#DIV/0!")
    with pytest.raises(BadFile, match="line 2: the cell under 'Depot' holds the error #DIV/0!"):
        read_data(tmp_path / "failed")


def test_a_unit_in_every_heading_is_not_part_of_the_names(tmp_path):
    found = read(tmp_path, "t,Atlas (ms),Beacon (ms)\n1,80,120")
    assert (found.unit, [one.name for one in found.columns]) == ("ms", ["Atlas", "Beacon"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "needs a header"),
        ("1,80,120\n2,80,120", "needs a header"),
        ("t;Ay;Bee\n1;1,200;5", "line 2: 1,200 may mean two things"),
        ("t;Ay;Bee\n1;1.200;5", "line 2: 1.200 may mean two things"),
        ("t;Ay;Bee\n1;1.5;2,5", "line 2: 1.5 has a decimal point"),
        ("t,Ay,Bee\n1,80,120\n2,80,lots", "line 3: 'lots' is not a plain number"),
        ("t,Ay,Bee\n1,#DIV/0!,#REF!\n2,80,120", "line 2: the cell under 'Ay' holds the error"),
        ("t,Ay,Bee\n#REF!,80,120", "line 2: the cell under 't' holds the error"),
        ("t,Ay,Bee\n1,80,120\n2,80,", "line 3: the last position has no value for 'Bee'"),
        ("t,Ay,Bee\n1,80,120\nTotal,80,120", "line 3: the row 'Total'"),
        ("t,Ay,Bee\n1,80,120,7", "line 2: a cell has no heading"),
        (",t,Ay,Bee\n0,5,80,120\n1,6,80,120", "--x"),
        ("t,Ay,ay\n1,80,120", "a name of its own"),
        ("t,Ay,Bee\n1,10,120\n2,119,120", "too close to tell apart"),
        ("t,Ay,Bee\nBee's launch,80,120", "would give away the name 'Bee'"),
        ("t,Ay,Bee\n1,0,120", "the last bar of Ay"),
        ("t,Ay,東京\n1,80,120", "font lacks"),
        ("t,Blue,Orange\n1,80,120", "could not be told from"),
        ("t,None,Dropout\n1,80,120", "could not be told from"),
    ],
)
def test_a_table_that_would_give_a_doubtful_key_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(BadFile, match=cause):
        cases_of({"t": read(tmp_path, text)}, Topic(), CHARTS)
