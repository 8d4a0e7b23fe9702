"""The official Python MCP client drives `ocli mcp` against Gitea."""

import json
from contextlib import asynccontextmanager

import anyio
import mcp
import pytest
from mcp.client.stdio import stdio_client

pytestmark = [pytest.mark.anyio, pytest.mark.usefixtures("gitea_api")]


@pytest.fixture
def anyio_backend():
    return "asyncio"


@asynccontextmanager
async def connect(ocli, *flags):
    server = mcp.StdioServerParameters(command=str(ocli.binary), args=["mcp", *flags], env=ocli.env, cwd=ocli.folder)
    async with mcp.Client(stdio_client(server), read_timeout_seconds=60) as client:
        yield client


async def use(client, tool, fails=False, **arguments):
    result = await client.call_tool(tool, arguments)
    assert bool(result.is_error) == fails, result
    return json.loads(result.content[0].text)


def place(repo):
    return {"owner": repo.owner, "repo": repo.name}


async def test_there_are_three_tools(ocli):
    async with connect(ocli) as client:
        listed = await client.list_tools()
    assert sorted(tool.name for tool in listed.tools) == ["call", "schema", "search"]


async def test_search_then_schema_then_call_creates_an_issue(ocli, repo):
    async with connect(ocli) as client:
        name = (await use(client, "search", query="create an issue", api="gitea"))[0]["name"]
        schema = await use(client, "schema", name=name, api="gitea")
        assert (schema["method"], schema["path"]) == ("POST", "/repos/{owner}/{repo}/issues")
        issue = await use(client, "call", command=name, api="gitea", params=place(repo), data={"title": "By MCP"})
    assert issue["number"] == 1
    assert repo.issue_titles() == ["By MCP"]


async def test_errors_come_back_as_results_and_the_server_goes_on(ocli, repo):
    async with connect(ocli) as client:
        missing = await use(client, "call", fails=True, command="gitea.repos.get", params=place(repo) | {"repo": "no"})
        invalid = await use(
            client, "call", fails=True, command="gitea.repos.issues.create", params=place(repo), data={}
        )
        found = await use(client, "call", command="gitea.repos.get", params=place(repo))
    assert missing["error"] == "not_found"
    assert "title" in invalid["message"]
    assert found["name"] == repo.name


async def test_a_delete_needs_a_server_started_with_yes(ocli, repo):
    delete = {"command": "gitea.repos.delete", "params": place(repo)}
    async with connect(ocli) as client:
        assert "--yes" in (await use(client, "call", fails=True, **delete))["suggestion"]
    assert repo.exists()
    async with connect(ocli, "--yes") as client:
        assert not (await client.call_tool("call", delete)).is_error
    assert not repo.exists()


async def test_policy_binds_the_server(ocli, repo):
    ocli.configure("gitea", {"read-only": "true"})
    create = {"command": "gitea.repos.issues.create", "params": place(repo), "data": {"title": "No"}}
    async with connect(ocli, "--yes") as client:
        assert "read-only" in (await use(client, "call", fails=True, **create))["message"]
    assert repo.issue_titles() == []


@pytest.mark.usefixtures("shop_api")
async def test_a_wait_reports_progress_and_stops_when_it_is_cancelled(ocli):
    heard = []

    async def hear(progress, total, message):
        heard.append(message)

    def stocktake(polls):
        return {"command": "shop.stocktakes.create", "params": {"polls": polls}, "wait": True}

    async with connect(ocli) as client:
        result = await client.call_tool("call", stocktake(3), progress_callback=hear)
        assert json.loads(result.content[0].text)["state"] == "done"
        assert "waiting, 0 s: counting" in heard

        with anyio.move_on_after(0.5):
            await client.call_tool("call", stocktake(1000))
        await anyio.sleep(0.3)
        before = ocli.json("shop tasks get --ticket 1")["polls_left"]
        await anyio.sleep(1.5)
        assert ocli.json("shop tasks get --ticket 1")["polls_left"] == before - 1 < 998
