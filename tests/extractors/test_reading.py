import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import rc_context

from extractors.reading import read_graphics
from storage.records.geometry import PageView
from storage.records.reading import Reading
from tests.extractors.drawing import UP, X, bare_pdf, chart, pdf_of, read_pdf, values


@pytest.fixture(scope="module")
def pdf():
    figure, axes = chart()
    axes.plot(X, UP, marker="o", label="ours")
    axes.legend()
    with rc_context({"pdf.compression": 0}):
        return pdf_of(figure)


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (b"", "bad_graphic"),
        (b"not a PDF", "bad_graphic"),
        (bare_pdf("(x) (y) m S"), "bad_graphic"),
        (bare_pdf(""), "no_shapes"),
        (bare_pdf("10 10 90 60 re S"), "no_text"),
        (bare_pdf("10 10 90 60 re S BT /F 9 Tf 30 30 Td (Encoder) Tj ET"), "no_edges"),
        (bare_pdf("/X Do", form="/X Do"), "over_limit"),
    ],
    ids=["empty", "text", "wrong operands", "blank", "box", "diagram", "endless"],
)
def test_file_that_is_no_chart_abstains_and_spares_the_others(pdf, source, reason):
    bad, good = read_graphics([(source, PageView()), (pdf, PageView())])
    assert (bad.status, bad.reason, good.status) == ("abstained", reason, "read")
    assert bad.detail


def test_missing_page_abstains(pdf):
    assert read_pdf(pdf, page=3).reason == "bad_graphic"


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(place=st.floats(0, 0.6), junk=st.sampled_from([b"Q Q", b"0 0 0", b"9" * 40, b"(", b"/Z Do", b"-"]))
def test_damaged_file_still_gives_a_reading(pdf, place, junk):
    start = int(place * len(pdf))
    reading = read_pdf(pdf[:start] + junk + pdf[start + len(junk) :])
    assert msgspec.json.decode(msgspec.json.encode(reading), type=Reading) == reading


def test_crop_hides_the_points_outside_it(pdf):
    (series,) = read_pdf(pdf, crop=(0, 0, 300, 259)).panels[0].series
    assert (values(series), series.hidden) == (UP, (4,))
