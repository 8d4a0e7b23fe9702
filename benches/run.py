#!/usr/bin/env python3
"""Measures ocli against its peers and its targets, and prints Markdown tables.

Run benches/setup.sh first. The binary is $OCLI_BIN, or else a release build of this checkout.
Times are whole-process medians against nginx on loopback. Only ratios carry over to another machine.
"""

import argparse
import json
import os
import platform
import shlex
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from jobs import jobs
from measure import FRESH, Report, figure, medians, print_table
from rig import LOCATIONS, READS, ROOT, TITLE, TOKEN, Home, Rig, servers

ISSUES = "github issues list-for-repo --owner o --repo r"
APERTURE_ISSUES = "github issues issues-list-for-repo --owner o --repo r"
SAME = 1.25
"""Where a target says "the same", "linear" or "does not grow", the ratio that is allowed."""
SECTIONS = {}


def section(function):
    SECTIONS[function.__name__] = function
    return function


def completing(ocli, line, prints):
    return ocli(f"__complete -- {line}", prints)


@section
def calls(rig, report):
    """Calls on GitHub's description, against other tools"""
    runs = rig.runs(100)
    header = shlex.quote(f"Authorization:Bearer {TOKEN}")
    for scheme, url, against_curl in [("HTTP", rig.nginx.http, 2), ("HTTPS", rig.nginx.https, 4)]:
        ocli = Home(rig, scheme).add("github", url=url)
        target = url + READS["github"].path
        commands = [
            ocli(ISSUES, TITLE),
            rig.tool(f"curl --silent --fail --header {header} {target}"),
            rig.tool(f"xh --ignore-stdin {target} {header}"),
            rig.aperture(f"api {APERTURE_ISSUES} --header {header}", url=url),
        ]
        ours, curl, xh, aperture = medians(commands, runs)
        report.faster(f"Call over {scheme}", ours, "curl", curl, against_curl)
        report.faster(f"Call over {scheme}", ours, "xh", xh, 1)
        report.faster(f"Call over {scheme}", ours, "aperture", aperture, 20)
        report.under(f"Call over {scheme}, memory", commands[0].megabytes(), 15, "MB")

    ca_file = rig.folder / "ca.pem"
    ocli(f"config set github.ca-file {ca_file}").run()
    commands = [ocli(ISSUES, TITLE), rig.tool(f"curl --silent --fail --cacert {ca_file} --header {header} {target}")]
    ours, curl = medians(commands, runs)
    report.faster("Call over HTTPS, trusting one CA and not the system's", ours, "curl", curl)

    for name, flag, prints, code, peer in [
        ("Help", "--help", "--owner", 0, f"api {APERTURE_ISSUES} --help"),
        ("Dry run", "--dry-run", READS["github"].path, 10, f"api --dry-run {APERTURE_ISSUES}"),
    ]:
        command = rig.home("github")(f"{ISSUES} {flag}", prints, code=code)
        ours, aperture = medians([command, rig.aperture(peer, prints)], runs)
        report.faster(name, ours, "aperture", aperture, 20)
        report.under(f"{name}, memory", command.megabytes(), 15, "MB")


def subjects(rig):
    """Each size of installation: its label, its home, a read in it and that read's dotted name."""
    homes = [
        ("3 operations", rig.home("small"), READS["small"]),
        ("Stripe", rig.home("stripe"), READS["stripe"]),
        ("GitHub", rig.home("github"), READS["github"]),
        ("Graph beta", rig.home("graph-beta"), READS["graph-beta"]),
        ("3 operations among 50 APIs", rig.crowded_home, READS["small"]),
    ]
    return [(label, ocli, read, ocli.name_of(read.api, "GET", read.template)) for label, ocli, read in homes]


def interfaces(rig, ocli, read, name):
    words, verb = name.replace(".", " "), name.rpartition(".")[2]
    step = {"call": name.partition(".")[2], "params": {key: json.dumps(value) for key, value in read.params.items()}}
    rig.write(
        ocli.folder / f"config/shortcuts/{read.api}/bench/read.yaml", json.dumps({"summary": "Read", "steps": [step]})
    )
    lines = rig.write_lines(f"{read.api}.ndjson", [{"command": name, "params": read.params}] * 100)
    return {
        "Call": ocli(f"{words} {read.flags}", TITLE),
        "Help": ocli(f"{words} --help", f"--{next(iter(read.params))}"),
        "Dry run": ocli(f"{words} {read.flags} --dry-run", read.path, code=10),
        "Shortcut": ocli(f"{read.api} bench +read", TITLE),
        "Raw call": ocli(f"api GET {read.path} --api {read.api}", TITLE),
        "Schema": ocli(f"schema {name}", read.template),
        "Search": ocli(f"search {read.query} --api {read.api}", '"name"'),
        "Wrong guess": ocli(f"{words}x {read.flags}", verb, code=2),
        "Completion": completing(ocli, words[:-1], verb),
        "Batch of 100": ocli(f"batch {lines}", TITLE, times=100),
    }


@section
def startup(rig, report):
    """Every interface, by the size of the description and the number of APIs"""
    columns = {label: interfaces(rig, *subject) for label, *subject in subjects(rig)}
    small, _, _, graph, crowded = columns
    rows = []
    for interface in columns[small]:
        commands = [column[interface] for column in columns.values()]
        times = dict(zip(columns, medians(commands, rig.runs(100))))
        rows.append([interface, *(f"{figure(ms, 'ms')} ({ms / times[small]:.2f}x)" for ms in times.values())])
        if interface in ("Call", "Help", "Dry run"):
            for label in (graph, crowded):
                report.within(f"{interface}, {label}", times[label], small, times[small], SAME)
    print_table(["Interface", *columns], rows)

    ocli = rig.home("stripe")
    create = 'stripe customers create --email a@example.com --name Ann --address \'{"city":"Oslo"}\''
    ocli(f"{create} --tax-exempt sometimes", "exempt", code=2).run()
    commands = [ocli(f"{create} --tax-exempt none", TITLE), columns["Stripe"]["Call"]]
    post, get = medians(commands, rig.runs(100))
    report.within("A validated POST on Stripe", post, "a GET", get, 2)


@section
def discovery(rig, report):
    """Finding a command in GitHub's description"""
    ocli, query = rig.home("github"), READS["github"].query
    commands = [
        ocli(f"search {query} --api github", "issues.list-for-repo"),
        rig.aperture(f"search '{query}' --api github", "issues"),
        ocli("github issues list-for-repo --help", "--owner"),
        completing(ocli, "github issues list-for-r", "list-for-repo"),
        completing(ocli, "github issues list-for-repo --state cl", "closed"),
        ocli("github issues list-for-rep", "list-for-repo", code=2),
    ]
    search, aperture, help_page, command, value, guess = medians(commands, rig.runs(100))
    report.faster("Search", search, "aperture", aperture, 15)
    report.within("Completing a command", command, "a help page", help_page, 1)
    report.within("Completing a flag's value", value, "a help page", help_page, 1)
    report.within("A wrong guess", guess, "a help page", help_page)


@contextmanager
def mcp_session(ocli):
    """Starts `ocli mcp`, and yields a function that uses a tool and checks what it returns."""
    command = ocli("mcp")
    with subprocess.Popen(command.words, env=command.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(**message):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()

        def use(tool, arguments, prints):
            send(id=next(ids), method="tools/call", params={"name": tool, "arguments": arguments})
            reply = json.loads(server.stdout.readline())
            if "result" not in reply or reply["result"].get("isError") or prints not in str(reply):
                raise SystemExit(f"The MCP tool {tool} should return {prints!r}, but gave {reply}")

        ids = iter(range(1, 1 << 30))
        client = {"name": "benchmark", "version": "1"}
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
        send(id=0, method="initialize", params=hello)
        server.stdout.readline()
        send(method="notifications/initialized")
        yield use


@section
def mcp(rig, _report):
    """MCP over stdio, timed from the client"""

    def median(action, *args):
        times = []
        for _ in range(rig.runs(100)):
            start = time.perf_counter()
            action(*args)
            times.append((time.perf_counter() - start) * 1000)
        return figure(statistics.median(times), "ms")

    def whole_session(ocli, request):
        with mcp_session(ocli) as use:
            use(*request)

    rows = []
    for label, ocli, read, name in subjects(rig):
        requests = [
            ("search", {"query": read.query, "api": read.api}, "summary"),
            ("schema", {"name": name}, read.template),
            ("call", {"command": name, "params": read.params}, TITLE),
        ]
        with mcp_session(ocli) as use:
            rows.append([label, *(median(use, *request) for request in requests)])
        rows[-1].append(median(whole_session, ocli, requests[-1]))
    print_table(["Description", "`search`", "`schema`", "`call`", "Start, one call and exit"], rows)


@section
def register(rig, report):
    """`spec add`"""
    ocli = Home(rig, "register")
    labels = {"small": "3 operations", "stripe": "Stripe", "github": "GitHub", "graph": "Graph v1.0"}
    labels["graph-beta"] = "Graph beta"
    # Neither tool is given a base URL here: nothing is called, and storing one is a second job.
    commands = [ocli.adding(api, prepare=["rm", "-rf", ocli.folder]) for api in labels]
    peer = rig.aperture_adding(config="aperture-fresh", prepare=["rm", "-rf", rig.folder / "aperture-fresh"])
    *times, aperture = medians([*commands, peer], rig.runs(10))
    times = dict(zip(labels, times))
    memory = {api: command.megabytes() for api, command in zip(labels, commands)}
    size = {api: rig.source(api).stat().st_size / 1e6 for api in labels}
    print_table(
        ["Description", "Size", "Time", "Memory"],
        [[labels[api], figure(size[api], "MB"), figure(times[api], "ms"), figure(memory[api], "MB")] for api in labels],
    )
    report.faster("GitHub", times["github"], "aperture", aperture, 4)
    # Linearity is judged between the two Graphs: much of GitHub's file is indentation and examples.
    for name, values, unit in [("time", times, "ms"), ("memory", memory, "MB")]:
        each = {api: values[api] / size[api] for api in labels}
        for api, target in [("graph", SAME), ("github", None)]:
            report.within(f"Graph beta, {name} for each MB", each["graph-beta"], labels[api], each[api], target, unit)


def records(first, count):
    """Items of about 1 KB."""
    user = {"login": "octocat", "id": 583231, "site_admin": False}
    labels = [{"name": "bug", "color": "d73a4a"}, {"name": "help wanted", "color": "008672"}]
    rest = {"state": "open", "user": user, "labels": labels, "closed_at": None, "body": 'It said "no".\n' * 44}
    return [{"id": number, "title": f"{TITLE} {number}"} | rest for number in range(first, first + count)]


@section
def lists(rig, report):
    """Long lists"""
    ocli, url, count = rig.home("bulk"), f"{rig.nginx.http}/records", 5000 if rig.quick else 92_000
    size = rig.write("www/records", json.dumps(records(0, count))).stat().st_size
    label, expected = f"A list of {size / 1e6:.0f} MB", {"prints": TITLE, "times": count}

    whole = ocli("bulk records list", **expected)
    ours, curl = medians([whole, rig.tool(f"curl --silent --fail {url}", **expected)], rig.runs(20))
    report.within(label, ours, "curl", curl, 1.5)
    report.under(f"{label}, memory", whole.megabytes(), 30, "MB")

    jq = "'.[]|{id,title}'"
    pipeline = rig.tool(shlex.join(["sh", "-c", f"curl --silent --fail {url} | jq {jq}"]), **expected)
    ours, theirs = medians([ocli(f"bulk records list --jq {jq}", **expected), pipeline], rig.runs(5))
    report.faster(f"{label} through `--jq {jq}`", ours, "`curl | jq`", theirs, 2)

    pages = 100 if rig.quick else 1000
    for page in range(1, pages + 1):
        body = {"items": records(page * 100, 100), "next_cursor": str(page - 1) if page > 1 else None}
        rig.write(f"www/pages/{page}", json.dumps(body))
    many, few = (
        ocli(f"bulk feed list --cursor {left} --page-all --format ndjson", TITLE, times=left * 100).megabytes()
        for left in (pages, pages // 10)
    )
    report.within(f"`--page-all --format ndjson`, {pages:,} pages", many, f"{pages // 10} pages", few, SAME, "MB")


@section
def transfers(rig, report):
    """Memory in uploads and downloads"""
    ocli, copy, large = rig.home("bulk"), rig.folder / "copy", 200 if rig.quick else 1000
    source, uploaded = rig.write("www/files/source", ""), rig.folder / "www/files/uploaded"
    for name, line, result in [
        ("Download", f"bulk files get --name source --output {copy}", copy),
        ("Upload", f"bulk files put --name uploaded --data @{source}", uploaded),
    ]:
        memory = []
        for size in (large, large // 10):
            os.truncate(source, size * 10**6)
            memory.append(ocli(line).megabytes())
            if result.stat().st_size != size * 10**6:
                raise SystemExit(f"{line} moved {result.stat().st_size} bytes of {size} MB")
            result.unlink()
        report.within(f"{name} of {large:,} MB", memory[0], f"{large // 10} MB", memory[1], SAME, "MB")


@section
def credentials(rig, report):
    """What a stored credential adds to a call"""
    with servers.keyring(rig.folder / "keyring") as keyring:
        commands = []
        for store in ("environment", "file", "keyring"):
            ocli = Home(rig, store).add("small", url=f"{rig.nginx.http}/private")
            ocli.env |= keyring.env
            if store != "environment":
                del ocli.env["OCLI_SMALL_TOKEN"]
                ocli(f"config set small.credential-store {store}").run()
                login = ocli("auth login --api small --with-token")
                servers.output_of(login.words, env=login.env, input=TOKEN)
                ocli("auth status --api small", f'"{store}"').run()
            commands.append(ocli("small items get --id 1", TITLE))
        environment, file, sealed = medians(commands, rig.runs(300))
    report.within("Call with the file", file, "the environment", environment)
    report.under("Added by the file", file - environment, 1, "ms")
    report.within("Call with the keyring", sealed, "the environment", environment)
    report.add("Added by the keyring", figure(sealed - environment, "ms"))


@section
def batch(rig, report):
    """A batch of calls on GitHub's description"""
    count = 50 if rig.quick else 1000
    call = {"command": "github.issues.list-for-repo", "params": READS["github"].params}
    lines = rig.write_lines("batch.ndjson", ({"id": number} | call for number in range(count)))
    operations = [{"id": str(number), "args": APERTURE_ISSUES.split()[1:]} for number in range(count)]
    file = rig.write("batch.json", json.dumps({"operations": operations}))
    for concurrency in (1, 8):
        peer = f"--json-errors api --batch-file {file} --batch-concurrency {concurrency} github"
        commands = [
            rig.home("github")(f"batch {lines} --concurrency {concurrency}", TITLE, times=count),
            rig.aperture(peer, '"success": true', times=count),
        ]
        ours, aperture = medians(commands, rig.runs(3))
        report.faster(f"{count:,} calls, {concurrency} at a time", ours, "aperture", aperture, 2)


@section
def rows(rig, report):
    """`+ensure --each-row`, for rows that all exist"""
    ocli, large = rig.home("bulk"), 10_000 if rig.quick else 100_000

    def applying(count, page_size):
        site = f"{count}-{page_size}"
        hosts = [{"id": number, "name": f"host-{number}", "size": number % 9, "note": TITLE} for number in range(count)]
        for start in range(0, count, page_size):
            end = start + page_size
            page = {"items": hosts[start:end], "next_cursor": f"at{end}" if end < count else None}
            rig.write(f"www/sites/{site}/hosts{f'at{start}' if start else ''}", json.dumps(page))
        lines = "".join(f"{host['name']},{host['size']},{TITLE}\n" for host in hosts)
        file = rig.write(f"hosts-{count}.csv", f"Name,Size,Note\n{lines}")
        return ocli(f"bulk hosts +ensure --site {site} --each-row {file}", '"unchanged"', times=count)

    commands, pages = [applying(large, 1000), applying(large // 10, 1000)], large // 1000
    memory, requests = commands[0].megabytes(), len((rig.folder / "hosts.log").read_text().splitlines())
    report.add(f"Requests for {large:,} rows in {pages} pages", str(requests), target=str(pages), met=requests == pages)
    report.under(f"{large:,} rows, memory", memory, 100, "MB")
    report.under(f"{large:,} rows that the server lists in one reply", applying(large, large).megabytes(), 100, "MB")
    many, few = medians(commands, rig.runs(2))
    report.within(f"{large:,} rows", many, f"ten times {large // 10:,} rows", few * 10, SAME)


@section
def ledger(rig, report):
    """Keyed writes with a full ledger"""
    count = 1000 if rig.quick else 100_000
    full, empty = (Home(rig, name).add("small") for name in ("full-ledger", "empty-ledger"))
    write = {"command": "small.items.create", "data": {"title": "x"}}
    lines = rig.write_lines("fill.ndjson", (write | {"idempotency_key": f"key-{number}"} for number in range(count)))
    full(f"batch {lines} --concurrency 8", TITLE, times=count).run()
    entries = sum(len(files) for _, _, files in os.walk(full.folder / "state/ledger"))
    if entries < count:
        raise SystemExit(f"The ledger holds {entries} entries, not {count}")
    for name, key in [("A new key", FRESH), ("A replay", "key-1")]:
        commands = [ocli(f"small items create --title x --idempotency-key {key}", TITLE) for ocli in (full, empty)]
        slow, fast = medians(commands, rig.runs(100))
        report.within(f"{name} among {count:,} entries", slow, "a new ledger", fast, SAME)


@section
def waiting(rig, report):
    """`--wait`, against a job that ends after a set time"""
    with jobs() as (url, polls):
        ocli = Home(rig, "waiting").add("jobs", url=url)
        [short] = medians([ocli("jobs exports create --seconds 1 --wait", "done")], rig.runs(5))
        report.under("A job of 1 s is seen to end after a further", short - 1000, 500, "ms")
        polls.clear()
        seconds = 3 if rig.quick else 60
        ocli(f"jobs exports create --seconds {seconds} --wait", "done").run()
        report.add(f"Polls of a job of {seconds} s", str(len(polls)), target="at most 20", met=len(polls) <= 20)


@section
def shortcuts(rig, report):
    """The built-in API"""
    ocli, fresh = Home(rig, "feishu"), Home(rig, "first-run")
    ocli.env["OCLI_FEISHU_TOKEN"] = TOKEN
    commands = [
        ocli("calendar +agenda --start 2027-03-01", TITLE),
        ocli(
            "calendar events instance-view --calendar-id primary --start-time 1803859200 --end-time 1803945599", TITLE
        ),
    ]
    agenda, generated = medians(commands, rig.runs(100))
    report.within("`calendar +agenda`", agenda, "the generated command that it calls", generated, 1.5)
    [first] = medians([fresh("calendar +agenda --mock", "summary", prepare=["rm", "-rf", fresh.folder])], rig.runs(20))
    report.under("The first run after installing", first, 150, "ms")


def find_binary():
    if "OCLI_BIN" in os.environ:
        return Path(os.environ["OCLI_BIN"]).resolve()
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release/ocli"


def describe(rig):
    tools = [rig.tool(f"{name} --version", "") for name in ("curl", "xh", "jq")] + [rig.aperture("--version", "")]
    versions = [" ".join(tool.run().decode().split()[:2]) for tool in [rig.home("small")("--version"), *tools]]
    models = [line for line in Path("/proc/cpuinfo").read_text().splitlines() if line.startswith("model name")]
    processor = models[0].partition(": ")[2] if models else platform.machine()
    print(f"{', '.join(versions)}; {os.cpu_count()} cores of {processor}.\n")
    if rig.quick:
        print("A quick run: its figures show only that the benchmark works.\n")


def main():
    listing = "\n".join(f"  {name:12} {function.__doc__}" for name, function in SECTIONS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"sections:\n{listing}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="the sections to run (default: all)")
    parser.add_argument("--quick", action="store_true", help="few runs and small inputs, to check that it works")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    if not (servers.TOOLS / "directory/.pins").exists():
        parser.error("run benches/setup.sh first")

    binary = find_binary()
    with tempfile.TemporaryDirectory(prefix="ocli-bench-") as folder, servers.nginx(Path(folder), LOCATIONS) as nginx:
        rig = Rig(binary, Path(folder), nginx, arguments.quick)
        rig.aperture_adding().run()
        describe(rig)
        for name in arguments.sections or SECTIONS:
            print(f"### {SECTIONS[name].__doc__}\n")
            report = Report()
            SECTIONS[name](rig, report)
            report.print()


if __name__ == "__main__":
    main()
