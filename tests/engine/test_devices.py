"""The machine is pretended here; `test_engines.py` runs on whatever devices it really has."""

import pytest
import torch

from slantwise.engine import devices, torch_engine
from slantwise.engine.checkpoint import open_checkpoint
from slantwise.errors import SlantwiseError


@pytest.fixture
def load(tiny_checkpoint, tmp_path):
    checkpoint = open_checkpoint(str(tiny_checkpoint()))
    return lambda device: devices.load_engine(checkpoint, tmp_path, device, threads=2)


@pytest.fixture
def nvidia(monkeypatch):
    def pretend(built=True, available=True):
        monkeypatch.setattr(devices.shutil, "which", lambda name: name == "nvidia-smi")
        monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: built)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: available)

    return pretend


def test_cuda_in_half_precision_is_chosen_where_it_works(load, nvidia, monkeypatch):
    nvidia()
    monkeypatch.setattr(torch_engine, "TorchEngine", lambda _, *settings: settings)
    assert load("auto") == ("cuda", torch.float16)
    assert "unused because of --device cpu" in load("cpu").description


@pytest.mark.parametrize(
    ("state", "reason"),
    [({"built": False}, "built without CUDA"), ({"available": False}, "driver"), ({}, "no memory")],
)
def test_an_unused_gpu_is_explained(load, nvidia, monkeypatch, state, reason):
    def fail(*_):
        raise torch.OutOfMemoryError("no memory")

    nvidia(**state)
    monkeypatch.setattr(torch_engine, "TorchEngine", fail)
    description = load("auto").description
    assert description.startswith("CPU, 8-bit, 2 threads; the NVIDIA GPU is unused")
    assert reason in description
    with pytest.raises(SlantwiseError, match=reason):
        load("cuda")


def test_a_card_that_is_not_there_is_named(load, nvidia):
    nvidia()
    with pytest.raises(SlantwiseError, match="no cuda:99"):
        load("cuda:99")


def test_apples_gpu_waits_to_be_asked_for(load, monkeypatch):
    monkeypatch.setattr(devices.shutil, "which", lambda _: None)
    monkeypatch.setattr(devices.platform, "system", lambda: "Darwin")
    monkeypatch.setattr(devices.platform, "machine", lambda: "arm64")
    assert "only with --device mps" in load("auto").description


def test_an_unknown_device_lists_the_known_ones(load):
    with pytest.raises(SlantwiseError, match="auto, cpu"):
        load("tpu")
