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
@click.option("--zip", "as_zips", is_flag=True, help="Build a zip for each browser's store.")
def extension(as_zips: bool) -> None:
    """Copy the extension to a fixed folder, and print that folder."""
    from slantwise.addon import build_zips, export_extension

    if as_zips:
        click.echo("For the Chrome Web Store, and for addons.mozilla.org:")
        click.echo("\n".join(map(str, build_zips())))
        return
    click.echo(
        'Chrome: at chrome://extensions, turn on "Developer mode", press "Load unpacked" and\n'
        "  choose this folder.\n"
        'Firefox: at about:debugging#/runtime/this-firefox, press "Load Temporary Add-on" and\n'
        "  choose manifest.json in this folder.\n"
        f"{export_extension()}"
    )
