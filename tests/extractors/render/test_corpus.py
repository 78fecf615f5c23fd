import tarfile

import pytest

from extractors.outline import Picture
from extractors.render import render_figure
from extractors.tex import scan_paper
from tests.corpus import CORPUS, needs_corpus
from tests.extractors.render.papers import misplaced_share, needs


@pytest.mark.slow
@needs_corpus
@needs("gs")
@pytest.mark.parametrize("archive", sorted(CORPUS.glob("*.tar.gz")), ids=lambda path: path.name)
def test_every_graphics_file_is_rendered_where_its_view_says(tmp_path, archive):
    root = tmp_path / "paper"
    with tarfile.open(archive) as source:
        source.extractall(root, filter="data")
    outline = scan_paper(root)
    for figure in outline.figures:
        if all(isinstance(placed.item, Picture) for placed in figure.graphics):
            rendered = render_figure(figure, root, outline.preamble, scratch=tmp_path)
            assert rendered.problems == ()
            for graphic in rendered.graphics:
                assert graphic.pdf is None or misplaced_share(rendered, graphic) < 0.01, figure.number
