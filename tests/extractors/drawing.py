"""Draws charts and bare PDFs whose contents the tests know."""

import io

import pytest
from matplotlib.figure import Figure

from extractors.reading import read_graphics
from storage.records.geometry import PageView

X = [1, 2, 3, 4, 5]
UP = [1, 3, 2, 5, 4]
DOWN = [6, 4.5, 5, 2.5, 1.5]
NAMES = ["cat", "dog", "emu", "fox", "gnu"]


def chart(*grid, size=(5, 3.6), **options):
    figure = Figure(size, layout="constrained")
    return figure, figure.subplots(*grid, **options)


def pdf_of(figure):
    out = io.BytesIO()
    # With a date in it, the figure would have another id, and so other questions, in every run.
    figure.savefig(out, format="pdf", metadata={"CreationDate": None})
    return out.getvalue()


def read_pdf(pdf, **view):
    return read_graphics([(pdf, PageView(**view))])[0]


def read(figure):
    return read_pdf(pdf_of(figure))


def only_panel(figure):
    (panel,) = read(figure).panels
    return panel


def positions(series):
    return [position for position, _ in series.points]


def values(series):
    return [value for _, value in series.points]


def by_name(panel):
    return {series.name: values(series) for series in panel.series}


def close(expected):
    return pytest.approx(expected, rel=2e-3, abs=1e-9)


def bare_pdf(content, form="", more="", fonts=""):
    """A page of 200 by 100 points with Helvetica as /F and, as /X, a form that may use itself."""
    resources = f"/Resources << /Font << /F 5 0 R {fonts}>> /XObject << /X 6 0 R >> {more} >>"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 200 100] /Contents 4 0 R {resources} >>",
        f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        f"<< /Subtype /Form /BBox [0 0 50 50] {resources} /Length {len(form)} >>\nstream\n{form}\nendstream",
    ]
    body, table = "%PDF-1.4\n", "xref\n0 7\n0000000000 65535 f \n"
    for number, text in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{text}\nendobj\n"
    return f"{body}{table}trailer\n<< /Size 7 /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n".encode()
