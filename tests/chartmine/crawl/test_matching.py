import pytest

from chartmine.crawl.matching import same_authors, title_key


@pytest.mark.parametrize(
    ("dblp", "arxiv"),
    [
        ("Pre-Training & Fine-Tuning Nets.", "Pretraining and fine-tuning\n  nets"),
        ("β-VAE in Schrödinger&apos;s Box.", r"$\beta$-VAE in Schr\"{o}dinger's \emph{Box}"),
        ("S³Net: ℓ1 Losses.", r"S$^{3}$Net: $\ell_1$ Losses"),
    ],
)
def test_one_title_has_one_key_in_both_catalogues(dblp, arxiv):
    assert title_key(dblp) == title_key(arxiv)


def test_a_sequel_has_another_key():
    assert title_key("Swin Transformer V2") != title_key("Swin Transformer")


@pytest.mark.parametrize(
    ("dblp", "arxiv", "same"),
    [
        (["Wei Wang 0012"], ["Wang Wei"], True),
        (["Łukasz Müller"], [r"{\L}ukasz M\"uller"], True),
        (["Alexander C. Berg", "Mia Roth"], ["A. Berg", "Ida Lund", "Tom Fry"], True),
        (["Wei Wang"], ["Wen Wang"], False),
        (["Wei Wang", "Mia Roth", "Ida Lund"], ["Wei Wang", "Tom Fry", "Jo Park"], False),
        ([], ["Wei Wang"], False),
    ],
)
def test_half_of_the_authors_must_agree(dblp, arxiv, same):
    assert same_authors(dblp, arxiv) is same
