"""Sets up and inspects Gitea without ocli, so that tests check ocli against an independent client."""

import secrets
from dataclasses import replace

import browser


class Forge:
    def __init__(self, server):
        self.server = server
        self.client = browser.session()
        self.client.headers["Authorization"] = f"token {server.token}"

    def request(self, method, path, body=None):
        return self.client.request(method, f"{self.server.url}/api/v1{path}", json=body)

    def call(self, method, path, body=None):
        reply = self.request(method, path, body)
        assert reply.ok, f"{method} {path}: {reply.status_code} {reply.text}"
        return reply.json()

    def new_user(self):
        """Another account, as a Forge that acts for it."""
        user, password = f"user-{secrets.token_hex(4)}", secrets.token_hex(12)
        account = {"username": user, "password": password, "email": f"{user}@example.com"}
        self.call("POST", "/admin/users", account | {"must_change_password": False})
        url = f"{self.server.url}/api/v1/users/{user}/tokens"
        token = self.client.post(url, json={"name": "test", "scopes": ["all"]}, auth=(user, password)).json()["sha1"]
        return Forge(replace(self.server, user=user, password=password, token=token))

    def new_repo(self):
        name = f"repo-{secrets.token_hex(4)}"
        self.call("POST", "/user/repos", {"name": name, "auto_init": True, "default_branch": "main"})
        return Repo(self, name)


class Repo:
    def __init__(self, forge, name):
        self.forge = forge
        self.owner = forge.server.user
        self.name = name
        self.path = f"/repos/{self.owner}/{name}"
        self.flags = f"--owner {self.owner} --repo {name}"

    def get(self, path=""):
        return self.forge.call("GET", self.path + path)

    def post(self, path, **body):
        return self.forge.call("POST", self.path + path, body)

    def exists(self):
        return self.forge.request("GET", self.path).ok

    def issue_titles(self):
        return sorted(issue["title"] for issue in self.get("/issues?state=all"))
