"""Where a credential is kept: with gnome-keyring unlocked, locked and gone, and with no D-Bus at all."""

import hashlib
import secrets
import stat

import pytest

import servers

pytestmark = pytest.mark.usefixtures("shop_api")

TOKEN = secrets.token_hex(20)
each_size = pytest.mark.parametrize("token", [TOKEN, secrets.token_hex(4096)], ids=["short", "8KB"])


def log_in(ocli, token=TOKEN):
    """Stores `token`, and returns the name of the store that took it."""
    ocli.ok("auth login --api shop --with-token", stdin=token + "\n")
    return ocli.json("auth status --api shop")["store"]


def sends(ocli, token, **options):
    return ocli.json("shop account get", **options)["token_sha256"] == hashlib.sha256(token.encode()).hexdigest()


@each_size
def test_an_unlocked_keyring_keeps_the_token_off_the_disk(ocli, keyring, token):
    assert log_in(ocli, token) == "keyring"
    assert sends(ocli, token)
    assert keyring.count_items() == 1
    assert ocli.files_holding(token) == []


@each_size
def test_with_no_dbus_an_owner_only_file_keeps_the_token(ocli, token):
    assert log_in(ocli, token) == "file"
    assert sends(ocli, token)
    assert [stat.S_IMODE(path.stat().st_mode) for path in ocli.files_holding(token)] == [0o600]


def test_logout_forgets_the_token(ocli, keyring):
    log_in(ocli)
    ocli.ok("auth logout --api shop")
    ocli.fails(4, "shop account get")


def test_the_file_can_be_chosen_over_the_keyring(ocli, keyring):
    ocli.configure("shop", {"credential-store": "file"})
    assert log_in(ocli) == "file"
    assert keyring.count_items() == 0


def test_a_demand_for_the_keyring_never_falls_back_to_the_file(ocli):
    ocli.configure("shop", {"credential-store": "keyring"})
    result = ocli.run("auth login --api shop --with-token", stdin=TOKEN)
    assert result.code != 0 and "keyring" in result.stderr
    assert ocli.files_holding(TOKEN) == []


def test_a_keyring_that_was_never_unlocked_does_not_stop_a_login(ocli):
    with servers.keyring(ocli.folder / "keyring", unlocked=False) as session:
        ocli.env |= session.env
        assert log_in(ocli) == "file"
        assert sends(ocli, TOKEN)


def test_a_locked_or_unreachable_keyring_is_reported_and_loses_nothing(ocli):
    folder = ocli.folder / "keyring"
    with servers.keyring(folder) as session:
        ocli.env |= session.env
        assert log_in(ocli) == "keyring"
        session.lock()
        locked = ocli.run("shop account get")
    unreachable = ocli.run("shop account get")
    assert locked.code != 0 and "locked" in locked.stderr
    assert unreachable.code != 0 and "keyring" in unreachable.stderr

    with servers.keyring(folder) as session:
        assert sends(ocli, TOKEN, env=session.env)


def test_a_locked_keyring_does_not_stop_calls_that_need_nothing_from_it(ocli, keyring):
    log_in(ocli)
    keyring.lock()
    assert sends(ocli, "from-the-environment", env={"OCLI_SHOP_TOKEN": "from-the-environment"})
    assert ocli.json("shop items list --tag none") == []
    ocli.run("shop account get --dry-run").expect(10)
