import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("browser", "cli", "forge")

import servers
from cli import Ocli
from forge import Forge


@pytest.fixture(scope="session")
def binary():
    path = Path(os.environ.get("OCLI_BIN", ""))
    if not path.is_file():
        pytest.exit("Set OCLI_BIN to the ocli binary to test.", returncode=2)
    return path.resolve()


@pytest.fixture
def ocli(binary, tmp_path):
    return Ocli(binary, tmp_path)


@pytest.fixture(scope="session")
def gitea():
    with servers.gitea() as server:
        yield server


@pytest.fixture(scope="session")
def forge(gitea):
    return Forge(gitea)


@pytest.fixture
def repo(forge):
    return forge.new_repo()


@pytest.fixture
def gitea_api(ocli, gitea):
    """Gitea's own description, registered as `gitea`, with a token in the environment."""
    ocli.add_served("gitea", gitea.url, "/swagger.v1.json")
    ocli.env["OCLI_GITEA_TOKEN"] = gitea.token


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    with servers.fastapi(tmp_path_factory.mktemp("fastapi")) as url:
        yield url


@pytest.fixture
def shop_api(ocli, shop):
    """The FastAPI application's own description, registered as `shop`."""
    ocli.add_served("shop", shop, "/openapi.json")


@pytest.fixture
def keyring(ocli):
    """An unlocked gnome-keyring, which `ocli` finds through its environment."""
    with servers.keyring(ocli.folder / "keyring") as session:
        ocli.env |= session.env
        yield session


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with servers.kubernetes(tmp_path_factory.mktemp("kubernetes")) as server:
        yield server


@pytest.fixture(scope="session")
def django(tmp_path_factory):
    with servers.django(tmp_path_factory.mktemp("django")) as server:
        yield server
