"""Times an 8-token phrase on the torch engine and on transformers' `generate`, on one device."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np
import torch
from transformers import GPT2Config, GPT2LMHeadModel

from benchmarks.generate_server import generate, load_model
from slantwise.engine.checkpoint import Checkpoint, Config, open_checkpoint
from slantwise.engine.devices import load_engine
from slantwise.engine.sequence import Sequence

CONTEXT_TOKENS = 200
PHRASE_TOKENS = 8
WARM_UP_RUNS = 3


def compare(checkpoint: Checkpoint, device: str, runs: int = 30) -> None:
    engine = load_engine(checkpoint, Path(), "cpu-fp32" if device == "cpu" else device)
    peer = load_model(str(checkpoint.folder), device)
    rng = np.random.default_rng(0)
    shape = (WARM_UP_RUNS + runs, CONTEXT_TOKENS)
    prompts = rng.integers(checkpoint.config.eos_token_id, size=shape).tolist()
    sequence = Sequence(engine.new_cache())

    def ours(prompt: list[int]) -> list[int]:
        tokens = list(prompt)
        for _ in range(PHRASE_TOKENS):
            tokens.append(int(sequence.probabilities(tokens, lambda: None).argmax()))
        return tokens[len(prompt) :]

    # Every prompt is new, so both read the whole context each time.
    our_time, our_phrases = _timed(ours, prompts)
    peer_time, peer_phrases = _timed(lambda p: generate(peer, p, PHRASE_TOKENS), prompts)
    print(
        f"{engine.description}: {PHRASE_TOKENS} tokens after {CONTEXT_TOKENS} take "
        f"{our_time:.1f} ms, against {peer_time:.1f} ms for generate: "
        f"{peer_time / our_time:.1f} times as fast. "
        f"{np.mean(np.equal(our_phrases, peer_phrases)):.0%} of the tokens are the same."
    )


def _timed(
    phrase: Callable[[list[int]], list[int]], prompts: list[list[int]]
) -> tuple[float, list[list[int]]]:
    seconds, phrases = [], []
    for prompt in prompts:
        start = time.perf_counter()
        phrases.append(phrase(prompt))  # reading the tokens waits for the device
        seconds.append(time.perf_counter() - start)
    return float(np.median(seconds[WARM_UP_RUNS:])) * 1000, phrases


@click.command(help=__doc__)
@click.option("--device", default="cuda", help="cuda, mps or cpu.")
@click.option("--random-weights", is_flag=True, help="GPT-2's shape, with nothing to download.")
@click.option("--runs", default=30)
def main(device: str, random_weights: bool, runs: int) -> None:
    if not random_weights:
        compare(open_checkpoint("gpt2"), device, runs)
        return
    with tempfile.TemporaryDirectory() as folder:
        torch.manual_seed(0)
        GPT2LMHeadModel(GPT2Config()).save_pretrained(folder)
        compare(Checkpoint("random", Path(folder), Config(model_type="gpt2")), device, runs)


if __name__ == "__main__":
    main()
