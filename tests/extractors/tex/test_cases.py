import json
from pathlib import Path

import pytest

from extractors.tex import scan_paper

CASES = sorted(path.parent for path in (Path(__file__).parents[2] / "cases").glob("*/expected.json"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case_gives_the_expected_figures(case):
    expected = json.loads((case / "expected.json").read_text(encoding="utf-8"))["figures"]
    outline = scan_paper(case / "paper")

    assert [(figure.number, list(figure.files)) for figure in outline.figures] == [
        (figure["number"], figure["files"]) for figure in expected
    ]
    assert outline.problems == ()
    for figure, wanted in zip(outline.figures, expected, strict=True):
        assert figure.problems == ()
        assert wanted["label"] is None or wanted["label"] in figure.labels
        for field, text in (("caption", figure.caption), ("context", " ".join(figure.context))):
            assert [words for words in wanted[f"{field}_contains"] if words not in text] == [], text
            assert [words for words in wanted[f"{field}_lacks"] if words in text] == [], text
