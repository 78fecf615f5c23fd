from tests.vision_models.servers import Server
from vision_models import Request


def test_answers_come_in_order_and_are_paid_for_once(tmp_path):
    requests = [Request("Be brief.", str(number)) for number in range(5)]
    with Server() as server:
        for _ in range(2):
            assert [r.text for r in server.models(tmp_path).open("openai/test").ask(requests)] == list(
                "01234"
            )
    assert len(server.asked) == 5
