"""Replays typing key by key over HTTP, against Slantwise and its peers in one run."""

import os
import sys
import tempfile
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np
import torch
from tokenizers import Tokenizer

from benchmarks import gpu
from benchmarks.gguf_file import write_gguf
from benchmarks.servers import Server, running
from benchmarks.texts import typing_in_log
from slantwise.credentials import api_token
from slantwise.engine.checkpoint import Checkpoint, open_checkpoint
from slantwise.engine.devices import default_threads
from slantwise.suggest.draft import read_draft

PHRASE_WORDS = 7
PEER_WORD_TOKENS = 2
COLD_CHARACTERS = 700
COLD_FIELDS_PER_LOG = 2
# Below this, Slantwise reads the whole text, so that every server reads the same.
MAX_CONTEXT_TOKENS = 500
# `generate` keeps nothing between requests, so a sample of the keys times it as well as all would.
GENERATE_EVERY = 10


@dataclass(frozen=True)
class Replay:
    measure: str
    texts: list[str]  # one field's text, request by request


# For each request timed, its milliseconds and the tokens of its context.
Timings = list[tuple[float, int]]


def replays(log: Path, keys: int, tokenizer: Tokenizer) -> Iterator[Replay]:
    typing = list(typing_in_log(log))
    fitting = [t for t in typing if t.strip() and len(tokenizer.encode(t)) <= MAX_CONTEXT_TOKENS]
    start = max(len(fitting) - keys, 0) // 2
    stretch = fitting[start : start + keys]
    yield Replay("word", stretch)
    yield Replay("phrase", [text for text in stretch if text.endswith(" ")])
    whole = max(typing, key=len)
    for end in range(COLD_CHARACTERS, len(whole), COLD_CHARACTERS)[:COLD_FIELDS_PER_LOG]:
        # Cut where a word ends, so that no server is handed half of one.
        yield Replay("first suggestion", [whole[end - COLD_CHARACTERS : end].rpartition(" ")[0]])


def time_slantwise(
    server: Server, model: str, replay: Replay, timings: Timings, tokenizer: Tokenizer
) -> list[tuple[str, int]]:
    """Returns the texts for the peers, each with the number of tokens to write after it."""
    token, answered = api_token(), []
    request = {
        "kind": "word" if replay.measure == "word" else "phrase",
        "field": uuid.uuid4().hex,
        "model": model,
        "max_words": PHRASE_WORDS,
        "min_confidence": 0,
    }
    server.reconnect()
    for text in replay.texts:
        elapsed, reply = server.post("/v1/complete", {**request, "text": text}, token)
        # Silence, as after a mention of self-harm, costs next to nothing and would flatter us.
        if reply["completion"]:
            timings.append((elapsed, reply["prompt_tokens"]))
            space = " " if read_draft(text).typed == " " else ""
            length = len(tokenizer.encode(space + reply["completion"]))
            answered.append((text, PEER_WORD_TOKENS if replay.measure == "word" else length))
    return answered


def time_peer(server: Server, measure: str, asked: list[tuple[str, int]], timings: Timings) -> None:
    request = {
        "cache_prompt": measure != "first suggestion",
        "samplers": ["top_k"],
        "top_k": 1,
        "temperature": 0,
        "ignore_eos": True,
    }
    server.reconnect()
    for text, length in asked:
        # A trailing space is a token that GPT-2 never saw there; a sensible client drops it.
        body = {**request, "prompt": text.rstrip(" "), "n_predict": length}
        elapsed, reply = server.post("/completion", body)
        timings.append((elapsed, reply["tokens_evaluated"]))


def start_peers(
    stack: ExitStack, checkpoint: Checkpoint, folder: Path, llamas: tuple[str, ...], threads: str
) -> dict[str, Server]:
    model = folder / "gpt2-q8_0.gguf"
    write_gguf(checkpoint, model)
    settings = ["-m", str(model), "-t", threads, "-c", "1024", "-np", "1", "--cache-ram", "0"]
    commands = {llama: [llama, *settings, "--host", "127.0.0.1", "--port"] for llama in llamas}
    device = "cuda" if torch.cuda.is_available() else "cpu"
    generate = [sys.executable, "-m", "benchmarks.generate_server", str(checkpoint.folder)]
    commands["generate"] = [*generate, device, threads]
    return {name: stack.enter_context(running(command)) for name, command in commands.items()}


def report(results: dict[str, dict[str, Timings]]) -> None:
    print("| Measure | Server | Requests | Context | Median, ms | p95, ms | Times the first row |")
    print("| --- " * 7 + "|")
    for measure, by_server in results.items():
        spreads = {name: np.percentile(t, (50, 95), axis=0)[:, 0] for name, t in by_server.items()}
        ours = next(iter(spreads.values()))
        for name, (median, p95) in spreads.items():
            timings = by_server[name]
            print(
                f"| {measure} | {name} | {len(timings)} | {np.mean(timings, axis=0)[1]:.0f} "
                f"| {median:.1f} | {p95:.1f} | {median / ours[0]:.1f}, {p95 / ours[1]:.1f} |"
            )


@click.command(help=f"{__doc__} LOGS are CoAuthor writing logs.")
@click.argument("logs", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--llama-server", "llamas", multiple=True, default=["llama-server"])
@click.option("--model", "models", multiple=True, default=["plain", "positive"])
@click.option("--keys", default=150, help="Keys replayed from each log.")
@click.option("--threads", default=default_threads)
def main(
    logs: tuple[Path, ...],
    llamas: tuple[str, ...],
    models: tuple[str, ...],
    keys: int,
    threads: int,
) -> None:
    checkpoint = open_checkpoint("gpt2")
    tokenizer = checkpoint.tokenizer()
    work = [replay for log in logs for replay in replays(log, keys, tokenizer)]
    results: dict[str, dict[str, Timings]] = defaultdict(lambda: defaultdict(list))
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ["SLANTWISE_HOME"] = str(folder)
        serve = [sys.executable, "-m", "slantwise", "serve", "--no-browser", f"--threads={threads}"]
        ours = stack.enter_context(running([*serve, "--port"]))
        peers = start_peers(stack, checkpoint, folder, llamas, str(threads))
        # The servers take turns on each replay, so that a slow spell of the machine falls on all.
        for replay in work:
            timings = results[replay.measure]
            asked, *_ = (
                time_slantwise(ours, model, replay, timings[f"Slantwise, {model}"], tokenizer)
                for model in models
            )
            for name, peer in peers.items():
                every = GENERATE_EVERY if name == "generate" else 1
                time_peer(peer, replay.measure, asked[::every], timings[name])
    report(results)
    if torch.cuda.is_available():
        gpu.compare(checkpoint, "cuda")


if __name__ == "__main__":
    main()
