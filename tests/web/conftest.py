from pathlib import Path

import pytest

from slantwise.web.app import create_app
from slantwise.web.service import Service


@pytest.fixture
def service(suggester):
    return Service("secret", 8737, Path("folder"), suggester)


@pytest.fixture
def stranger(service):
    app = create_app(service)
    app.config["SERVER_NAME"] = "127.0.0.1:8737"
    return app.test_client()


@pytest.fixture
def client(stranger):
    signed_in = stranger.application.test_client()
    signed_in.environ_base["HTTP_AUTHORIZATION"] = "Bearer secret"
    return signed_in
