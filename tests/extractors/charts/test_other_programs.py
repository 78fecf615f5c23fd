"""The same two series, drawn by programs with other habits than matplotlib's."""

import shutil
import subprocess

import pytest

from tests.extractors.drawing import DOWN, UP, by_name, close, read_pdf

R_DATA = f"""
up <- c({str(UP)[1:-1]}); down <- c({str(DOWN)[1:-1]}); both <- rbind(ours = up, theirs = down)
d <- data.frame(x = 1:5, k = letters[1:5], y = c(up, down), g = rep(rownames(both), each = 5))
colnames(both) <- letters[1:5]; pdf("chart.pdf", 5, 4)
"""
ROWS = [f"{i} {up} {down} {name}" for i, (up, down, name) in enumerate(zip(UP, DOWN, "abcde", strict=True))]
GNUPLOT_DATA = "\n".join(
    ["$d << END", *ROWS, "END", "set term pdfcairo; set output 'chart.pdf'; set yrange [0:8]\n"]
)


def panels_drawn(folder, command, source):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    (folder / "chart.src").write_text(source)
    result = subprocess.run([*command, "chart.src"], cwd=folder, capture_output=True, text=True, check=False)
    if "no package called" in result.stderr or "pgfplots.sty' not found" in result.stdout:
        pytest.skip("the plotting package is not installed")
    return read_pdf((folder / "chart.pdf").read_bytes()).panels


def read_drawn(folder, command, source):
    (panel,) = panels_drawn(folder, command, source)
    return by_name(panel), panel.complete


EXPECTED = {"ours": close(UP), "theirs": close(DOWN)}, True


@pytest.mark.parametrize(
    "code",
    [
        "matplot(t(both), type = 'b', pch = 1:2, lty = 1, ylim = c(0, 9));"
        "legend('topright', rownames(both), col = 1:2, pch = 1:2, lty = 1)",
        "barplot(both, beside = TRUE, legend.text = TRUE, ylim = c(0, 8))",
        "barplot(both, density = 20, angle = c(45, 90), col = 2:3, legend.text = TRUE, ylim = c(0, 12))",
        "library(ggplot2); ggplot(d, aes(k, y, fill = g)) + geom_col(position = 'dodge') +"
        "scale_y_log10(limits = c(0.5, 9))",
        "library(ggplot2); ggplot(d, aes(x, y, shape = g)) + geom_point(size = 3)",
        "library(ggplot2); ggplot(d, aes(x, y, colour = g)) + geom_line() + geom_point()",
        "library(ggplot2); ggplot(d, aes(x, y, linetype = g)) + geom_line() + scale_y_log10() + theme_minimal()",
        "library(ggplot2); ggplot(d, aes(k, y, fill = g)) + geom_col() + coord_flip()",
        "library(ggplot2); ggplot(d, aes(x, y, colour = g, shape = g, ymin = y - .4, ymax = y + .4)) +"
        "geom_line() + geom_linerange() + geom_point() + scale_shape_manual(values = c(2, 4)) + theme_bw(14)",
    ],
    ids=[
        "lines",
        "bars",
        "hatched bars",
        "ggplot2 log bars",
        "ggplot2 scatter",
        "ggplot2 lines",
        "ggplot2 log",
        "ggplot2 stack",
        "ggplot2 error bars",
    ],
)
def test_r_chart_is_read(tmp_path, code):
    assert read_drawn(tmp_path, ["Rscript"], R_DATA + code) == EXPECTED


@pytest.mark.parametrize(
    "code",
    [
        "plot $d using 1:2 with linespoints title 'ours', $d using 1:3 with linespoints title 'theirs'",
        "set style data histogram; set style fill pattern 1 border -1;"
        "plot $d using 2:xtic(4) title 'ours', $d using 3 title 'theirs'",
    ],
    ids=["lines", "hatched bars"],
)
def test_gnuplot_chart_is_read(tmp_path, code):
    assert read_drawn(tmp_path, ["gnuplot"], GNUPLOT_DATA + code) == EXPECTED


def test_numbers_in_a_boxed_legend_are_no_second_axis(tmp_path):
    code = (
        "set term pdfcairo font ',8' size 7.6,3.6; set logscale y; set yrange [0.1:100]; set key outside box;"
        "plot $d using 1:2 with lines title '0.1', $d using 1:3 with lines title '0.25'"
    )
    names = {"0.1": close(UP), "0.25": close(DOWN)}
    assert read_drawn(tmp_path, ["gnuplot"], GNUPLOT_DATA + code) == (names, True)


def test_facets_share_axes_and_are_named_by_their_strips(tmp_path):
    code = (
        "library(ggplot2); d <- merge(d, expand.grid(r = c('low', 'top'), c = c('A', 'B')));"
        "ggplot(d, aes(x, y, shape = g)) + geom_point() + facet_grid(r ~ c) + theme_classic()"
    )
    found = {panel.title: by_name(panel) for panel in panels_drawn(tmp_path, ["Rscript"], R_DATA + code)}
    assert found == dict.fromkeys(["A, low", "B, low", "A, top", "B, top"], EXPECTED[0])


def test_names_that_repeat_the_axis_labels_tell_twin_axes_apart(tmp_path):
    code = (
        "set y2tics; set ylabel 'ours (s)'; set y2label 'theirs (MB)';"
        "plot $d using 1:2 with lines title 'ours', $d using 1:3 axes x1y2 with lines title 'theirs'"
    )
    assert read_drawn(tmp_path, ["gnuplot"], GNUPLOT_DATA + code) == EXPECTED


@pytest.mark.parametrize("options", ["grid=both", "smooth", "ybar,ymin=0", "ybar stacked,ymin=0"])
def test_pgfplots_chart_is_read(tmp_path, options):
    plots = "".join(
        rf"\addplot coordinates {{{' '.join(f'({x},{y})' for x, y in enumerate(data))}}};"
        for data in (UP, DOWN)
    )
    source = (
        r"\documentclass{article}\usepackage{pgfplots}\pagestyle{empty}\begin{document}\begin{tikzpicture}"
        rf"\begin{{axis}}[{options},xtick=data,legend pos=outer north east]{plots}\legend{{ours,theirs}}"
        r"\end{axis}\end{tikzpicture}\end{document}"
    )
    assert (
        read_drawn(tmp_path, ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode"], source) == EXPECTED
    )
