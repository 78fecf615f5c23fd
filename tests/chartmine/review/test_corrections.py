import pytest

from chartmine.errors import BadFile
from chartmine.review.corrections import read_corrections
from classifiers.corrections import Correction
from tests.workbooks import workbook


def read(tmp_path, text):
    (tmp_path / "file").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_corrections(tmp_path / "file")


@pytest.mark.parametrize(
    "text",
    [
        'graphic_id,kind,chart_types\na,data_chart,"line, stacked_bar"\nb,other,\n',
        "\ufeffOur review\r\n\r\nFigure ID;Kind;Types\r\na;Data chart;Stacked bar|line\r\n;;\r\nb;other\r\n",
        'id\tkind\tchart_types\na\tdata_chart\t["line", "stacked_bar"]\nb\tother\t["pie"]\n',
        '{"graphic_id": "a", "kind": "data_chart", "chart_types": ["line", "stacked_bar"]}\n\n'
        '{"graphic_id": null, "figure_id": "b", "kind": "other", "chart_types": null}',
        '[{"id": "a", "Kind": "Data chart.", "types": ["line", "stacked_bar"]},\n{"id": "b", "kind": "other"}]',
        "id|kind|types\ra|data_chart|line;stacked_bar\rb|other".encode("utf-16"),
        "id,kind,types,note\na,data_chart,line|stacked_bar,café\nb,other".encode("cp1252"),
        workbook(
            [
                ["Our review"],
                ["ID", "Kind", "Types"],
                ["a", "data_chart", "line, stacked bar"],
                ["b", "other"],
            ]
        ),
    ],
    ids=lambda text: ascii(text[:4]),
)
def test_corrections_are_read_as_people_save_them(tmp_path, text):
    assert read(tmp_path, text) == [
        Correction("a", "data_chart", ("line", "stacked_bar")),
        Correction("b", "other"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,kind\na,other\nb,chart", "line 3: 'chart' is not a kind"),
        ("id,kind,types\na,data_chart,lines", "line 2: 'lines' is not a chart type"),
        ("id,kind,types\na,data_chart,line,bar", "line 2: it has more cells"),
        ("name,kind\na,other", "line 2: a correction needs"),
        ("a,other", "heads the column `kind`"),
        ('{"id": "a", "kind": "other"}\n{', "line 2: it is not one JSON object"),
        ("id,kind".encode("utf-16"), "no rows"),
    ],
)
def test_a_bad_file_is_refused_with_the_place(tmp_path, text, message):
    with pytest.raises(BadFile, match=message):
        read(tmp_path, text)
