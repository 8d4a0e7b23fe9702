"""What the benchmark runs against: nginx on loopback, the descriptions, and homes for ocli and its peers."""

import json
import os
import shlex
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from measure import Command

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests/real"))

import servers

TOKEN = "benchmark-token"
TITLE = "Found a bug"
REPLY = [{"id": 1, "number": 1, "title": TITLE, "state": "open"}]
EVENT = {
    "event_id": "e1",
    "summary": TITLE,
    "status": "confirmed",
    "start_time": {"timestamp": "1803891600"},
    "end_time": {"timestamp": "1803895200"},
}
LOCATIONS = f"""
location / {{ return 200 '{json.dumps(REPLY)}'; }}
location /private/ {{
    if ($http_authorization != "Bearer {TOKEN}") {{ return 401; }}
    return 200 '{json.dumps(REPLY)}';
}}
location /open-apis/ {{ return 200 '{json.dumps({"code": 0, "data": {"items": [EVENT]}})}'; }}
location = /feed {{ try_files /pages/$arg_cursor =404; }}
location /sites/ {{ access_log hosts.log; try_files $uri$arg_cursor =404; }}
location = /records {{ sendfile on; }}
location /files/ {{ sendfile on; default_type application/octet-stream; dav_methods PUT; client_max_body_size 0; }}
"""


def operation(name, *parameters, body=None):
    described = {"operationId": name, "parameters": list(parameters), "responses": {"200": {"description": "OK"}}}
    return described | ({"requestBody": {"content": body}} if body else {})


def parameter(name, place):
    return {"name": name, "in": place, "required": place == "path", "schema": {"type": "string"}}


def document(paths):
    return {"openapi": "3.0.3", "info": {"title": "Benchmark", "version": "1"}, "paths": paths}


NEW_ITEM = {"application/json": {"schema": {"type": "object", "properties": {"title": {"type": "string"}}}}}
HOST_FIELDS = {"name": {"type": "string"}, "size": {"type": "integer"}, "note": {"type": "string"}}
NEW_HOST = {"application/json": {"schema": {"type": "object", "properties": HOST_FIELDS}}}
BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
OWN_DOCUMENTS = {
    "small": {
        "/items": {"get": operation("items.list"), "post": operation("items.create", body=NEW_ITEM)},
        "/items/{id}": {"get": operation("items.get", parameter("id", "path"))},
    },
    "jobs": {
        "/exports": {"post": operation("exports.create", parameter("seconds", "query"))},
        "/tasks/{id}": {"get": operation("tasks.get", parameter("id", "path"))},
    },
    "bulk": {
        "/records": {"get": operation("records.list")},
        "/feed": {"get": operation("feed.list", parameter("cursor", "query"))},
        "/sites/{site}/hosts": {
            "get": operation("hosts.list", parameter("site", "path"), parameter("cursor", "query")),
            "post": operation("hosts.create", parameter("site", "path"), body=NEW_HOST),
        },
        "/files/{name}": {
            "get": operation("files.get", parameter("name", "path")),
            "put": operation("files.put", parameter("name", "path"), body=BYTES),
        },
    },
}
VENDOR_DOCUMENTS = {
    "github": servers.TOOLS / "octokit/api.github.com.json",
    "stripe": servers.TOOLS / "directory/stripe.com.json",
    "graph": servers.TOOLS / "directory/graph.json",
    "graph-beta": servers.TOOLS / "directory/graph-beta.json",
}


@dataclass
class Read:
    """One GET of an API, in the spellings that the interfaces need."""

    api: str
    template: str
    params: dict
    query: str

    @property
    def path(self):
        return self.template.format_map(self.params)

    @property
    def flags(self):
        return " ".join(f"--{name} {value}" for name, value in self.params.items())


READS = {
    read.api: read
    for read in [
        Read("small", "/items/{id}", {"id": "1"}, "get item"),
        Read("stripe", "/v1/customers/{customer}", {"customer": "cus_1"}, "get customer"),
        Read("github", "/repos/{owner}/{repo}/issues", {"owner": "o", "repo": "r"}, "list repository issues"),
        Read("graph-beta", "/users/{user-id}", {"user-id": "1"}, "get user"),
    ]
}


class Home:
    """An OCLI_HOME. Every API that is called has a loopback base URL, since the descriptions name live hosts."""

    def __init__(self, rig, name):
        self.rig = rig
        self.folder = rig.folder / "homes" / name
        self.env = rig.env | {"OCLI_HOME": str(self.folder), "OCLI_FEISHU_BASE_URL": rig.nginx.http}

    def __call__(self, line, prints="", **options):
        return Command([self.rig.binary, *shlex.split(line)], dict(self.env), prints, **options)

    def adding(self, api, name=None, flags="", prints="commands", **options):
        return self(f"spec add {name or api} {shlex.quote(str(self.rig.source(api)))} {flags}", prints, **options)

    def add(self, api, name=None, url=None):
        self.adding(api, name, f"--base-url {url or self.rig.nginx.http}", "127.0.0.1").run()
        self.env[f"OCLI_{(name or api).upper().replace('-', '_')}_TOKEN"] = TOKEN
        return self

    def name_of(self, api, method, path):
        """An operation's dotted name, starting with its API's."""
        commands = json.loads(self(f"schema --all --api {api}").run())
        name = next(each["name"] for each in commands if (each.get("method"), each.get("path")) == (method, path))
        return f"{api}.{name.removeprefix(api + '.')}"


class Rig:
    def __init__(self, binary, folder, nginx, quick):
        self.binary = binary
        self.folder = folder
        self.nginx = nginx
        self.quick = quick
        self.homes = {}
        # Over HTTPS, every tool loads the system's roots, as it would for a public host, and our CA with them.
        roots = folder / "roots.pem"
        roots.write_text(Path("/etc/ssl/certs/ca-certificates.crt").read_text() + (folder / "ca.pem").read_text())
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "XDG_RUNTIME_DIR": str(folder),
            "SSL_CERT_FILE": str(roots),
        }

    def runs(self, count):
        return min(count, 2) if self.quick else count

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def write_lines(self, name, values):
        return self.write(name, "".join(json.dumps(value) + "\n" for value in values))

    def source(self, api):
        return VENDOR_DOCUMENTS.get(api) or self.write(f"{api}.json", json.dumps(document(OWN_DOCUMENTS[api])))

    def home(self, api):
        """The home in which only `api` is registered."""
        if api not in self.homes:
            self.homes[api] = Home(self, api).add(api)
        return self.homes[api]

    @cached_property
    def crowded_home(self):
        home = Home(self, "crowded").add("small").add("github").add("graph-beta")
        for number in range(47):
            home.adding("stripe", f"vendor{number}", f"--base-url {self.nginx.http}").run()
        return home

    def tool(self, line, prints=TITLE, **options):
        program, *words = shlex.split(line)
        installed = servers.TOOLS / program / "bin" / program
        return Command([installed if installed.exists() else program, *words], dict(self.env), prints, **options)

    def aperture(self, line, prints=TITLE, url=None, config="aperture", **options):
        command = self.tool(f"aperture {line}", prints, **options)
        # Without a base URL, aperture calls the description's public host.
        command.env |= {"APERTURE_CONFIG_DIR": str(self.folder / config), "APERTURE_BASE_URL": url or self.nginx.http}
        return command

    def aperture_adding(self, **options):
        return self.aperture(f"config api add github {shlex.quote(str(self.source('github')))}", "github", **options)
