"""Runs the ocli binary as an agent would: piped, in a home and an environment of its own."""

import json
import os
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIMEOUT = 60


@dataclass
class Result:
    command: str
    code: int
    stdout: bytes
    stderr: str

    @property
    def text(self):
        return self.stdout.decode()

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def notice(self):
        return json.loads(self.stderr)["notice"]

    def expect(self, code):
        assert self.code == code, f"{self.command}\nexit {self.code}\n{self.stderr}{self.stdout[:2000]!r}"
        return self


class Ocli:
    """In each method, `line` is split as a shell would split it and `args` follow it verbatim."""

    def __init__(self, binary: Path, folder: Path):
        self.binary = binary
        self.folder = folder
        self.home = folder / "ocli-home"
        # An empty runtime folder keeps D-Bus clients from finding the developer's own session bus.
        runtime = folder / "runtime"
        runtime.mkdir(mode=0o700)
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "OCLI_HOME": str(self.home),
            "XDG_RUNTIME_DIR": str(runtime),
            "LANG": "C.UTF-8",
            "TZ": "UTC",
        }

    def spawn(self, line, *args, env=None):
        return subprocess.Popen(
            [self.binary, *shlex.split(line), *map(str, args)],
            cwd=self.folder,
            env=self.env | (env or {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def run(self, line, *args, stdin="", env=None):
        with self.spawn(line, *args, env=env) as process:
            try:
                stdout, stderr = process.communicate(stdin.encode(), TIMEOUT)
            finally:
                process.kill()
        return Result(shlex.join(["ocli", *process.args[1:]]), process.returncode, stdout, stderr.decode())

    def run_at_once(self, count, line, *args):
        with ThreadPoolExecutor(count) as pool:
            return list(pool.map(lambda _: self.run(line, *args), range(count)))

    def ok(self, line, *args, **options):
        """A call that must succeed with nothing on standard error."""
        result = self.run(line, *args, **options).expect(0)
        assert result.stderr == "", f"{result.command}\n{result.stderr}"
        return result

    def json(self, line, *args, **options):
        return self.ok(line, *args, **options).json

    def fails(self, code, line, *args, **options):
        """A call that must exit with `code` and print only an error, which is returned."""
        result = self.run(line, *args, **options).expect(code)
        assert result.stdout == b""
        error = json.loads(result.stderr)
        assert {"error", "message", "suggestion", "retryable"} <= error.keys()
        return error

    def configure(self, api, settings):
        for key, value in settings.items():
            self.ok("config set", f"{api}.{key}", value)

    def add_document(self, api, document, *args):
        path = self.folder / f"{api}.json"
        path.write_text(json.dumps(document))
        self.ok("spec add", api, path, *args)

    def add_served(self, api, origin, path):
        """Registers a server's own description, and makes sure that calls will go back to that server."""
        assert origin in self.ok("spec add", api, origin + path).text

    def files_holding(self, secret):
        files = (path for path in self.home.rglob("*") if path.is_file())
        return [path for path in files if secret.encode() in path.read_bytes()]
