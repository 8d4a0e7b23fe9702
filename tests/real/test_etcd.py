"""etcd's JSON gateway, where every call is a POST."""

import base64
import json
import os
from pathlib import Path

import pytest

import servers


def encoded(text):
    return base64.b64encode(text.encode()).decode()


EVERY_KEY = f"run KV_Range --key {encoded('k')} --range-end {encoded('l')}"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with servers.etcd(tmp_path_factory.mktemp("etcd")) as url:
        yield url


@pytest.fixture(autouse=True)
def five_keys(ocli, server):
    ocli.ok("spec add etcd", Path(os.environ["OCLI_SUITES"]) / "etcd/rpc.swagger.json", "--base-url", server)
    ocli.ok("spec use etcd")
    for number in range(5):
        ocli.ok("run KV_Put --key", encoded(f"k{number}"), "--value", encoded("v"))


def test_a_range_is_a_read_that_says_when_there_is_more(ocli):
    assert ocli.run(f"{EVERY_KEY} --dry-run").expect(10).json["requests"][0]["risk"] == "read"
    assert len(ocli.json(EVERY_KEY)["kvs"]) == len(ocli.json(f"{EVERY_KEY} --page-all")) == 5
    assert ocli.run(f"{EVERY_KEY} --limit 2").expect(0).notice == "more_pages"
    assert len(ocli.run(f"{EVERY_KEY} --limit 2 --page-all").expect(8).json) == 2
    assert ocli.json("run KV_Range --page-all --key", encoded("none")) == []


def test_read_only_takes_a_range_only_once_it_is_named(ocli):
    ocli.configure("etcd", {"read-only": "true"})
    suggestion = ocli.fails(7, EVERY_KEY)["suggestion"]
    ocli.ok(suggestion[suggestion.index("config set") :])
    ocli.ok(EVERY_KEY)
    ocli.fails(7, "run KV_DeleteRange --yes --data", json.dumps({"key": encoded("k0")}))


def test_text_and_a_binary_file_are_put_and_read_back(ocli):
    blob = bytes(range(256)) * 3
    (ocli.folder / "blob").write_bytes(blob)
    ocli.ok("run KV_Put --key text:greeting --value text:hello")
    ocli.ok("run KV_Put --key text:blob --from-file value=blob")
    assert ocli.ok("run KV_Range --key text:greeting --jq", ".kvs[0].value | @base64d").text == "hello\n"
    ocli.ok("run KV_Range --key text:blob --output copy --jq", ".kvs[0].value | @base64d | tobytes")
    assert (ocli.folder / "copy").read_bytes() == blob
    assert "text:name" in ocli.fails(2, "run KV_Range --key name")["message"]
