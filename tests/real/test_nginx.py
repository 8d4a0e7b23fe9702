"""TLS and compression against nginx."""

import json

import pytest

import servers

LOCATIONS = """
location = /connection { return 200 '{"scheme":"$scheme","client":"$ssl_client_s_dn"}'; }
location = /records { gzip on; gzip_types application/json; add_header X-Accepted $http_accept_encoding; }
"""
RECORDS = [{"id": number, "text": "记录 " * 20} for number in range(5000)]
DOCUMENT = {
    "openapi": "3.0.3",
    "info": {"title": "Site", "version": "1"},
    "paths": {
        path: {"get": {"operationId": name, "responses": {"200": {"description": "OK"}}}}
        for path, name in [("/connection", "connection.get"), ("/records", "records.list")]
    },
}


@pytest.fixture(scope="module")
def nginx(tmp_path_factory):
    with servers.nginx(tmp_path_factory.mktemp("nginx"), LOCATIONS) as server:
        (server.folder / "www/records").write_text(json.dumps(RECORDS))
        (server.folder / "www/openapi.json").write_text(json.dumps(DOCUMENT))
        yield server


def register(ocli, url, settings):
    ocli.add_document("site", DOCUMENT, "--base-url", url)
    ocli.configure("site", settings)


def test_a_custom_ca_serves_the_description_and_the_calls(ocli, nginx):
    ocli.configure("site", {"ca-file": nginx.folder / "ca.pem"})
    ocli.add_served("site", nginx.https, "/openapi.json")
    assert ocli.json("site connection get")["scheme"] == "https"


def test_the_systems_roots_are_trusted(ocli, nginx):
    register(ocli, nginx.https, {})
    assert ocli.json("site connection get", env={"SSL_CERT_FILE": str(nginx.folder / "ca.pem")})["scheme"] == "https"


def test_an_unknown_ca_is_a_lasting_failure_that_names_the_setting(ocli, nginx):
    register(ocli, nginx.https, {})
    error = ocli.fails(1, "site connection get")
    assert "certificate" in error["message"] and "ca-file" in error["suggestion"]


def test_another_ca_is_refused(ocli, nginx):
    register(ocli, nginx.https, {"ca-file": servers.make_certificate(ocli.folder, "other")})
    assert "certificate" in ocli.fails(1, "site connection get")["message"]


def test_a_certificate_for_another_name_is_refused(ocli, nginx):
    register(ocli, nginx.https.replace("127.0.0.1", "localhost"), {"ca-file": nginx.folder / "ca.pem"})
    assert "certificate" in ocli.fails(1, "site connection get")["message"]


def test_a_client_certificate(ocli, nginx):
    register(ocli, nginx.mutual_tls, {"ca-file": nginx.folder / "ca.pem"})
    assert ocli.fails(2, "site connection get")["status"] == 400
    ocli.configure("site", {"client-cert": nginx.folder / "client.pem", "client-key": nginx.folder / "client.key"})
    assert ocli.json("site connection get")["client"] == "CN=client"


def test_gzip_is_asked_for_and_undone(ocli, nginx):
    register(ocli, nginx.http, {})
    assert ocli.json("site records list") == RECORDS
    assert "gzip" in ocli.ok("site records list --include-headers").text
    ocli.ok("site records list --output records.json")
    assert json.loads((ocli.folder / "records.json").read_text()) == RECORDS
