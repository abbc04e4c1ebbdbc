"""The start page, and the extension's modules that its editor runs on."""

import mimetypes

from flask import Blueprint, Response, current_app, request, send_from_directory

from slantwise import paths
from slantwise.web import guards, service

blueprint = Blueprint("pages", __name__)

# Windows' registry often calls .js plain text, and browsers refuse such modules.
mimetypes.add_type("text/javascript", ".js")


@blueprint.get("/")
def start() -> Response:
    return current_app.send_static_file("start.html")


@blueprint.get("/pair")
def start_from_link() -> Response:
    response = start()
    if service.current().links.redeem(request.args.get("code", ""), "page"):
        guards.sign_in(response)
    return response


@blueprint.get("/extension/<path:name>")
def extension_file(name: str) -> Response:
    return send_from_directory(paths.bundled() / "extension", name)


@blueprint.get("/v1/setup")
def setup() -> dict[str, str]:
    guards.require_caller()
    return {"extension_folder": str(service.current().extension_folder)}
