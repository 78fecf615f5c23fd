"""Small papers written on the spot."""

from extractors.tex import scan_paper


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def document(body, preamble="", head=r"\documentclass{article}"):
    return f"{head}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def figure(name, caption="A chart."):
    return rf"\begin{{figure}}\includegraphics{{{name}}}\caption{{{caption}}}\label{{{name}}}\end{{figure}}"


def scan(root, body, preamble="", files=None, head=r"\documentclass{article}"):
    """Scans a paper that also holds the graphics a.pdf to d.pdf."""
    graphics = {f"{name}.pdf": "" for name in "abcd"}
    write(root, {"main.tex": document(body, preamble, head), **graphics, **(files or {})})
    return scan_paper(root)


def numbered_files(outline):
    return [(found.number, *found.files) for found in outline.figures]


def causes(outline):
    problems = [*outline.problems, *(problem for found in outline.figures for problem in found.problems)]
    return [problem.cause for problem in problems]
