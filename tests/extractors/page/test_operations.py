import re

from hypothesis import given, settings
from hypothesis import strategies as st

from extractors.page import operations

TOKENS = ["1", "-2.5", ".5", "+3.", "1.2.3", "--4", "m", "l", "re", "f*", "B*", "d0", "true", "Tj", "'", "%c"]
TOKENS += ["/F1", "(1 2 m)", "<4142>", "[1 2]"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(TOKENS), st.sampled_from([" ", " ", "\n", "\r\n", ""])), max_size=30)
)
def test_splitting_in_bulk_gives_what_the_full_parser_gives(tokens):
    content = "".join(token + gap for token, gap in tokens).encode()
    quick, pattern = operations.operations_of(content, None), operations._NUMERIC_RUN
    operations._NUMERIC_RUN = re.compile(rb"(?!)")
    try:
        assert quick == operations.operations_of(content, None)
    finally:
        operations._NUMERIC_RUN = pattern


def test_an_inline_image_is_not_taken_for_operations():
    content = b"q 1 0 0 1 0 0 cm BI /W 6 /H 1 /BPC 8 /CS /G ID 1 2 m \nEI Q "
    assert [operator for operator, _ in operations.operations_of(content, None)] == [b"q", b"cm", b"EI", b"Q"]
