import pytest
from hypothesis import settings
from live_server import LiveServer

from slantwise.engine.checkpoint import open_checkpoint
from slantwise.suggest.request import parse_request
from slantwise.suggest.suggester import Suggester

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def shared_home(tmp_path_factory):
    """Keeps every test out of the real data folder."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SLANTWISE_HOME", str(home))
        yield home


@pytest.fixture(scope="session")
def live_server(shared_home):
    with LiveServer(shared_home) as server:
        yield server


@pytest.fixture(scope="session")
def gpt2():
    return open_checkpoint("gpt2")


@pytest.fixture(scope="session")
def suggester(shared_home):
    return Suggester.load("gpt2", "cpu")


@pytest.fixture(scope="session")
def suggest(suggester):
    return lambda text, **fields: suggester.suggest(parse_request({"text": text, **fields}))
