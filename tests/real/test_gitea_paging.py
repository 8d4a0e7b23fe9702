"""Gitea caps a page at 50 items whatever is asked. Its issues have a Link header, and its labels do not."""

import csv
import io
import json

import pytest

pytestmark = pytest.mark.usefixtures("gitea_api")

NAMES = [f'item {number:03}, "quoted"' for number in range(120)]
each_list = pytest.mark.parametrize(("noun", "key"), [("issues", "title"), ("labels", "name")])


@pytest.fixture(scope="module")
def repo(forge):
    repo = forge.new_repo()
    for name in NAMES:
        repo.post("/issues", title=name)
        repo.post("/labels", name=name, color="#00aabb")
    return repo


def list_all(repo, noun):
    return f"gitea repos {noun} list {repo.flags} --limit 100 --page-all"


@each_list
def test_every_item_as_json(ocli, repo, noun, key):
    assert sorted(item[key] for item in ocli.json(list_all(repo, noun))) == NAMES


@each_list
def test_every_item_as_csv(ocli, repo, noun, key):
    rows = csv.DictReader(io.StringIO(ocli.ok(list_all(repo, noun), "--format", "csv").text, newline=""))
    assert sorted(row[key] for row in rows) == NAMES


@each_list
def test_every_item_as_ndjson(ocli, repo, noun, key):
    lines = ocli.ok(list_all(repo, noun), "--format", "ndjson").text.splitlines()
    assert sorted(json.loads(line)[key] for line in lines) == NAMES


@each_list
def test_every_item_through_the_raw_tier(ocli, repo, noun, key):
    assert sorted(item[key] for item in ocli.json(f"api GET {repo.path}/{noun} --api gitea --page-all")) == NAMES


@pytest.mark.parametrize("noun", ["issues", "labels"])
def test_jq_sees_one_array(ocli, repo, noun):
    assert ocli.json(list_all(repo, noun), "--jq", "length") == 120


@pytest.mark.parametrize("noun", ["issues", "labels"])
def test_one_page_says_that_there_are_more(ocli, repo, noun):
    result = ocli.run(f"gitea repos {noun} list {repo.flags} --page 1 --limit 100").expect(0)
    assert (len(result.json), result.notice) == (50, "more_pages")


def test_a_page_limit_says_that_there_are_more(ocli, repo):
    result = ocli.run(list_all(repo, "issues"), "--page-limit", "2").expect(0)
    assert (len(result.json), result.notice) == (100, "more_pages")
