"""Where the real papers are, for the tests that need them."""

import os
from pathlib import Path

import pytest

CORPUS = Path(os.environ.get("CHARTMINE_CORPUS", Path(__file__).parents[2] / "shared" / "corpus"))

needs_corpus = pytest.mark.skipif(
    not (CORPUS / "truth.jsonl").exists(), reason="the corpus of real papers is absent: set CHARTMINE_CORPUS"
)
