"""Options that several commands share."""

import click

DEFAULT_BASE = "openai-community/gpt2"
DEFAULT_PORT = 8737

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
base = click.option(
    "--base",
    default=DEFAULT_BASE,
    show_default=True,
    metavar="NAME",
    help="The GPT-2 checkpoint: a hub name or a folder.",
)
running_port = click.option(
    "--port",
    type=click.IntRange(1, 65535),
    help="The server's port.  [default: that of the server started last]",
)
device = click.option(
    "--device",
    default="auto",
    show_default=True,
    metavar="D",
    help="auto, cpu, cuda, cuda:N, mps (Apple's GPU) or cpu-fp32 (exact and slow).",
)
