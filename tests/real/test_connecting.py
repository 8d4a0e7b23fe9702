"""From a server's address to a logged-in call, with no overlay."""

import hashlib
import os
import subprocess
import time
from pathlib import Path

import pytest

import servers


@pytest.fixture(scope="module")
def mounted(tmp_path_factory):
    with servers.fastapi(tmp_path_factory.mktemp("mounted"), "mounted:app") as url:
        yield url


def log_in(ocli, line, user, password):
    run = ocli.run(f"auth login {line} --verbose", stdin=f"{user}:{password}\n").expect(0)
    assert run.json["logged_in"] and password not in run.text + run.stderr


def test_an_address_or_a_docs_page_is_enough(ocli, gitea, shop, mounted, django, cluster):
    ocli.configure("t7", {"ca-file": cluster.ca_file})
    ocli.env["OCLI_T7_TOKEN"] = cluster.token
    places = [
        (gitea.url, "", "/swagger.v1.json", "/version"),
        (gitea.url, "/api/swagger", "/swagger.v1.json", "/version"),
        (shop, "", "/openapi.json", "/items/"),
        (shop, "/docs", "/openapi.json", "/items/"),
        (shop, "/redoc", "/openapi.json", "/items/"),
        (mounted, "", "/api/v1/openapi.json", "/openapi.json"),
        (mounted, "/api/v1/docs", "/api/v1/openapi.json", "/openapi.json"),
        (cluster.url, "", "/openapi/v2", "/api/v1/namespaces"),
        (django.url, "", "/api/schema/", "/api/schema/"),
        (django.url, "/api/docs/", "/api/schema/", "/api/schema/"),
        (django.url, "/api/redoc/", "/api/schema/", "/api/schema/"),
    ]
    for number, (origin, page, source, read) in enumerate(places):
        assert ocli.json(f"spec add t{number} {origin}{page}")["source"] == origin + source
        ocli.run(f"api GET {read} --api t{number}").expect(0)


@pytest.mark.parametrize("via", ["POST /api/jwt/", "POST /api/token/", "POST /accounts/login/"])
def test_djangos_logins(ocli, django, via):
    ocli.ok("spec add dj", django.url)
    assert "--via" in ocli.fails(2, "auth login dj")["suggestion"]
    ocli.fails(4, "auth login dj --via", via, stdin="alice:wrong")
    log_in(ocli, f"dj --via '{via}'", "alice", django.password)
    made = ocli.json("dj sites create --name here")
    time.sleep(2.5 if "jwt" in via else 0)
    assert ocli.json("dj sites get --id", made["id"]) == made
    assert ocli.files_holding(django.password) == []


def test_fastapis_password_flow_is_renewed_from_the_environment_and_otherwise_expires(ocli, mounted):
    ocli.ok("spec add acc", mounted)
    ocli.fails(4, "auth login acc", stdin="alice:wrong")
    log_in(ocli, "acc", "alice", "open: sesame")
    time.sleep(1.1)
    assert "--flow password" in ocli.fails(4, "acc me get")["suggestion"]
    given = {"OCLI_ACC_USERNAME": "alice", "OCLI_ACC_PASSWORD": "open: sesame"}
    assert ocli.json("acc me get", env=given) == {"name": "alice"}
    assert ocli.files_holding("sesame") == []


def test_under_a_keyring_a_password_is_kept_sealed_for_renewal(ocli, mounted, keyring):
    ocli.ok("spec add acc", mounted)
    log_in(ocli, "acc", "alice", "open: sesame")
    time.sleep(1.1)
    assert ocli.json("acc me get") == {"name": "alice"}
    assert ocli.files_holding("sesame") == []


def test_vaults_approle_and_userpass(ocli, tmp_path_factory):
    with servers.vault(tmp_path_factory.mktemp("vault")) as (url, token):
        root = {"OCLI_VAULT_TOKEN": token}

        def post(path, data):
            return ocli.run(f"api POST {path} --api vault --data", data, env=root).expect(0)

        ocli.ok(f"spec add vault {url} --base-url {url}/v1", env=root)
        for kind in ("approle", "userpass"):
            post(f"/sys/auth/{kind}", f'{{"type":"{kind}"}}')
        ocli.ok("spec update vault", env=root)
        post("/auth/userpass/users/bob", '{"password":"bobs-own-password"}')
        post("/auth/approle/role/robot", '{"token_ttl":"2s"}')
        role = ocli.json("api GET /auth/approle/role/robot/role-id --api vault", env=root)["data"]["role_id"]
        secret = post("/auth/approle/role/robot/secret-id", "{}").json["data"]["secret_id"]
        who = "api GET /auth/token/lookup-self --api vault"

        log_in(ocli, "vault --via 'POST /auth/userpass/login/{username}'", "bob", "bobs-own-password")
        assert ocli.json(who)["data"]["meta"] == {"username": "bob"}
        assert ocli.files_holding("bobs-own-password") == []
        log_in(ocli, "vault --via 'POST /auth/approle/login'", role, secret)
        time.sleep(2.5)
        assert ocli.json(who)["data"]["meta"] == {"role_name": "robot"}
        assert [path.name for path in ocli.files_holding(secret)] == ["default.user.json"]


def test_etcds_login(ocli, tmp_path_factory):
    with servers.etcd(tmp_path_factory.mktemp("etcd")) as url:
        ocli.ok("spec add etcd", Path(os.environ["OCLI_SUITES"]) / "etcd/rpc.swagger.json", "--base-url", url)
        ocli.ok("spec use etcd")
        ocli.ok("run Auth_UserAdd --name root --password roots-password")
        ocli.ok("run Auth_UserGrantRole --user root --role root")
        ocli.ok("run Auth_AuthEnable")
        assert ocli.run("run KV_Put --key text:a").code != 0
        suggested = ocli.fails(2, "auth login")["suggestion"]
        log_in(ocli, suggested.removeprefix("ocli auth login"), "root", "roots-password")
        ocli.ok("run KV_Put --key text:a")


def test_seaweedfs_takes_a_signed_upload_in_constant_memory(ocli, tmp_path_factory):
    with servers.seaweedfs(tmp_path_factory.mktemp("seaweedfs")) as (url, secret):
        ocli.add_document("s3", {"openapi": "3.0.3", "info": {}, "paths": {}}, "--base-url", url)
        ocli.configure("s3", {"auth.type": "aws-sigv4", "auth.service": "s3"})
        ocli.env |= {"OCLI_API": "s3", "AWS_ACCESS_KEY_ID": "tester", "AWS_SECRET_ACCESS_KEY": secret}
        ocli.run("api PUT /bucket").expect(0)
        key, peaks = "/bucket/a%20b/(ü)+1.bin", []
        for megabytes in (1, 100):
            content = os.urandom(megabytes * 10**6)
            (ocli.folder / "file").write_bytes(content)
            upload = [ocli.binary, "api", "PUT", key, "--data=@file", "--content-type=application/octet-stream"]
            timed = ["/usr/bin/time", "--format=%M", "--output=peak", *upload]
            subprocess.run(timed, cwd=ocli.folder, env=ocli.env, check=True)
            peaks.append(int((ocli.folder / "peak").read_text()))
        assert peaks[1] < peaks[0] + 10_000
        assert hashlib.sha256(ocli.ok("api GET", key).stdout).digest() == hashlib.sha256(content).digest()
        assert "1.bin" in ocli.ok("api GET /bucket --params", '{"list-type":2,"prefix":"a b/"}').text
        assert "SignatureDoesNotMatch" in ocli.fails(4, "api GET /bucket", env={"AWS_SECRET_ACCESS_KEY": "wrong"})["message"]


def faults(ocli, code, api, **options):
    checks = ocli.run(f"doctor --api {api}", **options).expect(code).json
    return {each["check"]: each["next"] for each in checks if each["status"] != "ok"}


def test_the_doctor_mends_a_wrong_base_url_and_names_a_dead_proxy(ocli, gitea, gitea_api):
    assert faults(ocli, 0, "gitea") == {}
    ocli.configure("gitea", {"base-url": f"{gitea.url}/api/v7"})
    ocli.ok(faults(ocli, 3, "gitea")["base-url"].removeprefix("ocli "))
    assert faults(ocli, 0, "gitea") == {}
    ocli.configure("gitea", {"proxy": f"http://127.0.0.1:{servers.free_ports(1)[0]}"})
    assert "gitea.proxy" in faults(ocli, 6, "gitea")["proxy"]


def test_the_doctor_names_an_unknown_ca(ocli, cluster):
    ocli.env["OCLI_KUBE_TOKEN"] = cluster.token
    ocli.configure("kube", {"ca-file": cluster.ca_file})
    ocli.ok("spec add kube", cluster.url)
    assert faults(ocli, 0, "kube") == {}
    ocli.ok("config unset kube.ca-file")
    assert "kube.ca-file" in faults(ocli, 1, "kube")["tls"]


def test_the_doctor_names_an_expired_login(ocli, mounted):
    ocli.ok("spec add acc", mounted)
    log_in(ocli, "acc", "alice", "open: sesame")
    time.sleep(1.1)
    assert faults(ocli, 4, "acc") == {"credential": "ocli auth login --api acc --flow password"}
