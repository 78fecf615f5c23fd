import pytest

from qa_generation.computed.view.labels import axis_name


@pytest.mark.parametrize(
    ("label", "name"),
    [("(ms)", None), ("[m/s]", None), ("Error (%) ↓ Better", "Error (%)"), ("(a) Time (s)", "(a) Time (s)")],
)
def test_an_axis_is_named_by_its_quantity(label, name):
    assert axis_name(label) == name
