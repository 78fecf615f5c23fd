import time

import pytest
from genai_prices import Usage, calc_price

from tests.vision_models.asking import numbered, texts
from tests.vision_models.conftest import CALL_COST
from tests.vision_models.servers import Raw, Reply
from vision_models import Budget, ModelStopped

# A numbered request holds $0.32: about 120 tokens in and 100 out.


def test_calls_in_flight_cannot_pass_the_budget(server, ask):
    server.script = lambda asked: time.sleep(0.05) or Reply("x", output_tokens=100)
    with pytest.raises(ModelStopped, match=r"budget of \$1 is reached: \$0.9000"):
        ask(numbered(8), budget=Budget(1))
    assert len(server.asked) == 3


def test_what_a_call_did_not_use_is_free_for_the_next(server, ask):
    assert texts(ask(numbered(5), budget=Budget(4 * CALL_COST + 0.33))) == "01234"


def test_cached_answers_need_no_budget(server, ask):
    ask(numbered(2))
    assert texts(ask(numbered(2), budget=Budget(0))) == "01"
    with pytest.raises(ModelStopped):
        ask(numbered(3), budget=Budget(0))
    assert len(server.asked) == 2


def test_a_budget_needs_a_price(server, ask):
    with pytest.raises(ModelStopped, match="needs the price of"):
        ask(numbered(1), {"price": None}, budget=Budget(5))
    assert not server.asked


@pytest.mark.parametrize("name", ["openai/test"])
@pytest.mark.parametrize("body", [b"cut off", b'{"choices": [{"message": {"content": "no usage"}}]}'])
def test_a_call_of_unknown_cost_counts_as_its_worst(server, ask, body):
    server.script = lambda asked: Raw(body)
    with pytest.raises(ModelStopped, match="budget"):
        ask(numbered(8), budget=Budget(1))
    assert len(server.asked) == 3


def test_input_is_priced_at_the_rate_for_writing_it_to_the_providers_cache(server, tmp_path):
    server.script = lambda asked: Reply("", input_tokens=2000, output_tokens=0)
    with server.models(tmp_path) as models:
        (answer,) = models.open("openai/gpt-6-luna").ask(numbered(1))
    plain = calc_price(Usage(input_tokens=2000), "gpt-6-luna", provider_id="openai").total_price
    assert answer.cost == pytest.approx(1.25 * float(plain))
