import pytest

from chartmine.crawl.ids import ArxivId, parse_id


@pytest.mark.parametrize(
    ("text", "paper_id", "version"),
    [
        ("2401.01234", "2401.01234", None),
        (" 0704.0001v12\n", "0704.0001", 12),
        ("arXiv:1412.6980v9 [cs.LG]", "1412.6980", 9),
        ("ARXIV: 1501.00001", "1501.00001", None),
        ("cs/0112017v1", "cs/0112017", 1),
        ("math.GT/0309136", "math/0309136", None),
        ("https://arxiv.org/abs/cond-mat.mes-hall/0601001", "cond-mat/0601001", None),
        ("https://arxiv.org/abs/2401.01234?context=cs.CV", "2401.01234", None),
        ("http://www.arxiv.org/pdf/2401.01234v2.pdf#page=3", "2401.01234", 2),
        ("arxiv.org/html/2401.01234v3/", "2401.01234", 3),
        ("https://export.arxiv.org/src/hep-th%2F9901001", "hep-th/9901001", None),
        ("https://arxiv.org/e-print/2401.01234", "2401.01234", None),
        ("https://doi.org/10.48550/arXiv.2401.01234", "2401.01234", None),
        ("doi:10.48550/ARXIV.CS/0112017", "cs/0112017", None),
        ("oai:arXiv.org:cs/0112017", "cs/0112017", None),
        ("CoRR abs/2401.01234", "2401.01234", None),
    ],
)
def test_an_id_is_read_however_it_is_written(text, paper_id, version):
    assert parse_id(text) == ArxivId(paper_id, version)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "2401.0123",
        "1412.06980",
        "704.0001",
        "0612.0001",
        "2413.01234",
        "2401.00000",
        "2401.01234v0",
        "2401.01234.tar.gz",
        "papers/2401.01234",
        "notes/0112017",
        "https://example.org/abs/2401.01234",
        "10.1145/3292500.3330701",
    ],
)
def test_what_names_no_paper_is_not_an_id(text):
    assert parse_id(text) is None


def test_an_id_prints_as_arxiv_writes_it():
    assert [str(ArxivId("cs/0112017", 2)), str(ArxivId("2401.01234"))] == ["cs/0112017v2", "2401.01234"]
