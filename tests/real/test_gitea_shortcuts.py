"""The bundled shortcuts for Gitea, which attach themselves to the description that it serves."""

import pytest

pytestmark = pytest.mark.usefixtures("gitea_api")


def open_pull(repo):
    """Opens a pull request that adds one file, and returns it."""
    repo.post("/contents/new.txt", content="bmV3Cg==", new_branch="topic", message="Add a file")
    return repo.post("/pulls", title="Add a file", head="topic", base="main")


def test_every_shortcut_has_a_test_here(ocli):
    names = ocli.json("spec show gitea")["shortcuts"]
    assert names
    for name in names:
        prefix = "test_" + name.partition("+")[2].replace("-", "_")
        assert any(test.startswith(prefix) for test in globals()), name


def test_overview(ocli, repo):
    open_pull(repo)
    repo.post("/issues", title="A bug")
    repo.post("/releases", tag_name="v1")
    overview = ocli.json(f"gitea repos +overview {repo.flags}")
    assert (overview["name"], overview["open_issues"]) == (f"alice/{repo.name}", 1)
    assert overview["latest_release"]["tag"] == "v1"
    assert [commit["title"] for commit in overview["recent_commits"]] == ["Initial commit"]
    assert overview["recent_pulls"] == [{"number": 1, "title": "Add a file", "author": "alice"}]


def test_overview_of_an_empty_repository(ocli, forge):
    forge.call("POST", "/user/repos", {"name": "empty"})
    overview = ocli.json("gitea repos +overview --owner alice --repo empty")
    assert (overview["latest_release"], overview["recent_commits"], overview["recent_pulls"]) == (None, [], [])


def test_pull_status(ocli, forge, repo):
    commit = open_pull(repo)["head"]["sha"]
    reviewer = forge.new_user()
    for event in ("APPROVED", "COMMENT"):
        reviewer.call("POST", f"{repo.path}/pulls/1/reviews", {"event": event, "body": "Read it"})
    repo.post(f"/statuses/{commit}", context="build", state="success")
    repo.post(f"/statuses/{commit}", context="lint", state="failure")

    status = ocli.json(f"gitea repos +pull-status {repo.flags} --number 1")
    assert (status["title"], status["state"], status["checks_state"]) == ("Add a file", "open", "failure")
    assert status["reviews"] == [{"user": reviewer.server.user, "state": "approved"}]
    assert {check["name"]: check["state"] for check in status["checks"]} == {"build": "success", "lint": "failure"}


def test_pull_status_with_no_review_or_check(ocli, repo):
    open_pull(repo)
    status = ocli.json(f"gitea repos +pull-status {repo.flags} --number 1")
    assert (status["reviews"], status["checks"], status["checks_state"]) == ([], [], "none")


def test_my_issues(ocli, forge):
    me = forge.new_user()
    repo = me.new_repo()
    repo.post("/issues", title="Mine", assignees=[repo.owner])
    repo.post("/issues", title="Nobody's")
    repo.post("/issues", title="Done", assignees=[repo.owner], closed=True)

    def titles(flags):
        issues = ocli.json(f"gitea user +my-issues {flags}", env={"OCLI_GITEA_TOKEN": me.server.token})
        return sorted(issue["title"] for issue in issues)

    assert titles("") == ["Mine"]
    assert titles("--role created") == ["Mine", "Nobody's"]


def test_ensure_label(ocli, repo):
    ensure = f"gitea repos +ensure-label {repo.flags} --name bug"
    assert ocli.json(f"{ensure} --color d73a4a --description Broken")["action"] == "created"
    assert ocli.json(f"{ensure} --color '#D73A4A'")["action"] == "unchanged"
    assert ocli.json(f"{ensure} --color 00ff00")["action"] == "updated"
    [label] = repo.get("/labels")
    assert (label["name"], label["color"], label["description"]) == ("bug", "00ff00", "Broken")


def test_ensure_label_finds_one_beyond_the_first_page(ocli, repo):
    for number in range(55):
        repo.post("/labels", name=f"label-{number:02}", color="#00aabb")
    assert ocli.json(f"gitea repos +ensure-label {repo.flags} --name label-54")["action"] == "unchanged"


def test_release(ocli, repo):
    ocli.fails(3, f"gitea repos +release {repo.flags}")
    repo.post("/releases", tag_name="v1", body="Stable")
    repo.post("/releases", tag_name="v2-rc", prerelease=True)
    assert ocli.json(f"gitea repos +release {repo.flags}")["notes"] == "Stable"
    assert ocli.json(f"gitea repos +release {repo.flags} --tag v2-rc")["prerelease"] is True


def test_publish_release(ocli, forge, repo):
    files = {"app.zip": bytes(range(256)), "sums.txt": b"abc\n"}
    for name, content in files.items():
        (ocli.folder / name).write_bytes(content)
    publish = f"gitea repos +publish-release {repo.flags} --tag v1 --notes First --file app.zip --file sums.txt"
    assert len(ocli.run(publish, "--dry-run").expect(10).json["requests"]) == 5
    assert repo.get("/releases") == []

    assert ocli.json(publish)["draft"] is False
    release = ocli.json(f"gitea repos +release {repo.flags}")
    assert (release["tag"], release["notes"]) == ("v1", "First")
    assert {file["name"]: forge.client.get(file["url"]).content for file in release["files"]} == files


def test_publish_release_leaves_nothing_when_an_upload_is_refused(ocli, repo):
    (ocli.folder / "app.exe").write_text("not an allowed type")
    ocli.fails(2, f"gitea repos +publish-release {repo.flags} --tag v1 --file app.exe")
    assert (repo.get("/releases"), repo.get("/tags")) == ([], [])
    assert ocli.json(f"gitea repos +publish-release {repo.flags} --tag v1")["draft"] is False


def test_pull_status_with_no_check_yet_in_a_repository_with_topics(ocli, forge, repo):
    open_pull(repo)
    assert forge.request("PUT", f"{repo.path}/topics", {"topics": ["rust"]}).ok
    assert ocli.json(f"gitea repos +pull-status {repo.flags} --number 1")["checks"] == []


def test_pull_status_has_the_checks_of_every_page(ocli, repo):
    commit = open_pull(repo)["head"]["sha"]
    for number in range(55):
        repo.post(f"/statuses/{commit}", context=f"check {number}", state="success")
    assert len(ocli.json(f"gitea repos +pull-status {repo.flags} --number 1")["checks"]) == 55


def test_put_file(ocli, repo):
    line = f"gitea repos +put-file {repo.flags} --path docs/a.md --content"
    assert [ocli.json(f"{line} {text}")["action"] for text in ("één", "één", "two")] == [
        "created",
        "unchanged",
        "updated",
    ]
    assert repo.get("/contents/docs/a.md")["content"] == "dHdv"


def test_the_overlay_sends_what_gitea_needs(ocli, repo):
    label = repo.post("/labels", name="bug", color="ff0000")["id"]
    repo.post("/issues", title="A bug")
    ocli.fails(2, f"gitea repos issues labels replace {repo.flags} --index 1 --labels {label}")
    for given in (f"[{label}]", "bug"):
        labels = ocli.json(f"gitea repos issues labels replace {repo.flags} --index 1 --labels {given}")
        assert [each["id"] for each in labels] == [label]
    ocli.ok(f"gitea repos issues lock update {repo.flags} --index 1")
    assert repo.get("/issues/1")["is_locked"]
