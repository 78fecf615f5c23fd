from importlib.util import find_spec

import pytest

from storage.files import Location
from tests.vision_models.asking import picture
from vision_models import Budget, Models, Profile, Request, Session

NAME = "hf/HuggingFaceTB/SmolVLM-256M-Instruct"


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("transformers"), reason="needs the `local` extra")
def test_a_real_local_model_sees_the_picture(tmp_path):
    session = Session(
        Location.parse(str(tmp_path)),
        {NAME: Profile(max_tokens=12, timeout=900, image_size=512)},
        budget=Budget(0),
    )
    requests = [
        Request("Answer in one word.", "What colour is this?", (picture(color=c),)) for c in ("red", "blue")
    ]
    with Models(session) as models:
        red, blue, story = models.open(NAME).ask([*requests, Request("", "Write a long story about a dog.")])
        assert models.open(NAME).ask(requests)[0].from_cache
    assert "red" in red.text.lower()
    assert "blue" in blue.text.lower()
    assert (red.finish, red.cost, story.finish, story.output_tokens) == ("done", 0, "truncated", 12)
    # One tile of 64 tokens.
    assert story.input_tokens < red.input_tokens < story.input_tokens + 2 * 64
