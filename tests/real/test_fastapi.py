"""Generated commands against a FastAPI application, from its unedited OpenAPI 3.1 description."""

import hashlib
import json

import pytest

pytestmark = pytest.mark.usefixtures("shop_api")


def test_create_patch_read_and_delete(ocli):
    item = ocli.json("shop items create --name Lamp --price 9.5 --code 007 --stock 3 --size small --tags a --tags b")
    given = {"name": "Lamp", "price": 9.5, "code": "007", "stock": 3, "size": "small", "tags": ["a", "b"]}
    assert item == given | {"id": item["id"], "on_sale": True}
    which = f"--item-id {item['id']}"

    ocli.ok(f"shop items update {which} --stock 0 --on-sale=false")
    assert ocli.json(f"shop items get {which}") == item | {"stock": 0, "on_sale": False}

    ocli.ok(f"shop items delete {which} --yes")
    assert "No such item" in ocli.fails(3, f"shop items get {which}")["message"]


def test_null_clears_a_field_and_leaves_the_rest(ocli):
    item = ocli.json("shop items create --name Desk --price 80 --code D1 --stock 2")
    assert ocli.json(f"shop items update --item-id {item['id']} --data", '{"code":null}') == item | {"code": None}


def test_bad_input_is_refused_here_or_else_by_the_server(ocli):
    create = "shop items create --name Free --price 0"
    here = ocli.fails(2, create)
    assert "price" in here["message"] and "status" not in here
    there = ocli.fails(2, create, "--no-validate")
    assert there["status"] == 422 and "greater than 0" in there["message"]


def test_skip_and_limit_paging_keeps_a_repeated_filter(ocli):
    ids = [ocli.json(f"shop items create --name n{n} --price 1 --tags paged --tags 'x y'")["id"] for n in range(7)]
    ocli.ok("shop items create --name other --price 1 --tags paged")
    assert ocli.json("shop items list --tag paged --tag 'x y' --limit 3 --page-all --jq map(.id)") == ids


def test_a_multipart_upload(ocli):
    content = bytes(range(256)) * 1000
    (ocli.folder / "lamp.png").write_bytes(content)
    photo = ocli.json("shop photos create --photo lamp.png --caption 台灯")
    assert photo == {"name": "lamp.png", "caption": "台灯", "sha256": hashlib.sha256(content).hexdigest()}


def test_a_form(ocli):
    assert ocli.json("shop reviews create --text 'a&b=c +1' --stars 5") == {"text": "a&b=c +1", "stars": 5}


def test_a_write_follows_the_redirect_to_a_trailing_slash(ocli):
    assert ocli.json("api POST /items --api shop --data", '{"name":"Rug","price":5}')["name"] == "Rug"


def test_events_that_are_declared_as_json_come_out_one_a_line(ocli):
    assert list(map(json.loads, ocli.ok("shop events list").text.splitlines())) == [{"n": 0}, {"n": 1}, {"n": 2}]
