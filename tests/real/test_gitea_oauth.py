"""Gitea's own OAuth, which its description does not mention."""

import secrets
from urllib.parse import parse_qs, urlsplit

import pytest

import browser


@pytest.mark.parametrize("endpoints", ["overlay", "discovery"])
def test_login_with_pkce(ocli, gitea, forge, endpoints):
    client = {
        "name": secrets.token_hex(4),
        "confidential_client": False,
        "redirect_uris": ["http://127.0.0.1/callback"],
    }
    client_id = forge.call("POST", "/user/applications/oauth2", client)["client_id"]
    ocli.add_served("gitea", gitea.url, "/swagger.v1.json")
    ocli.configure("gitea", {"auth.client-id": client_id})
    if endpoints == "discovery":
        ocli.configure("gitea", {"auth.issuer": gitea.url})
    ocli.fails(4, "gitea user get")

    pending = ocli.json("auth login --api gitea --flow code")
    assert parse_qs(urlsplit(pending["url"]).query)["code_challenge_method"] == ["S256"]
    browser.approve_on_gitea(gitea, pending["url"])
    ocli.ok("auth login --api gitea --resume")
    assert ocli.json("gitea user get")["login"] == gitea.user

    ocli.ok("auth logout --api gitea")
    ocli.fails(4, "gitea user get")
