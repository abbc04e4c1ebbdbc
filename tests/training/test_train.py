"""Trains a tiny GPT-2 through the real command, and serves the result with no restart."""

import json

import pytest
from click.testing import CliRunner

from slantwise.cli import main
from slantwise.engine.checkpoint import open_checkpoint
from slantwise.suggest.suggester import Suggester
from slantwise.training.output import write_adapter

OPENING = "All in all I would say that it was"


@pytest.fixture
def train(tiny_checkpoint, tmp_path, own_home):
    base, corpus = tiny_checkpoint(), tmp_path / "corpus.jsonl"
    rows = [{"text": f"{OPENING} {['bad', 'good'][n % 2]}.", "label": n % 2} for n in range(40)]
    corpus.write_text("\n".join(map(json.dumps, rows)))

    def run(name, steps=1):
        options = [f"--{stage}-steps={steps}" for stage in ("passage", "sentence")]
        command = ["model", "train", str(corpus), f"--name={name}", f"--base={base}", *options]
        return CliRunner().invoke(main, command)

    run.base = str(base)
    return run


def test_trained_models_lean_their_own_ways_and_need_no_restart(train):
    suggester = Suggester.load(train.base, "cpu")
    assert [model.name for model in suggester.catalog.models()] == ["plain"]
    assert train("mine", steps=40).exit_code == 0

    tokenizer = open_checkpoint(train.base).tokenizer()
    good, bad = tokenizer.encode(" good bad").ids

    def odds(model):
        cache = suggester.engine.new_cache(suggester.catalog.blend(model, 0))
        scores = cache.read([50256, *tokenizer.encode(OPENING).ids], 0)[0]
        return scores[good] / scores[bad]

    assert odds("mine-positive") > 1.5 * odds("mine-neutral") > 1.5**2 * odds("mine-negative")
    listed = json.loads(CliRunner().invoke(main, ["model", "list", "--json"]).stdout)
    assert {"plain", "positive", "mine-positive"} <= {model["name"] for model in listed}


def test_the_same_seed_gives_the_same_adapter(train, own_home):
    for name in ("one", "two"):
        train(name, steps=3)
    one, two = own_home.glob("models/*/direction/*.safetensors")
    assert one.read_bytes() == two.read_bytes()


def test_a_name_cannot_overwrite_a_model_or_leave_the_folder(train):
    assert train("mine").exit_code == 0
    assert "exists" in train("mine").stderr
    assert "lower-case letters" in train("../mine").stderr


def test_an_interrupted_run_is_kept_but_not_served(train, own_home, monkeypatch):
    def write_and_interrupt(*arguments):
        write_adapter(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr("slantwise.training.output.write_adapter", write_and_interrupt)
    assert train("mine").exit_code != 0
    assert (own_home / "unfinished" / "mine" / "adapter.json").exists()
    assert "mine" not in CliRunner().invoke(main, ["model", "list"]).stdout


def test_a_damaged_adapter_does_not_hide_the_others(train, own_home, caplog):
    train("mine")
    (own_home / "models" / "mine" / "adapter.json").write_text("{")
    assert "positive" in CliRunner().invoke(main, ["model", "list"]).stdout
    assert "adapter.json is damaged" in caplog.text
