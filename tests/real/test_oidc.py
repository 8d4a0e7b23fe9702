"""Every OAuth flow against oidc-provider, which revokes a whole login when a refresh token is used twice."""

import shlex
import time
from urllib.parse import parse_qs, urlsplit

import pytest

import browser
import servers

ALICE = {"user": "alice", "client": "cli"}
SERVICE = {"OCLI_ID_CLIENT_ID": "service", "OCLI_ID_CLIENT_SECRET": "a+b:c%d"}
LOGIN = "auth login --api id --scope openid --scope offline_access"


class Provider:
    def __init__(self, url):
        self.url = url
        self.client = browser.session()

    def grants(self):
        """The token endpoint's replies during this test, each with the `type` of grant asked for."""
        return self.client.get(f"{self.url}/test/grants").json()

    def grant_types(self):
        return [grant["type"] for grant in self.grants()]

    def accepts(self, access_token):
        return self.client.get(f"{self.url}/api/identity", headers={"Authorization": f"Bearer {access_token}"}).ok

    def forget(self, access_token):
        self.client.delete(f"{self.url}/test/access-token", params={"value": access_token}).raise_for_status()

    def refresh(self, refresh_token):
        form = {"grant_type": "refresh_token", "client_id": "cli", "refresh_token": refresh_token}
        return self.client.post(f"{self.url}/token", form).json()

    def declared_scheme(self):
        common = {"tokenUrl": f"{self.url}/token", "scopes": {"openid": "", "offline_access": "", "reports": ""}}
        flows = {
            "authorizationCode": common | {"authorizationUrl": f"{self.url}/auth"},
            "deviceAuthorization": common | {"deviceAuthorizationUrl": f"{self.url}/device/auth"},
            "clientCredentials": common,
        }
        return {"type": "oauth2", "flows": flows}

    def discovered_scheme(self):
        return {"type": "openIdConnect", "openIdConnectUrl": f"{self.url}/.well-known/openid-configuration"}


@pytest.fixture(scope="module")
def provider_url(tmp_path_factory):
    with servers.oidc_provider(tmp_path_factory.mktemp("oidc")) as url:
        yield url


@pytest.fixture
def provider(provider_url):
    provider = Provider(provider_url)
    provider.client.delete(f"{provider_url}/test/grants").raise_for_status()
    return provider


def register(ocli, provider, scheme, client_id="cli"):
    """Registers the provider's API as `id`, with `scheme` as its only security scheme if one is given."""

    def operation(name, scopes):
        security = {"security": [{"login": scopes}]} if scheme else {}
        return {"get": {"operationId": name, "responses": {"200": {"description": "OK"}}} | security}

    document = {
        "openapi": "3.2.0",
        "info": {"title": "Identity", "version": "1"},
        "servers": [{"url": f"{provider.url}/api"}],
        "paths": {"/identity": operation("identity.get", []), "/reports": operation("reports.get", ["reports"])},
        "components": {"securitySchemes": {"login": scheme} if scheme else {}},
    }
    ocli.add_document("id", document)
    ocli.configure("id", {"auth.client-id": client_id})


@pytest.fixture
def discovered(ocli, provider):
    register(ocli, provider, provider.discovered_scheme())


@pytest.fixture(params=["declared", "discovered", "configured"])
def any_endpoints(request, ocli, provider):
    """The API, with its OAuth endpoints known in each of the three ways."""
    schemes = {"declared": provider.declared_scheme(), "discovered": provider.discovered_scheme()}
    register(ocli, provider, schemes.get(request.param))
    if request.param == "configured":
        ocli.configure("id", {"auth.issuer": provider.url})


def log_in(ocli, command=f"{LOGIN} --flow code"):
    """Completes the code flow, and returns the query of its authorization URL."""
    pending = ocli.json(command)
    assert pending["status"] == "pending"
    browser.approve_code(pending["url"])
    ocli.ok("auth login --api id --resume")
    return {key: value for key, [value] in parse_qs(urlsplit(pending["url"]).query).items()}


def test_code_flow_with_pkce(ocli, provider, any_endpoints):
    ocli.fails(4, "id identity get")
    query = log_in(ocli)
    assert query["code_challenge_method"] == "S256" and query["state"]
    assert ocli.json("id identity get") == ALICE
    [grant] = provider.grants()
    assert "refresh_token" in grant, "OpenID Connect grants offline_access only with prompt=consent"


def test_resume_waits_for_the_browser(ocli, discovered):
    pending = ocli.json(f"{LOGIN} --flow code")
    with ocli.spawn("auth login --api id --resume") as resume:
        time.sleep(0.5)
        waited = resume.poll() is None
        browser.approve_code(pending["url"])
        assert (waited, resume.wait(30)) == (True, 0)
    assert ocli.json("id identity get") == ALICE


def test_a_refused_code_flow_exits_4(ocli, discovered):
    browser.refuse_code(ocli.json(f"{LOGIN} --flow code")["url"])
    assert "aborted" in ocli.fails(4, "auth login --api id --resume")["message"]
    ocli.fails(4, "id identity get")


def test_device_flow(ocli, any_endpoints):
    pending = ocli.json(f"{LOGIN} --flow device")
    assert pending["status"] == "pending"
    browser.answer_device(pending["url"], pending["user_code"])
    ocli.ok("auth login --api id --resume")
    assert ocli.json("id identity get") == ALICE


def test_a_refused_device_flow_exits_4(ocli, discovered):
    pending = ocli.json(f"{LOGIN} --flow device")
    browser.answer_device(pending["url"], pending["user_code"], approve=False)
    assert "aborted" in ocli.fails(4, "auth login --api id --resume")["message"]


def test_client_credentials_with_a_secret_that_needs_encoding(ocli, provider, any_endpoints):
    ocli.ok("auth login --api id --flow client", env=SERVICE)
    assert ocli.json("id identity get") == {"user": None, "client": "service"}
    assert provider.grant_types() == ["client_credentials"]


def test_client_credentials_from_the_environment_need_no_login(ocli, provider):
    register(ocli, provider, provider.declared_scheme())
    assert [ocli.json("id identity get --as bot", env=SERVICE)["client"] for _ in range(2)] == ["service"] * 2
    assert provider.grant_types() == ["client_credentials"]


def test_a_wrong_client_secret_exits_4(ocli, discovered):
    error = ocli.fails(4, "auth login --api id --flow client", env=SERVICE | {"OCLI_ID_CLIENT_SECRET": "wrong"})
    assert "client authentication failed" in error["message"]


@pytest.mark.parametrize("store", ["file", "keyring"])
def test_32_processes_with_an_expired_token_refresh_it_once(ocli, provider, store, request):
    if store == "keyring":
        request.getfixturevalue("keyring")
    register(ocli, provider, provider.discovered_scheme(), client_id="brief")
    ocli.configure("id", {"credential-store": store})
    log_in(ocli)
    time.sleep(2)
    assert not provider.accepts(provider.grants()[0]["access_token"])

    results = ocli.run_at_once(32, "id identity get")
    assert [result.expect(0).json["user"] for result in results] == ["alice"] * 32
    assert provider.grant_types() == ["authorization_code", "refresh_token"]


def test_a_rejected_token_is_refreshed_and_the_rotated_one_kept(ocli, provider, discovered):
    log_in(ocli)
    for _ in range(2):
        provider.forget(provider.grants()[-1]["access_token"])
        assert ocli.json("id identity get") == ALICE
    assert provider.grant_types() == ["authorization_code", "refresh_token", "refresh_token"]


def test_a_spent_refresh_token_calls_for_a_new_login(ocli, provider, discovered):
    log_in(ocli)
    [grant] = provider.grants()
    assert "access_token" in provider.refresh(grant["refresh_token"])
    provider.forget(grant["access_token"])
    assert "auth login" in ocli.fails(4, "id identity get")["suggestion"]


def test_logout_revokes_the_tokens(ocli, provider, discovered):
    log_in(ocli)
    [grant] = provider.grants()
    assert provider.accepts(grant["access_token"])
    ocli.ok("auth logout --api id")
    assert not provider.accepts(grant["access_token"])
    assert provider.refresh(grant["refresh_token"])["error"] == "invalid_grant"
    assert ocli.files_holding(grant["refresh_token"]) == []


def test_a_missing_scope_suggests_a_login_that_works(ocli, discovered):
    log_in(ocli)
    error = ocli.fails(4, "id reports get")
    program, *words = shlex.split(error["suggestion"])
    assert program == "ocli" and "reports" in error["message"]
    log_in(ocli, shlex.join([*words, "--flow", "code"]))
    assert ocli.json("id reports get") == ALICE


def test_a_domain_asks_for_its_operations_scopes(ocli, discovered):
    assert "reports" in log_in(ocli, f"{LOGIN} --flow code --domain reports")["scope"].split()
    assert ocli.json("id reports get") == ALICE


def test_no_token_is_printed_even_by_a_verbose_refresh(ocli, provider, discovered):
    log_in(ocli)
    provider.forget(provider.grants()[0]["access_token"])
    results = [
        ocli.run("id identity get --verbose").expect(0),
        ocli.run("id identity get --dry-run").expect(10),
        ocli.ok("auth status --api id"),
        ocli.ok("auth list"),
    ]
    printed = "".join(result.text + result.stderr for result in results)
    tokens = [grant[kind] for grant in provider.grants() for kind in ("access_token", "refresh_token")]
    assert len(tokens) == 4
    assert [token for token in tokens if token in printed] == []
