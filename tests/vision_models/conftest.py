import pytest

from tests.vision_models.servers import Server
from vision_models import Price, Profile, model, pacing

PRICE = Price(input=1000, output=2000)
CALL_COST = 0.14
"""Of the server's usual reply: 100 tokens in and 20 out."""


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(pacing, "_FIRST_BACKOFF_SECONDS", 0.001)
    monkeypatch.setattr(model, "_FIRST_POLL_SECONDS", 0.01)


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture(params=["openai/test", "gemini/test"])
def name(request):
    return request.param


@pytest.fixture
def new_run(server, name, tmp_path):
    """Opens a run's models on one lake."""

    def new_run(profile=None, **terms):
        return server.models(
            tmp_path, {name: Profile(**{"price": PRICE, "max_tokens": 100} | (profile or {}))}, **terms
        )

    return new_run


@pytest.fixture
def ask(new_run, name):
    """Asks in a new run."""

    def ask(requests, profile=None, **terms):
        with new_run(profile, **terms) as models:
            return models.open(name).ask(requests)

    return ask
