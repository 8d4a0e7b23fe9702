"""Completion in real shells: a line is typed on a terminal, Tab is pressed, and the line is read back."""

import pexpect
import pytest

# Each loads the completion script and makes Ctrl-T print the line being edited between markers.
SHELLS = {
    "bash": (
        "bash --norc --noprofile",
        """source <(ocli completion bash); bind -x '"\\C-t": printf "<%s<%s>>" "" "$READLINE_LINE"'""",
    ),
    "zsh": (
        "zsh -f",
        (
            "autoload -U compinit; compinit -u; source <(ocli completion zsh); "
            """show() { printf '<%s<%s>>' '' "$BUFFER" }; zle -N show; bindkey -e; bindkey '^T' show"""
        ),
    ),
    "fish": (
        "fish --no-config",
        """ocli completion fish | source; bind \\t complete; bind \\ct 'printf "<%s<%s>>" "" (commandline)'""",
    ),
}

CASES = {
    "built-in": ("ocli compl", "ocli completion"),
    "built-in verb": ("ocli auth stat", "ocli auth status"),
    "API": ("ocli sho", "ocli shop"),
    "group": ("ocli shop ite", "ocli shop items"),
    "verb": ("ocli shop items cr", "ocli shop items create"),
    "flag": ("ocli shop items create --pri", "ocli shop items create --price"),
    "enum": ("ocli shop items create --name 'a b' --size la", "ocli shop items create --name 'a b' --size large"),
    "enum after =": ("ocli shop items create --size=sm", "ocli shop items create --size=small"),
    "reserved flag": ("ocli shop items list --dry", "ocli shop items list --dry-run"),
    "reserved enum": ("ocli shop items list --format nd", "ocli shop items list --format ndjson"),
    "file": ("ocli shop photos create --photo holi", "ocli shop photos create --photo holiday.png"),
    "default API": ("ocli calend", "ocli calendar"),
    "shortcut": ("ocli calendar +ag", "ocli calendar +agenda"),
}


@pytest.fixture(params=SHELLS)
def shell(request, ocli, shop_api):
    command, setup = SHELLS[request.param]
    (ocli.folder / "holiday.png").touch()
    programs = ocli.folder / "bin"
    programs.mkdir()
    (programs / "ocli").symlink_to(ocli.binary)
    env = ocli.env | {"PATH": f"{programs}:{ocli.env['PATH']}", "TERM": "xterm"}
    terminal = pexpect.spawn(command, cwd=ocli.folder, env=env, encoding="utf-8", dimensions=(50, 400))
    try:
        terminal.sendline(f"{setup}; printf 'is %s' ready")
        terminal.expect("is ready")
        yield terminal
    finally:
        terminal.close(force=True)


def complete(terminal, line):
    terminal.send(f"{line}\t\x14")
    terminal.expect("<<(.*?)>>")
    completed = terminal.match.group(1).rstrip()
    terminal.send("\x15")
    return completed


def test_tab_completes(shell):
    completed = {case: complete(shell, typed) for case, (typed, _) in CASES.items()}
    assert completed == {case: expected for case, (_, expected) in CASES.items()}
