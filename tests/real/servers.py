"""Starts real servers on free loopback ports. Each is a context manager that stops what it started.

The benchmark uses this module too, so it needs only the standard library.
"""

import json
import os
import secrets
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

TOOLS = Path(os.environ.get("OCLI_TOOLS", "~/.cache/ocli-tools")).expanduser().resolve()
APPS = Path(__file__).parent / "apps"
START_TIMEOUT = 120


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


def answers(url, token=None, ca_file=None):
    """Whether a GET of `url` succeeds."""
    request = urllib.request.Request(url, headers={"Authorization": f"Bearer {token}"} if token else {})
    try:
        tls = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=ca_file))
        with urllib.request.build_opener(urllib.request.ProxyHandler({}), tls).open(request, timeout=5):
            return True
    except OSError:
        return False


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def output_of(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if done.returncode:
        raise RuntimeError(f"{command} exited {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout.strip()


@contextmanager
def running(command, folder, ready, **options):
    """Runs `command` in `folder`, in a process group of its own, from when `ready()` is true."""
    log = folder / f"{Path(command[0]).name}.log"
    with log.open("wb") as sink:
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=sink,
            stderr=sink,
            start_new_session=True,
            **options,
        )
    try:
        deadline = time.monotonic() + START_TIMEOUT
        while not ready():
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()[-4000:]}")
            time.sleep(0.05)
        yield
    finally:
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(2)
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@dataclass
class Gitea:
    url: str
    user: str
    password: str
    token: str


GITEA_CONFIG = """
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[repository.release]
ALLOWED_TYPES = .txt,.zip
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[oauth2]
INVALIDATE_REFRESH_TOKENS = true
[log]
LEVEL = warn
"""


@contextmanager
def gitea():
    [port] = free_ports(1)
    url, user, password = f"http://127.0.0.1:{port}", "alice", secrets.token_hex(12)
    with tempfile.TemporaryDirectory(prefix="ocli-gitea-") as name:
        folder = Path(name)
        config = folder / "app.ini"
        config.write_text(GITEA_CONFIG.format(port=port))
        # Gitea refuses to run as root, and another user cannot reach tools in root's home.
        binary = shutil.copy(TOOLS / "gitea/bin/gitea", folder)
        options = {"env": {"PATH": os.defpath, "HOME": name, "USER": "nobody"}}
        if os.geteuid() == 0:
            options |= {"user": "nobody", "group": "nogroup", "extra_groups": []}
            for path in (folder, config):
                shutil.chown(path, "nobody")
        program = [binary, "--config", config, "--work-path", folder]

        def manage(line):
            return output_of([*program, *line.split()], cwd=folder, **options)

        manage("migrate")
        manage(
            f"admin user create --admin --username {user} --password {password}"
            f" --email {user}@example.com --must-change-password=false"
        )
        token = manage(f"admin user generate-access-token --username {user} --scopes all --raw")
        with running([*program, "web"], folder, lambda: answers(f"{url}/api/healthz"), **options):
            yield Gitea(url, user, password, token)


@dataclass
class Kubernetes:
    url: str
    token: str
    ca_file: Path


@contextmanager
def etcd(folder):
    """Yields the URL of its JSON gateway."""
    client, peer = (f"http://127.0.0.1:{port}" for port in free_ports(2))
    command = [
        TOOLS / "kubernetes/bin/etcd",
        "--data-dir=etcd",
        f"--listen-client-urls={client}",
        f"--advertise-client-urls={client}",
        f"--listen-peer-urls={peer}",
        f"--initial-advertise-peer-urls={peer}",
        f"--initial-cluster=default={peer}",
    ]
    with running(command, folder, lambda: answers(f"{client}/health")):
        yield client


@contextmanager
def vault(folder):
    """Yields its URL and its root token."""
    # It also takes the port after its own.
    port = next(port for port in free_ports(20)[::-1] if not listens(port + 1))
    url, token = f"http://127.0.0.1:{port}", f"root-{secrets.token_hex(12)}"
    flags = [f"-dev-root-token-id={token}", f"-dev-listen-address=127.0.0.1:{port}", "-dev-no-store-token"]
    env = {
        "PATH": os.defpath,
        "HOME": str(folder),
        "CHECKPOINT_DISABLE": "1",
        "OPTOUT_LICENSE_REPORTING": "true",
        "AWS_EC2_METADATA_DISABLED": "true",
        "DBUS_SESSION_BUS_ADDRESS": "/dev/null",
    }
    command = [TOOLS / "vault/bin/vault", "server", "-dev", *flags]
    with running(command, folder, lambda: answers(f"{url}/v1/secret/config", token), env=env):
        yield url, token


@contextmanager
def kubernetes(folder):
    [port] = free_ports(1)
    server = Kubernetes(f"https://127.0.0.1:{port}", secrets.token_hex(12), folder / "certs/apiserver.crt")
    (folder / "tokens.csv").write_text(f"{server.token},admin,1,system:masters\n")
    output_of(["openssl", "genrsa", "-out", "sa.key", "2048"], cwd=folder)
    apiserver = [
        TOOLS / "kubernetes/bin/kube-apiserver",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        f"--secure-port={port}",
        "--cert-dir=certs",
        "--token-auth-file=tokens.csv",
        "--authorization-mode=RBAC",
        "--service-account-key-file=sa.key",
        "--service-account-signing-key-file=sa.key",
        f"--service-account-issuer={server.url}",
        "--service-cluster-ip-range=10.0.0.0/24",
    ]
    with (
        etcd(folder) as store,
        running(
            [*apiserver, f"--etcd-servers={store}"],
            folder,
            lambda: answers(f"{server.url}/readyz", server.token, server.ca_file),
        ),
    ):
        yield server


AUTOREST = TOOLS / "autorest/node_modules/@microsoft.azure/autorest.testserver"


@contextmanager
def autorest(folder):
    """AutoRest's test server, held to loopback. Yields its URL."""
    [port] = free_ports(1)
    node = ["node", "--require", APPS / "loopback.cjs", AUTOREST / "dist/cli/cli.js"]
    with running([*node, "run", f"--port={port}", f"--coverageDirectory={folder}"], folder, lambda: listens(port)):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def fastapi(folder, application="shop:app"):
    """An application in apps/. Yields its URL."""
    [port] = free_ports(1)
    command = [sys.executable, "-m", "uvicorn", application, f"--app-dir={APPS}", "--host=127.0.0.1", f"--port={port}"]
    with running(command, folder, lambda: listens(port)):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def seaweedfs(folder):
    """Yields the URL of its S3 gateway, and the secret of the key `tester`."""
    names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    ports, secret = dict(zip(names, free_ports(len(names)))), secrets.token_hex(20)
    identity = {"name": "t", "credentials": [{"accessKey": "tester", "secretKey": secret}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    flags = "-dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -s3 -s3.config=s3.json -s3.port.iceberg=0"
    flags += " -master.volumeSizeLimitMB=64 -volume.max=50"
    command = [TOOLS / "seaweedfs/bin/weed", "server", *flags.split(), *(f"-{name}={port}" for name, port in ports.items())]
    env = {"HOME": str(folder), "AWS_EC2_METADATA_DISABLED": "true"}
    with running(command, folder, lambda: listens(ports["s3.port"]), env=env):
        yield f"http://127.0.0.1:{ports['s3.port']}", secret


@dataclass
class Django:
    url: str
    password: str
    token: str
    log: Path


@contextmanager
def django(folder):
    """The application in apps/inventory.py, whose one user is alice."""
    [port] = free_ports(1)
    log = folder / f"{Path(sys.executable).name}.log"
    server = Django(f"http://127.0.0.1:{port}", secrets.token_hex(12), secrets.token_hex(20), log)
    command = [sys.executable, APPS / "inventory.py", str(port), server.password, server.token]
    with running(command, folder, lambda: listens(port)):
        yield server


@contextmanager
def oidc_provider(folder):
    """The provider in apps/provider.mjs. Yields its URL."""
    [port] = free_ports(1)
    shutil.copy(APPS / "provider.mjs", folder)
    (folder / "node_modules").symlink_to(TOOLS / "oidc/node_modules")
    with running(["node", "provider.mjs", str(port)], folder, lambda: listens(port)):
        yield f"http://127.0.0.1:{port}"


@dataclass
class Nginx:
    folder: Path
    http: str
    https: str
    mutual_tls: str


NGINX_CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    default_type application/json;
    root www;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    ssl_certificate server.pem;
    ssl_certificate_key server.key;
    ssl_protocols TLSv1.2 TLSv1.3;
    server {{
        listen 127.0.0.1:{http};
        listen 127.0.0.1:{https} ssl http2;
        {locations}
    }}
    server {{
        listen 127.0.0.1:{mutual_tls} ssl;
        ssl_client_certificate ca.pem;
        ssl_verify_client on;
        {locations}
    }}
}}
"""


def make_certificate(folder, name, *options):
    """Writes NAME.pem and NAME.key. Without options, the certificate is a self-signed authority."""
    key = f"-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout {name}.key"
    request = f"openssl req -x509 -days 2 {key} -subj /CN={name} -out {name}.pem"
    output_of([*request.split(), *options], cwd=folder)
    return folder / f"{name}.pem"


@contextmanager
def nginx(folder, locations):
    """Serves `locations` and the files in `folder`/www. Leaves ca.pem, client.pem and client.key in `folder`."""
    http, https, mutual_tls = free_ports(3)
    leaf = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
    make_certificate(folder, "ca")
    make_certificate(folder, "server", *leaf, "-addext", "subjectAltName=IP:127.0.0.1")
    make_certificate(folder, "client", *leaf)
    (folder / "www").mkdir(exist_ok=True)
    config = NGINX_CONFIG.format(http=http, https=https, mutual_tls=mutual_tls, locations=locations)
    (folder / "nginx.conf").write_text(config)
    command = [shutil.which("nginx") or "/usr/sbin/nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with running(command, folder, lambda: listens(mutual_tls)):
        yield Nginx(folder, f"http://127.0.0.1:{http}", f"https://127.0.0.1:{https}", f"https://127.0.0.1:{mutual_tls}")


@dataclass
class Keyring:
    env: dict
    """The variable that leads a process to this keyring's bus."""

    def send(self, destination, path, method, *args):
        command = ["dbus-send", "--session", "--print-reply", f"--dest={destination}", path, method, *args]
        return output_of(command, env={"PATH": os.defpath} | self.env)

    def ask_service(self, method, *args):
        method = f"org.freedesktop.Secret.Service.{method}"
        return self.send("org.freedesktop.secrets", "/org/freedesktop/secrets", method, *args)

    def is_up(self):
        # The bus is asked first, since a call to the service itself would start a second, locked daemon.
        question = ["org.freedesktop.DBus.NameHasOwner", "string:org.freedesktop.secrets"]
        return "true" in self.send("org.freedesktop.DBus", "/org/freedesktop/DBus", *question)

    def count_items(self):
        return self.ask_service("SearchItems", "dict:string:string:").count("/collection/login/")

    def lock(self):
        self.ask_service("Lock", "array:objpath:/org/freedesktop/secrets/collection/login")


@contextmanager
def keyring(folder, unlocked=True):
    """gnome-keyring on a session bus of its own. Its items stay in `folder`, for the next start."""
    (folder / "run").mkdir(mode=0o700, parents=True, exist_ok=True)
    address = folder / "address"
    address.unlink(missing_ok=True)
    script = (
        'printf %s "$DBUS_SESSION_BUS_ADDRESS" >address.new && mv address.new address && '
        f"printf password | gnome-keyring-daemon --foreground --components=secrets {'--unlock' if unlocked else ''}"
    )
    session = Keyring({})

    def ready():
        if not address.exists():
            return False
        session.env["DBUS_SESSION_BUS_ADDRESS"] = address.read_text()
        return session.is_up()

    env = {"PATH": os.defpath, "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder / "run")}
    with running(["dbus-run-session", "--", "sh", "-c", script], folder, ready, env=env):
        yield session
