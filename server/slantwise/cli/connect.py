"""`slantwise pair`, `token` and `extension`: what a browser or a script needs to connect."""

import click

from slantwise.cli import options


@click.command()
@options.running_port
def pair(port: int | None) -> None:
    """Print a one-time link that pairs the extension with the running server."""
    from slantwise.cli.client import call_server

    link = call_server(port, "/v1/links", {})["link"]
    click.echo(f"Open this link in the browser that has the extension:\n{link}")


@click.command()
def token() -> None:
    """Print the API token, for scripts."""
    from slantwise.credentials import api_token

    click.echo(api_token())


@click.command()
def extension() -> None:
    """Copy the extension to a fixed folder, and print that folder."""
    from slantwise.addon import export_extension

    folder = export_extension()
    click.echo(
        'Open chrome://extensions, turn on "Developer mode", press "Load unpacked" and choose:\n'
        f"{folder}"
    )
