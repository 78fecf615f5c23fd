from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartmine.crawl.lists import read_ids, read_list
from chartmine.errors import UsageError
from tests.workbooks import workbook

BOTH = ["2401.01234", "cs/0112017v2"]


@pytest.fixture
def read(tmp_path):
    def written(text, name="papers.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return [str(found) for found in read_list(tmp_path / name)]

    return written


@pytest.mark.parametrize("name", ["papers.csv", "papers.txt"])
@pytest.mark.parametrize(
    "text",
    [
        "2401.01234\ncs/0112017v2",
        "2401.01234, cs/0112017v2\r\n",
        "Reading list\n\n# 2301.00001 was dull\narXiv: 2401.01234  # not 2301.00002\n\ncs/0112017v2\n2401.01234\n",
        "2401.01234\ncs/0112017v2 An old paper, on agents\n",
        "- [A paper](https://arxiv.org/abs/2401.01234).\n- <https://arxiv.org/pdf/cs/0112017v2.pdf>\n",
        'title,link\n"Nets, after 2301.00001\nand more",arxiv.org/abs/2401.01234\n,\nOld,cs/0112017v2\n',
        "My papers;;\n;;\nNr;Titel;arXiv\n1;Über, unter;2401,01234\n2;Alt;cs/0112017v2\nSumme;2;\n",
        'id,title\n2401.01234,"Unclosed\ncs/0112017v2,Old\n',
        "cites\tarxiv_id\n2301.00001\t'2401.01234\n2301.00002\tcs/0112017v2\n",
        "| id | score |\n|---|---|\n| 2401.01234 | 2401.5 |\n| cs/0112017v2 | 3 |\n",
    ],
)
def test_a_list_is_read_as_people_keep_it(read, text, name):
    assert read(text, name) == BOTH


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_windows_encodings_are_read(read, encoding):
    assert read("2401.01234,Café\r\ncs/0112017v2,Thé\r\n", encoding=encoding) == BOTH


def test_of_one_paper_the_newest_version_asked_for_is_kept(read):
    assert read("2401.01234v1 2401.01234v3 2401.01234v2 1412.6980v1 1412.6980") == [
        "2401.01234v3",
        "1412.6980",
    ]


def test_zeros_that_a_spreadsheet_dropped_are_restored_aloud(read, caplog):
    assert read("id\n2401.01234\n2401.0123\n704.001\n") == ["2401.01234", "2401.01230", "0704.0010"]
    assert "line 3: 2401.0123 is 2401.01230" in caplog.text


def test_a_leading_zero_is_restored_in_any_list(read):
    assert read("704.0001\n", "papers.txt") == ["0704.0001"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("2401.01234\n2401.0123\n", "typed.txt"),
        ("2402.05670\n2401.0123\n", "another-kept-its-zero.csv"),
        ("id\n2401.0123\n2402.0567\n", "all-rounded.csv"),
        ("1412.6981\n2401.0123\n", "rounded-to-four-places.csv"),
    ],
)
def test_a_short_id_is_refused_where_a_spreadsheet_does_not_explain_it(read, text, name):
    with pytest.raises(UsageError, match=r"line 2: 2401.0123 is too short: 2401.01230 .* 2401.00123"):
        read(text, name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2401.01234\nhttps://arxiv.org/abs/2401.0123\n", "line 2: .* is not an arXiv id"),
        ("id,title\n2413.01234,A\n2401.01234,B\n", "line 2: '2413.01234' is not an arXiv id"),
        ("a,b\n2401.01234,2401.01235\n", "line 2 names several papers"),
        ("title\nNothing here\n", "no arXiv id or link"),
        ("PK\x03\x04", "not a workbook that can be read"),
    ],
)
def test_a_faulty_list_is_refused_with_its_cause(read, text, message):
    with pytest.raises(UsageError, match=message):
        read(text)


def test_a_workbook_gives_the_ids_of_its_one_sheet_with_any(tmp_path):
    accepted = [["Accepted"], ["Title", "arXiv"], ["A\nB", 2401.0123], ["C", 2401.01234], ["D", "cs/0112017"]]
    path = tmp_path / "papers.xlsx"
    path.write_bytes(workbook([["Notes"]], accepted))
    assert [*map(str, read_list(path))] == ["2401.01230", "2401.01234", "cs/0112017"]
    path.write_bytes(workbook(accepted, accepted))
    with pytest.raises(UsageError, match="'Sheet1', 'Sheet2' may hold ids"):
        read_list(path)


def test_a_list_cut_in_the_middle_of_a_letter_is_refused(tmp_path):
    (tmp_path / "ids").write_bytes("2401.01234\n".encode("utf-16")[:-1])
    with pytest.raises(UsageError, match="not in the encoding"):
        read_list(tmp_path / "ids")


def test_rows_without_an_id_are_named(read, caplog):
    assert read("id,title\nn/a,A\n2401.01234,B\n,C\n") == ["2401.01234"]
    assert "no arXiv id: line 2; line 4" in caplog.text


def test_typed_ids_are_never_repaired():
    assert [str(found) for found in read_ids(["arXiv:2401.01234", "cs/0112017v2", "2401.01234"])] == BOTH
    with pytest.raises(UsageError, match=r"write 0704\.0001; 'paper' is not an arXiv id"):
        read_ids(["704.0001", "paper"])


PIECES = [*BOTH, "2401.012", "id", "arXiv:", "Nets", *',;|\t \n\n\r"#\0']


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_a_list_gives_only_ids_that_it_holds_or_is_refused(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text(text)
    with suppress(UsageError):
        assert all(found.paper_id.rstrip("0") in text for found in read_list(path))
