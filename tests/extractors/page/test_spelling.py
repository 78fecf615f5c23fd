import matplotlib as mpl
import pytest
from matplotlib.patches import PathPatch
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D
from playa.document import Document

from extractors.page import load_page
from extractors.page.fonts import Typeface
from extractors.page.model import UNKNOWN
from storage.records.geometry import PageView
from tests.extractors.drawing import bare_pdf, chart, pdf_of


def words(pdf):
    return [text.text for text in load_page(pdf, PageView()).texts]


def shown(string, x=20, y=50, size=12):
    return f"BT /F {size} Tf {x} {y} Td ({string}) Tj ET "


def with_font(font, string):
    """The second /Font entry of the resources replaces the first."""
    return bare_pdf(shown(string), more=f"/Font << /F << /Type /Font /Subtype /Type1 {font} >> >>")


@pytest.mark.parametrize(
    ("name", "string", "spelled"),
    [
        ("TeX-matha10", "pq", "()"),
        ("CMSY10", "fNg", "{N}"),
        ("Cmmi10", "0:8", "0.8"),
    ],
)
def test_symbol_font_is_not_read_as_the_letters_in_whose_places_its_glyphs_are(name, string, spelled):
    descriptor = f"/FontDescriptor << /FontName /{name} /Flags 32 >>"
    font = f"/BaseFont /{name} /Encoding /WinAnsiEncoding /FirstChar 0 /Widths [{'500 ' * 128}] {descriptor}"
    assert words(with_font(font, string)) == [spelled]


def test_ligature_that_is_mapped_to_its_first_letter_is_read_in_full():
    figure, axes = chart()
    axes.set_axis_off()
    figure.text(0.3, 0.5, "traf\ufb01c lights")
    with mpl.rc_context({"pdf.fonttype": 42, "pdf.compression": 0}):
        pdf = pdf_of(figure)
    lying = pdf.replace(b"<fb01>]", b"<0066>]")
    assert lying != pdf
    assert words(lying) == ["traffic lights"]


def test_text_under_a_white_box_is_not_woven_into_the_text_on_it():
    assert words(bare_pdf(shown("kalman") + "1 g 15 45 80 20 re f 0 g " + shown("joint"))) == ["joint"]


def test_clipped_text_is_not_woven_into_the_text_in_its_place():
    assert words(bare_pdf("q 0 0 200 20 re W n " + shown("400") + "Q " + shown("commits"))) == ["commits"]


def test_words_printed_over_each_other_are_unknown():
    (word,) = words(bare_pdf("BT /F 12 Tf 20 50 Td (kalman) Tj 1 0 Td (joint) Tj ET"))
    assert UNKNOWN in word


def test_shadow_does_not_double_the_letters():
    assert words(bare_pdf(shown("hello") + shown("hello", 20.4, 50.4))) == ["hello"]


def test_underscore_drawn_as_a_rule_is_spelled():
    content = shown("ab") + "0.4 w 34 50.2 m 38 50.2 l S " + shown("cd", 38.2)
    assert words(bare_pdf(content)) == ["ab_cd"]


def test_fraction_is_not_read_as_scripts():
    content = shown("x") + shown("1", 27, 55, 8) + "0.4 w 27 53 m 31.4 53 l S " + shown("2", 27, 46, 8)
    assert all(UNKNOWN in word for word in words(bare_pdf(content)))


def test_one_outlined_letter_before_typeset_words_is_not_dropped():
    figure, axes = chart()
    axes.set_axis_off()
    place = Affine2D().translate(91, 100).scale(1 / 72) + figure.dpi_scale_trans
    figure.add_artist(PathPatch(TextPath((0, 0), "τ", size=10), transform=place, color="black", lw=0))
    figure.text(100 / 72, 100 / 72, "(test set)", transform=figure.dpi_scale_trans)
    assert words(pdf_of(figure)) in (["τ (test set)"], [f"{UNKNOWN} (test set)"])


@pytest.mark.parametrize(("source", "spelled"), [(r"$f(\hat{x})$", "f(x̂)"), ("$x_{ab}^{cd}$", "x_{ab}^cd")])
def test_accents_and_scripts_stay_with_their_letters(source, spelled):
    figure, axes = chart()
    axes.set_axis_off()
    figure.text(0.5, 0.5, source)
    assert words(pdf_of(figure)) == [spelled]


def test_subscript_as_large_as_its_letter_is_a_subscript():
    content = "BT /F 10 Tf 20 50 Td (p) Tj 5.6 -3 Td (n) Tj 5.6 3 Td (=1) Tj ET"
    assert words(bare_pdf(content)) == ["p_n=1"]


def test_line_that_lost_a_script_is_not_whole():
    content = "BT /F 10 Tf 20 50 Td (ab) Tj 11.2 -7 Td (n) Tj 5.6 7 Td (=1) Tj ET"
    assert UNKNOWN in words(bare_pdf(content))[0]


def test_raised_ring_joins_its_letter():
    content = r"BT /F 10 Tf 20 50 Td (in ) Tj 12.2 2 Td (\312) Tj -1.6 -2 Td (A) Tj ET"
    assert words(bare_pdf(content)) == ["in Å"]


def test_small_number_under_a_title_is_no_subscript():
    assert words(bare_pdf(shown("0.1", 40, 46, 8) + shown("Results by setting"))) == [
        "0.1",
        "Results by setting",
    ]


def test_symbol_that_its_font_calls_a_space_is_unknown():
    pairs = "<2b> <0020> <46> <0046> <47> <0047>"
    chars = f"1 begincodespacerange <00> <ff> endcodespacerange 3 beginbfchar {pairs} endbfchar"
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 6 0 R >>"
    pdf = bare_pdf("BT /G 12 Tf 20 50 Td (F+G) Tj ET", form=chars, more=f"/Font << /G {font} >>")
    assert words(pdf) == [f"F{UNKNOWN}G"]


def test_font_without_widths_is_measured_as_the_common_font_that_it_is():
    font = "/Subtype /TrueType /BaseFont /ArialMT /Encoding /WinAnsiEncoding /FirstChar 0 /Widths [0]"
    content = "BT /F 10 Tf 20 50 Td (r) Tj 3.3 0 Td (i) Tj 2.2 0 Td (s) Tj 5 0 Td (k) Tj ET"
    assert words(bare_pdf(content, more=f"/Font << /F << /Type /Font {font} >> >>")) == ["risk"]


def test_covered_label_is_dropped_though_its_text_object_holds_a_visible_one():
    under = "BT /F 12 Tf 20 50 Td (kalman) Tj 0 30 Td (title) Tj ET 1 g 15 45 80 20 re f 0 g "
    assert words(bare_pdf(under + shown("joint"))) == ["title", "joint"]


def test_greek_letter_that_macos_maps_to_a_key_symbol_is_read_by_its_name():
    cmap = "1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <21> <232B> endbfchar"
    font = "/BaseFont /Symbol /Encoding << /Differences [33 /nu] >> /ToUnicode 6 0 R"
    more = f"/Font << /F << /Type /Font /Subtype /Type1 {font} >> >>"
    assert words(bare_pdf(shown("!"), cmap, more)) == ["ν"]


def test_exponent_within_a_script_is_unknown():
    content = "BT /F 12 Tf 20 50 Td (e) Tj /F 8 Tf 6.7 5 Td (x) Tj /F 6 Tf 4 3 Td (2) Tj ET"
    assert words(bare_pdf(content)) == [f"e^x{UNKNOWN}"]


@pytest.mark.parametrize("chars", ["002d00ad2010", "002dfe00"])
def test_hyphen_that_maps_to_several_characters_is_one(chars):
    cmap = f"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <2d> <{chars}> endbfchar"
    more = "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 6 0 R >> >>"
    assert words(bare_pdf(shown("one-class"), cmap, more)) == ["one-class"]


@pytest.mark.parametrize(
    ("string", "spelled"),
    [(r"\301-norm", f"{UNKNOWN}-norm"), (r"mean \305", f"mean {UNKNOWN}"), (r"\301ls\301", "`ls`")],
)
def test_stray_backtick_or_accent_is_unknown(string, spelled):
    assert words(bare_pdf(shown(string))) == [spelled]


def test_glyph_name_of_tex_outranks_a_map_to_the_character_in_its_place():
    font = f"/BaseFont /rtxmi /FirstChar 0 /Widths [{'500 ' * 128}] /ToUnicode 6 0 R"
    font += " /Encoding << /Differences [96 /lscript] >> /FontDescriptor << /FontName /rtxmi /Flags 32 >>"
    mapping = "1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <60> <0060> endbfchar"
    pdf = bare_pdf(shown("`-norm"), mapping, f"/Font << /F << /Type /Font /Subtype /Type1 {font} >> >>")
    assert words(pdf) == ["ℓ-norm"]


@pytest.mark.parametrize("fonttype", [3, 42])
def test_signs_in_matplotlibs_computer_modern_are_read_as_drawn(fonttype):
    with mpl.rc_context({"pdf.fonttype": fonttype, "mathtext.fontset": "cm"}):
        figure, axes = chart()
        axes.set_axis_off()
        figure.text(0.3, 0.5, r"$1 \cdot 2 \pm 3 \leq 4 \times 5 \kappa$")
        pdf = pdf_of(figure)
    assert "".join(words(pdf)).replace(" ", "") == "1·2±3≤4×5κ"


def test_a_type_3_glyph_that_is_named_for_what_it_shows_keeps_that_name():
    font = (
        "/Subtype /Type3 /BaseFont /Cmsy10 /FontDescriptor << /FontName /Cmsy10 /Flags 32 >> /CharProcs << >> "
        "/FontMatrix [0.001 0 0 0.001 0 0] /FontBBox [0 0 1000 1000] /FirstChar 162 /Widths [500 500] "
        "/Encoding << /Differences [162 /periodcentered /sterling] >>"
    )
    assert words(with_font(font, r"\242\243")) == ["·×"]


def test_matlabs_mu_is_not_taken_for_the_letter_at_its_latin_code():
    font = "/BaseFont /mwb_cmmi10 /Encoding << /Differences [55 /mu] >> /FirstChar 55 /Widths [602]"
    assert words(with_font(f"{font} /FontDescriptor << /FontName /mwb_cmmi10 /Flags 4 >>", "7")) == ["µ"]


def test_glyph_numbers_of_a_font_with_no_map_are_not_taken_for_characters():
    system = "/CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >>"
    glyphs = f"/Subtype /CIDFontType0 /BaseFont /Deng /DW 550 {system} /FontDescriptor << /FontName /Deng >>"
    font = f"/Type /Font /Subtype /Type0 /Encoding /Identity-H /DescendantFonts [<< {glyphs} >>]"
    # A page holds its document only weakly.
    document = Document(bare_pdf("", more=f"/Font << /F << {font} >> >>"))
    (page,) = document.pages
    characters = Typeface(page.fonts["F"], 0).decode(bytes.fromhex("6fb76fe36fe2"))
    assert [character.char for character in characters] == [UNKNOWN] * 3


@pytest.mark.parametrize(("under", "end", "spelled"), [("s", 26, "√s"), ("a+b", 41, f"{UNKNOWN}a+b")])
def test_root_sign_that_is_drawn_with_strokes_is_part_of_its_line(under, end, spelled):
    sign = f"16 57 m 17.3 49.5 l S 17.3 49.5 m 18.7 60.5 l S 18.7 60.5 m {end} 60.5 l S"
    assert words(bare_pdf(shown(f"{under} \\(TeV\\)") + sign)) == [f"{spelled} (TeV)"]


@pytest.mark.parametrize(("label", "whole"), [(r"$S = \frac{t_1}{t_N}$", False), (r"$S = t_N^2$", True)])
def test_fraction_is_not_spelled_as_two_scripts(label, whole):
    figure, axes = chart()
    axes.set(xticks=[], yticks=[], xlabel=label)
    assert (UNKNOWN not in "".join(words(pdf_of(figure)))) == whole
