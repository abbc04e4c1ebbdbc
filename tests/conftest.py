import shutil
from pathlib import Path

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


@pytest.fixture(scope="session")
def tiny_checkpoint(gpt2, tmp_path_factory):
    """Saves a small GPT-2 with seeded random weights, as a user's own training would."""
    import torch
    from transformers import GPT2Config, GPT2LMHeadModel

    def save(dtype=torch.float32, shard="1GB", **settings):
        folder = tmp_path_factory.mktemp("checkpoint")
        torch.manual_seed(0)
        shape = {"n_embd": 48, "n_layer": 2, "n_head": 3, "n_positions": 256}
        model = GPT2LMHeadModel(GPT2Config(**(shape | settings), initializer_range=0.15))
        for parameter in model.parameters():
            if parameter.ndim == 1:  # biases and gains start as 0 and 1, which would hide mistakes
                parameter.data += 0.1 * torch.randn_like(parameter)
        model.to(dtype).save_pretrained(folder, max_shard_size=shard)
        shutil.copy(gpt2.folder / "tokenizer.json", folder)
        return folder

    return save


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    monkeypatch.setenv("SLANTWISE_HOME", str(home))
    return home


@pytest.fixture(scope="session")
def prose():
    return (Path(__file__).parent / "prose.txt").read_text("utf-8")
