"""Token, Host and Origin guards, pairing links and the page's cookie."""

import hmac

import pytest

from slantwise.web.links import LIFETIME_SECONDS, Links

HELLO = {"text": "Hello"}
CHROME = {"Origin": "chrome-extension://abcdefghijklmnopabcdefghijklmnop"}
FIREFOX = {"Origin": "moz-extension://0b1c6a52-7d0e-4f6b-9a55-3c2d1e0f4a6b"}


@pytest.fixture
def code(client):
    return client.post("/v1/links").json["link"].rpartition("=")[2]


@pytest.mark.parametrize("value", [None, "Bearer wrong", "Bearer ", "Basic secret", "Bearer é"])
@pytest.mark.parametrize(
    "route", ["POST /v1/complete", "POST /v1/links", "GET /v1/models", "GET /v1/setup"]
)
def test_the_token_is_required(stranger, route, value):
    method, path = route.split()
    response = stranger.open(path, method=method, headers={"Authorization": value} if value else {})
    assert response.status_code == 401
    assert "slantwise token" in response.json["error"]


@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("Host", "site.example:8737"),
        ("Host", "127.0.0.1.site.example:8737"),
        ("Host", "127.0.0.1:9999"),
        ("Origin", "https://site.example"),
        ("Origin", "http://127.0.0.1:9999"),
        ("Origin", "null"),
        ("Origin", ""),
        ("Origin", "chrome-extension://abc.site.example"),
    ],
)
@pytest.mark.parametrize("route", ["POST /v1/complete", "OPTIONS /v1/complete", "GET /"])
def test_another_site_is_refused_even_with_the_token(client, route, header, value):
    method, path = route.split()
    response = client.open(path, method=method, json=HELLO, headers={header: value})
    assert response.status_code == 403
    assert header in response.json["error"]
    assert "Access-Control-Allow-Origin" not in response.headers


@pytest.mark.parametrize("origin", [CHROME, FIREFOX])
def test_cors_admits_extensions(stranger, origin):
    asks = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization",
    }
    headers = stranger.options("/v1/complete", headers=origin | asks).headers
    assert headers["Access-Control-Allow-Origin"] == origin["Origin"]
    assert headers["Access-Control-Allow-Headers"] == "authorization"


def test_a_link_gives_the_token_once_and_only_to_an_extension(stranger, code):
    def pair(headers, code=code):
        return stranger.post("/v1/pair", json={"code": code}, headers=headers)

    assert pair({}).status_code == 403
    assert pair({"Origin": "http://127.0.0.1:8737"}).status_code == 403
    assert pair(CHROME, "guess").status_code == 401
    assert pair(CHROME).json == {"token": "secret"}
    assert pair(CHROME).status_code == 401


def test_a_link_signs_in_one_page_which_cannot_get_the_token(stranger, code):
    with stranger.get(f"/pair?code={code}") as page:
        cookie = page.headers["Set-Cookie"]
        assert "HttpOnly" in cookie
        assert "SameSite=Strict" in cookie
        assert "secret" not in cookie + page.text
        assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert stranger.post("/v1/complete", json=HELLO).status_code == 200
    assert stranger.post("/v1/links").status_code == 401
    with stranger.get(f"/pair?code={code}") as again:
        assert "Set-Cookie" not in again.headers


def test_a_link_expires():
    now = [0]
    links = Links(8737, lambda: now[0])
    code = links.issue().rpartition("=")[2]
    now[0] = LIFETIME_SECONDS - 1
    assert links.redeem(code, "page")
    now[0] = LIFETIME_SECONDS + 1
    assert not links.redeem(code, "extension")


def test_the_proof_is_an_hmac_of_port_and_nonce(stranger):
    nonce = "ab" * 16
    expected = hmac.new(b"secret", f"slantwise-proof:8737:{nonce}".encode(), "sha256").hexdigest()
    assert stranger.post("/v1/proof", json={"nonce": nonce}).json == {"proof": expected}
    for body in ({"nonce": "slantwise-page"}, {"nonce": 5}, []):
        assert stranger.post("/v1/proof", json=body).status_code == 400


def test_only_the_extensions_own_files_are_served(stranger):
    assert stranger.get("/extension/../pyproject.toml").status_code == 404
