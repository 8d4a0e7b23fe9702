"""+ensure, +edit and --each-row on three real servers, from their own descriptions."""

import json
import secrets
import shlex
from dataclasses import dataclass
from pathlib import Path

import pexpect
import pytest


@dataclass
class Subject:
    group: str
    scope: str
    header: str
    row: str
    """A row's cells, from its `{name}` and the `{value}` of `field`."""
    key: str
    field: str
    other: str
    """A flag and its value, for a field beside `field`."""
    pick: str
    """The flag that picks one, with `{id}` or `{name}` for its value."""

    def file(self, ocli, prefix, changed=None):
        rows = (self.row.format(name=f"{prefix}-{n}", value="77" if n == changed else "10") for n in range(120))
        (ocli.folder / "rows.csv").write_text("\r\n".join([self.header, *rows]))
        return f"{self.group} +ensure {self.scope} --each-row rows.csv"


@pytest.fixture(params=["gitea", "kubernetes", "django"])
def subject(request, ocli):
    if request.param == "gitea":
        request.getfixturevalue("gitea_api")
        scope = request.getfixturevalue("repo").flags
        row = "{name},{value},Open"
        return Subject("gitea repos milestones", scope, "Title,Description,State", row, "title", "description", "--state closed", "--id {id}")
    if request.param == "django":
        server = request.getfixturevalue("django")
        ocli.add_served("inventory", server.url, "/api/schema/")
        ocli.configure("inventory", {"auth.scheme": "tokenAuth", "auth.prefix": "Token"})
        ocli.env["OCLI_INVENTORY_TOKEN"] = server.token
        header, row = "Name;Settings.Rack;Cost;Bought;Active", "{name};{value};9,5;25.03.2027;TRUE"
        return Subject("inventory hosts", "", header, row, "name", "settings.rack", "--settings.room b", "--id {id}")
    cluster, namespace = request.getfixturevalue("cluster"), f"test-{secrets.token_hex(4)}"
    ocli.configure("kube", {"ca-file": cluster.ca_file})
    ocli.env["OCLI_KUBE_TOKEN"] = cluster.token
    ocli.add_served("kube", cluster.url, "/openapi/v2")
    ocli.ok("kube namespaces +ensure --metadata.name", namespace)
    header, scope = "metadata.name,body-data.size,metadata.labels.tier", f"--namespace {namespace}"
    return Subject("kube configmaps", scope, header, "{name},{value},web", "metadata.name", "body-data.size", "--body-data.room b", "--name {name}")


def results(run):
    return [json.loads(line)["result"] for line in run.text.splitlines()]


def writes(ocli):
    return len(ocli.json("audit"))


def test_a_file_is_applied_once_and_one_cell_is_one_write(ocli, subject):
    prefix = f"r{secrets.token_hex(3)}"
    apply = subject.file(ocli, prefix)
    assert [each["action"] for each in results(ocli.ok(apply))] == ["created"] * 120
    before = writes(ocli)
    assert [each["action"] for each in results(ocli.ok(apply))] == ["unchanged"] * 120

    subject.file(ocli, prefix, changed=99)
    [change] = [change for each in results(ocli.run(apply, "--dry-run", "--diff").expect(10)) for change in each["changes"]]
    assert (change["from"], change["to"], writes(ocli)) == ("10", "77", before)
    assert results(ocli.ok(apply))[99]["changes"] == [change]
    assert writes(ocli) == before + 1


def test_runs_at_once_make_one(ocli, subject):
    runs = ocli.run_at_once(8, f"{subject.group} +ensure {subject.scope} --{subject.key} once-{secrets.token_hex(3)}")
    assert sorted(run.expect(0).json["action"] for run in runs) == ["created"] + ["unchanged"] * 7


def test_an_edit_loses_nothing_and_yields_to_a_change_in_between(ocli, subject):
    name = f"edit-{secrets.token_hex(3)}"
    made = ocli.json(f"{subject.group} +ensure {subject.scope} --{subject.key} {name} --{subject.field} first {subject.other}")
    which = f"{subject.scope} {subject.pick.format(name=name, id=made['resource'].get('id'))}"
    edit = f"{subject.group} +edit {which}"

    def read():
        resource = ocli.json(f"{subject.group} get {which}")
        for holder in (resource, resource.get("metadata", {})):
            for key in ("updated_at", "resourceVersion", "managedFields"):
                holder.pop(key, None)
        return json.dumps(resource)

    before = read()
    assert len(ocli.json(f"{edit} --{subject.field} second")["changes"]) == 1
    assert read() == before.replace("first", "second")

    def by_hand(meanwhile):
        (ocli.folder / "editor").write_text(f'sed -i s/second/mine/ "$1"\n{meanwhile}\n')
        env = ocli.env | {"EDITOR": "sh editor", "TMPDIR": str(ocli.folder)}
        shown, code = pexpect.run(f"{ocli.binary} {edit}", cwd=ocli.folder, env=env, withexitstatus=True)
        return code, shown.decode()

    theirs = f"{shlex.quote(str(ocli.binary))} {edit} --{subject.field} %s >/dev/null"
    code, shown = by_hand(theirs % "theirs")
    [kept] = Path(ocli.folder).glob("ocli-edit-*.yaml")
    assert (code, kept.name in shown, "mine" in kept.read_text()) == (5, True, True), shown
    assert read() == before.replace("first", "theirs")
    ocli.ok(f"{edit} --{subject.field} second")
    assert by_hand("")[0] == 0
    assert read() == before.replace("first", "mine")


@pytest.mark.usefixtures("gitea_api")
def test_a_closed_milestone_is_found_and_an_export_reads_back(ocli, repo):
    repo.post("/milestones", title="v1", state="closed", due_on="2027-03-01T00:00:00Z")
    assert ocli.json(f"gitea repos milestones +ensure {repo.flags} --title v1")["action"] == "unchanged"
    assert ocli.run(f"gitea repos milestones create {repo.flags} --title v1 --if-not-exists").expect(0).notice == "skipped"
    assert len(repo.get("/milestones?state=all")) == 1

    label = repo.post("/labels", name="bug", color="#ff0000")
    repo.post("/issues", title="It broke", body="= badly", labels=[label["id"]], assignees=[repo.owner])
    for group, more in [("milestones", "--state all"), ("labels", ""), ("issues", "")]:
        for form in ("csv", "ndjson"):
            ocli.ok(f"gitea repos {group} list {repo.flags} {more} --page-all --format {form} --output export")
            run = ocli.run(f"gitea repos {group} +ensure {repo.flags} --each-row export").expect(0)
            assert [each["action"] for each in results(run)] == ["unchanged"]
