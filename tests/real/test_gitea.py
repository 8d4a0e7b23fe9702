"""Generated commands and raw calls against Gitea, from its unedited Swagger 2.0 description."""

import base64
import json
import random

import pytest

pytestmark = pytest.mark.usefixtures("gitea_api")

EVERY_BYTE = bytes(range(256)) + random.Random(1).randbytes(200_000)


def test_a_repository_from_creation_to_deletion(ocli, gitea, forge):
    flags = f"--owner {gitea.user} --repo story"
    created = ocli.json("gitea user repos create --name story --auto-init --private=false")
    assert (created["full_name"], created["empty"], created["private"]) == ("alice/story", False, False)

    issue = ocli.json(f"gitea repos issues create {flags} --title '第一个 issue' --body '@alice 007'")
    assert (issue["number"], issue["title"], issue["body"]) == (1, "第一个 issue", "@alice 007")

    assert ocli.json("api GET /repos/alice/story/issues/1 --api gitea")["id"] == issue["id"]
    assert ocli.ok("api call GET /repos/alice/story --api gitea --jq .name").text == "story\n"

    ocli.ok(f"gitea repos delete {flags} --yes")
    assert forge.request("GET", "/repos/alice/story").status_code == 404


def test_an_attachment_arrives_whole_and_with_its_name(ocli, forge, repo):
    repo.post("/issues", title="With a file")
    (ocli.folder / "trace.zip").write_bytes(EVERY_BYTE)
    asset = ocli.json(f"gitea repos issues assets create {repo.flags} --index 1 --attachment trace.zip")
    assert asset["name"] == "trace.zip"
    assert forge.client.get(asset["browser_download_url"]).content == EVERY_BYTE


def test_a_file_downloads_byte_for_byte(ocli, repo):
    repo.post("/contents/assets/blob.bin", content=base64.b64encode(EVERY_BYTE).decode())
    download = f"gitea repos raw get {repo.flags} --filepath assets/blob.bin"
    assert ocli.ok(download).stdout == EVERY_BYTE
    ocli.ok(download, "--output", "copy.bin")
    assert (ocli.folder / "copy.bin").read_bytes() == EVERY_BYTE


def test_a_failed_download_leaves_the_existing_file(ocli, repo):
    kept = ocli.folder / "kept.txt"
    kept.write_text("before")
    ocli.fails(3, f"gitea repos raw get {repo.flags} --filepath missing.txt --output kept.txt")
    assert kept.read_text() == "before"


def test_a_missing_repository_exits_3(ocli, forge):
    error = ocli.fails(3, "gitea repos get --owner alice --repo missing")
    assert error["status"] == 404
    assert forge.request("GET", "/repos/alice/missing").json()["message"] in error["message"]


def test_a_bad_token_exits_4(ocli):
    error = ocli.fails(4, "gitea user get", env={"OCLI_GITEA_TOKEN": "0" * 40})
    assert error["status"] == 401
    assert error["details"]["message"] in error["message"]


def test_a_duplicate_exits_5(ocli, repo):
    error = ocli.fails(5, f"gitea user repos create --name {repo.name}")
    assert "The repository with the same name already exists" in error["message"]


def test_if_not_exists_skips_a_duplicate(ocli, repo):
    assert ocli.run(f"gitea user repos create --name {repo.name} --if-not-exists").expect(0).notice == "skipped"


def test_a_delete_without_yes_exits_7_in_each_tier(ocli, repo):
    assert "--yes" in ocli.fails(7, f"gitea repos delete {repo.flags}")["suggestion"]
    ocli.fails(7, f"api DELETE {repo.path} --api gitea")
    assert repo.exists()


def test_a_dry_run_shows_the_change_and_makes_none(ocli, repo):
    repo.post("/issues", title="Old")
    preview = ocli.run(f"gitea repos issues update {repo.flags} --index 1 --title New --dry-run --diff").expect(10)
    assert [(change["from"], change["to"]) for change in preview.json["changes"]] == [("Old", "New")]
    assert repo.issue_titles() == ["Old"]


def test_basic_credentials_come_from_the_environment(ocli, gitea):
    del ocli.env["OCLI_GITEA_TOKEN"]
    basic = {"OCLI_GITEA_USERNAME": gitea.user, "OCLI_GITEA_PASSWORD": gitea.password}
    assert ocli.json("gitea user get", env=basic)["login"] == gitea.user


def test_a_description_works_without_being_registered(ocli, gitea):
    user = ocli.json(f"--spec {gitea.url}/swagger.v1.json user get", env={"OCLI_TOKEN": gitea.token})
    assert user["login"] == gitea.user


def test_one_key_twice_makes_one_issue(ocli, repo):
    create = f"gitea repos issues create {repo.flags} --idempotency-key first"
    first = ocli.json(create, "--title", "Once")
    again = ocli.run(create, "--title", "Once").expect(0)
    assert (again.json, again.notice) == (first, "replayed")
    ocli.fails(5, create, "--title", "Another request")
    assert repo.issue_titles() == ["Once"]


def test_one_key_in_16_processes_makes_one_issue(ocli, repo):
    results = ocli.run_at_once(16, f"gitea repos issues create {repo.flags} --title Once --idempotency-key race")
    assert [result.expect(0).json["number"] for result in results] == [1] * 16
    assert repo.issue_titles() == ["Once"]


def test_a_batch_run_again_sends_only_what_is_left(ocli, forge, repo):
    def line(number, name):
        params = {"owner": repo.owner, "repo": name}
        return {"id": number, "command": "gitea.repos.issues.create", "params": params, "data": {"title": f"#{number}"}}

    late = f"{repo.name}-late"
    lines = "".join(json.dumps(line(number, name)) + "\n" for number, name in enumerate([repo.name, late, repo.name]))

    def outcomes(code):
        result = ocli.run("batch - --concurrency 2 --idempotency-key import", stdin=lines).expect(code)
        return [(row["id"], row["ok"]) for row in map(json.loads, result.text.splitlines())]

    assert outcomes(8) == [(0, True), (1, False), (2, True)]
    forge.call("POST", "/user/repos", {"name": late})
    assert outcomes(0) == [(0, True), (1, True), (2, True)]
    assert repo.issue_titles() == ["#0", "#2"]
    assert [issue["title"] for issue in forge.call("GET", f"/repos/{repo.owner}/{late}/issues")] == ["#1"]
