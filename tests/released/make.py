"""Writes `home/` with a released binary: python3 make.py PATH_TO_OCLI. It was last run with 4e73998's."""

import json
import shlex
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

HERE = Path(__file__).resolve().parent
EACH = """summary: Make a copy of each item
steps:
  - {id: all, call: items.list}
  - {call: items.create, for-each: $steps.all, body: {name: $item.name}}
"""


class Shop(BaseHTTPRequestHandler):
    """Stands in for every host, as a proxy."""

    made = 0
    failing: tuple[bytes, int] = (b"lost", 502)

    def reply(self, status: int, body: bytes) -> None:
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        items = json.dumps([{"name": name} for name in "abc"]).encode()
        self.reply(200, (HERE / "shop.json").read_bytes() if self.path.endswith(".json") else items)

    def do_POST(self) -> None:
        text, status = Shop.failing
        fails = text in self.rfile.read(int(self.headers.get("content-length", 0)))
        Shop.made += 1
        self.reply(status if fails else 200, json.dumps({"id": str(Shop.made)}).encode())

    do_DELETE = do_POST


def main(binary: str) -> None:
    proxy = HTTPServer(("127.0.0.1", 0), Shop)
    threading.Thread(target=proxy.serve_forever, daemon=True).start()
    home = HERE / "home"
    shutil.rmtree(home, ignore_errors=True)
    env = {"OCLI_HOME": str(home), "HTTP_PROXY": f"http://127.0.0.1:{proxy.server_port}"}

    def run(line: str, code: int = 0, stdin: str = "") -> None:
        done = subprocess.run([binary, *shlex.split(line)], cwd=HERE, env=env, input=stdin.encode(), check=False)
        assert done.returncode == code, line

    run("spec add t http://shop.invalid/shop.json --base-url http://shop.invalid")
    run("spec use t")
    settings = {"credential-store": "file", "deny": "items.update-put", "max-destructive": 1, "breaker-window": 9e8}
    for key, value in settings.items():
        run(f"config set t.{key} {value}")
    (home / "config/shortcuts/t/items").mkdir(parents=True)
    (home / "config/shortcuts/t/items/each.yaml").write_text(EACH)
    for flags, who in [("", "user"), ("--as bot", "bot"), ("--profile staging", "staging")]:
        run(f"auth login --with-token {flags}", stdin=f"{who}-token")
        run(f"items create --name one --idempotency-key call {flags}")
    run("items create --name one --idempotency-key header --header 'X-Vault-Token: abcdefgh'")
    run("items +each --idempotency-key whole")
    run("batch calls.ndjson --idempotency-key batch")
    run("items delete --id 1 --yes")
    run("items create --name lost --idempotency-key doubt", 8)
    Shop.failing = (b'"b"', 422)
    run("items +each --idempotency-key half", 8)
    shutil.rmtree(home / "cache")


if __name__ == "__main__":
    main(sys.argv[1])
