"""Every scenario of AutoRest's paging.json, from its unedited description, against its own test server."""

import json

import pytest

import servers

DESCRIPTION = servers.AUTOREST / "swagger/paging.json"
TEN = list(range(1, 11))
FRAGMENT = "--api-version 1.6 --tenant test_user"

# By operationId: the flags, and the ids of the products.
LISTS = {
    "getNoItemNamePages": ("", [1]),
    "getEmptyNextLinkNamePages": ("", [1]),
    "getNullNextLinkNamePages": ("", [1]),
    "getSinglePages": ("", [1]),
    "getSinglePagesWithBodyParams": ("--name body", [1]),
    "firstResponseEmpty": ("", [1]),
    "getMultiplePages": ("", TEN),
    "getWithQueryParams": ("--required-query-parameter 100 --query-constant", [1, 2]),
    "nextOperationWithQueryParams": ("--query-constant", [2]),
    "duplicateParams": ("--filter foo", [1]),
    "pageWithMaxPageSize": ("", []),
    "getOdataMultiplePages": ("", TEN),
    "getMultiplePagesWithOffset": ("--offset 100", [1, *range(102, 111)]),
    "getMultiplePagesRetryFirst": ("", TEN),
    "getMultiplePagesRetrySecond": ("", [1, 1, *range(3, 11)]),
    "getMultiplePagesFragmentNextLink": (FRAGMENT, TEN),
    "getMultiplePagesFragmentWithGroupingNextLink": (FRAGMENT, TEN),
    "appendApiVersion": ("--api-version 1.0.0", [1]),
    "replaceApiVersion": ("--api-version 1.0.0", [1]),
    "getPagingModelWithItemNameWithXMSClientName": ("", [1]),
}
BROKEN_MIDWAY = ["getMultiplePagesFailure", "getMultiplePagesFailureUri"]
# The first two have tests of their own, and the others are reached through links.
OTHERS = ["getSinglePagesFailure", "GetMultiplePagesLRO", "nextFragment", "nextFragmentWithGrouping"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with servers.autorest(tmp_path_factory.mktemp("autorest")) as url:
        yield url


@pytest.fixture(autouse=True)
def api(ocli, server):
    ocli.ok("spec add paging", DESCRIPTION, "--base-url", server)
    ocli.ok("spec use paging")


def ids(products):
    return [product["properties"]["id"] for product in products]


def test_no_scenario_is_left_out():
    document = json.loads(DESCRIPTION.read_text("utf-8-sig"))
    items = [*document["paths"].values(), *document["x-ms-paths"].values()]
    described = {operation["operationId"] for item in items for operation in item.values()}
    assert described == {f"Paging_{name}" for name in [*LISTS, *BROKEN_MIDWAY, *OTHERS]}


@pytest.mark.parametrize("name", LISTS)
def test_a_list_comes_whole(ocli, name):
    flags, wanted = LISTS[name]
    assert ids(ocli.json(f"run Paging_{name} {flags} --page-all")) == wanted


@pytest.mark.parametrize("name", BROKEN_MIDWAY)
def test_a_list_that_breaks_gives_what_came(ocli, name):
    assert ids(ocli.run(f"run Paging_{name} --page-all").expect(8).json) == [1]


def test_a_first_page_that_is_refused_is_an_ordinary_error(ocli):
    assert "Expected single failure" in ocli.fails(2, "run Paging_getSinglePagesFailure --page-all")["message"]


def test_a_list_that_is_still_being_made_is_pending_until_it_is_waited_for(ocli):
    assert ocli.run("run Paging_GetMultiplePagesLRO").expect(0).notice == "pending"
    assert ids(ocli.json("run Paging_GetMultiplePagesLRO --wait --page-all")) == TEN
