import pytest

import chartmine
from tests.corpus import CORPUS, needs_corpus


@pytest.mark.slow
@needs_corpus
def test_the_corpus_gives_questions_and_a_second_run_has_nothing_to_do(tmp_path):
    first, second = (chartmine.run(CORPUS, lake=tmp_path) for _ in range(2))
    assert (first["papers"], first["papers_failed"]) == (len(list(CORPUS.glob("*.tar.gz"))), 0)
    assert first["funnel"]["questions"] > 300
    assert not {"crash", "timeout", "internal_error"} & {row["cause"] for row in first["funnel"]["failures"]}
    assert set(second["done"].values()) == {0}
    assert second["funnel"] == first["funnel"]
