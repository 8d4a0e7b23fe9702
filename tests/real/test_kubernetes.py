"""Generated commands against kube-apiserver, whose descriptions are behind a token and its own CA."""

import json
import secrets
import select
import subprocess

import pytest

DESCRIPTIONS = ["/openapi/v2", "/openapi/v3/api/v1"]


@pytest.fixture(params=DESCRIPTIONS, ids=["v2", "v3"])
def namespace(request, ocli, cluster):
    """A new namespace, with one of the two descriptions registered as `kube`."""
    ocli.configure("kube", {"ca-file": cluster.ca_file})
    ocli.env["OCLI_KUBE_TOKEN"] = cluster.token
    ocli.add_served("kube", cluster.url, request.param)
    name = f"test-{secrets.token_hex(4)}"
    ocli.ok("kube namespaces create --metadata", json.dumps({"name": name}))
    return f"--namespace {name}"


def create(ocli, namespace, name, **data):
    body = {"metadata": {"name": name}, "data": data}
    return ocli.json(f"kube configmaps create {namespace} --data", json.dumps(body))


def test_the_description_needs_the_ca_and_the_token(ocli, cluster):
    add = f"spec add kube {cluster.url}/openapi/v2"
    token = {"OCLI_KUBE_TOKEN": cluster.token}
    assert "certificate" in ocli.fails(1, add, env=token)["message"]
    ocli.configure("kube", {"ca-file": cluster.ca_file})
    ocli.fails(4, add)
    ocli.ok(add, env=token)
    assert ocli.files_holding(cluster.token) == []


def test_create_patch_read_and_delete(ocli, namespace):
    which = f"{namespace} --name settings"
    assert create(ocli, namespace, "settings", colour="red", size="1")["kind"] == "ConfigMap"

    ocli.ok(f"kube configmaps patch {which} --data", '{"data":{"colour":"blue","size":null}}')
    assert ocli.json(f"kube configmaps get {which}")["data"] == {"colour": "blue"}

    ocli.ok(f"kube configmaps patch {which} --data", '[{"op":"add","path":"/data/shape","value":"round"}]')
    assert ocli.json(f"kube configmaps get {which}")["data"] == {"colour": "blue", "shape": "round"}

    ocli.fails(7, f"kube configmaps delete {which}")
    ocli.ok(f"kube configmaps delete {which} --yes")
    assert 'configmaps "settings" not found' in ocli.fails(3, f"kube configmaps get {which}")["message"]


def test_a_yaml_manifest_is_created_once(ocli, namespace):
    (ocli.folder / "map.yaml").write_text(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: once}\ndata: {country: NO}\n"
    )
    apply = f"kube configmaps create {namespace} --data @map.yaml"
    assert ocli.json(apply)["data"] == {"country": "NO"}
    ocli.fails(5, apply)
    assert ocli.run(apply, "--if-not-exists").expect(0).notice == "skipped"


def test_continue_paging(ocli, namespace):
    names = [f"map-{number:02}" for number in range(11)]
    for name in names:
        create(ocli, namespace, name)
    listing = f"kube configmaps list {namespace} --limit 4"
    first = ocli.run(listing).expect(0)
    assert (len(first.json["items"]), first.notice) == (4, "more_pages")
    assert ocli.json(listing, "--page-all", "--jq", "map(.metadata.name)") == names


def test_a_watch_prints_each_event_as_it_happens(ocli, namespace):
    create(ocli, namespace, "first")
    with ocli.spawn(f"kube configmaps list {namespace} --watch --jq", "{type, name: .object.metadata.name}") as watch:

        def next_event():
            assert select.select([watch.stdout], [], [], 20)[0], "the event was held back"
            return json.loads(watch.stdout.readline() or pytest.fail(watch.stderr.read().decode()))

        try:
            assert next_event() == {"type": "ADDED", "name": "first"}
            create(ocli, namespace, "second")
            assert next_event() == {"type": "ADDED", "name": "second"}
            ocli.ok(f"kube configmaps delete {namespace} --name first --yes")
            assert next_event() == {"type": "DELETED", "name": "first"}
        finally:
            watch.kill()


def test_a_watch_outlasts_the_timeout_and_ends_cleanly(ocli, namespace):
    create(ocli, namespace, "only")
    lines = ocli.ok(f"kube configmaps list {namespace} --watch --timeout-seconds 3 --timeout 2").text.splitlines()
    assert [json.loads(line)["object"]["metadata"]["name"] for line in lines] == ["only"]


def test_numbers_pass_where_text_is_described_and_a_patch_keeps_the_other_containers(ocli, namespace):
    service = {"metadata": {"name": "web"}, "spec": {"ports": [{"port": 80, "targetPort": 8080}]}}
    ocli.ok(f"kube services create {namespace} --data", json.dumps(service))
    containers = [{"name": name, "image": "old", "resources": {"limits": {"cpu": 1}}} for name in ["app", "proxy"]]
    template = {"metadata": {"name": "web"}, "template": {"spec": {"containers": containers}}}
    ocli.ok(f"kube podtemplates create {namespace} --data", json.dumps(template))

    patch = json.dumps({"template": {"spec": {"containers": [{"name": "app", "image": "new"}]}}})
    line = f"kube podtemplates patch {namespace} --name web --data"
    [change] = ocli.run(line, patch, "--dry-run", "--diff").expect(10).json["changes"]
    assert (change["from"], change["to"]) == ("old", "new")
    assert [each["image"] for each in ocli.json(line, patch)["template"]["spec"]["containers"]] == ["new", "old"]


def keeps_waiting(process):
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(1.5)


def test_a_delete_is_waited_for_until_its_finaliser_is_gone(ocli, namespace):
    held = {"metadata": {"name": "held", "finalizers": ["example.com/hold"]}}
    ocli.ok(f"kube configmaps create {namespace} --wait --data", json.dumps(held))
    which = f"{namespace} --name held"
    assert ocli.run(f"kube configmaps delete {which} --yes").expect(0).notice == "pending"
    error = ocli.fails(8, f"kube configmaps delete {which} --yes --wait --wait-timeout 0.5")
    assert error["error"] == "still_running" and "--wait-until gone" in error["suggestion"]

    with ocli.spawn(f"kube configmaps delete {which} --yes --wait") as delete:
        keeps_waiting(delete)
        ocli.ok(f"kube configmaps patch {which} --data", '[{"op":"remove","path":"/metadata/finalizers"}]')
        assert delete.wait(20) == 0, delete.stderr.read()
    ocli.fails(3, f"kube configmaps get {which}")
    ocli.ok(error["suggestion"].removeprefix("ocli "))


def test_a_read_is_repeated_until_another_process_has_made_the_change(ocli, namespace):
    create(ocli, namespace, "flag", phase="one")
    which = f"{namespace} --name flag"
    with ocli.spawn(f"kube configmaps get {which} --jq .data.phase --wait-until", '.data.phase == "two"') as read:
        keeps_waiting(read)
        ocli.ok(f"kube configmaps patch {which} --data", '{"data":{"phase":"two"}}')
        assert read.communicate(timeout=20) == (b"two\n", b"")


@pytest.mark.parametrize(("status", "code"), [({"phase": "Succeeded"}, 0), ({"phase": "Failed", "message": "No room"}, 1)])
def test_a_pod_is_waited_for_by_its_conditions(ocli, namespace, status, code):
    ocli.ok(f"kube serviceaccounts create {namespace} --metadata", '{"name":"default"}')
    pod = {"metadata": {"name": "once"}, "spec": {"containers": [{"name": "app", "image": "app"}]}}
    with ocli.spawn(f"kube pods create {namespace} --wait --data", json.dumps(pod)) as creation:
        keeps_waiting(creation)
        path = f"/api/v1/namespaces/{namespace.split()[1]}/pods/once/status"
        ocli.run(f"api PATCH {path} --api kube --data", json.dumps({"status": status})).expect(0)
        stdout, stderr = creation.communicate(timeout=20)
    assert creation.returncode == code
    assert b"No room" in stderr if code else json.loads(stdout)["status"]["phase"] == "Succeeded"
