"""Times commands with hyperfine, reads their peak memory, and prints the figures as Markdown."""

import json
import shlex
import statistics
import subprocess
import tempfile
import uuid
from dataclasses import dataclass, field
from pathlib import Path

ROUNDS = 5
FRESH = "{fresh}"
"""In a command's words, stands for text that no other run has had."""


@dataclass
class Command:
    """A command line, and how to tell that it did its job."""

    words: list
    env: dict
    prints: str = ""
    times: int = 1
    """How many times `prints` must appear, at least."""
    code: int = 0
    prepare: list = field(default_factory=list)
    """Runs, untimed, before each run."""

    def __str__(self):
        return shlex.join(map(str, self.words))

    def run(self, wrapper=()):
        if self.prepare:
            subprocess.run(self.prepare, env=self.env, check=True)
        words = [str(word).replace(FRESH, uuid.uuid4().hex) for word in self.words]
        done = subprocess.run([*wrapper, *words], env=self.env, input=b"", capture_output=True, check=False)
        printed = done.stdout + done.stderr if self.code else done.stdout
        if done.returncode != self.code or printed.count(self.prints.encode()) < self.times:
            raise SystemExit(
                f"{self}\nshould exit {self.code} and print {self.prints!r} {self.times} time(s), but exited "
                f"{done.returncode}:\n{(done.stderr + done.stdout)[:2000].decode(errors='replace')}"
            )
        return done.stdout

    def megabytes(self):
        """Peak resident memory."""
        with tempfile.NamedTemporaryFile("r") as report:
            self.run(["/usr/bin/time", "--quiet", "--format=%M", f"--output={report.name}"])
            return int(report.read()) * 1024 / 1e6

    def sample(self, runs):
        line = str(self)
        options = ["--prepare", shlex.join(map(str, self.prepare))] if self.prepare else []
        if FRESH in line:
            line = line.replace(FRESH, uuid.uuid4().hex + "-{run}")
            options += ["--runs=1", "--parameter-scan", "run", "1", str(runs)]
        else:
            options += [f"--runs={runs}", f"--warmup={runs // 10}"]
        with tempfile.TemporaryDirectory() as folder:
            export = Path(folder, "times.json")
            hyperfine = ["hyperfine", "-N", "--ignore-failure", "--output=pipe", f"--export-json={export}"]
            subprocess.run([*hyperfine, *options, line], env=self.env, capture_output=True, check=True)
            results = json.loads(export.read_text())["results"]
        codes = {code for result in results for code in result["exit_codes"]}
        if codes != {self.code}:
            raise SystemExit(f"{self}\nshould always exit {self.code}, but exited {codes}")
        return [seconds * 1000 for result in results for seconds in result["times"]]


def medians(commands, runs):
    """Each command's median in milliseconds. The commands take turns, so that a busy moment hits them alike."""
    for command in commands:
        command.run()
    samples = [[] for _ in commands]
    rounds = min(ROUNDS, runs)
    for _ in range(rounds):
        for command, times in zip(commands, samples):
            times += command.sample(runs // rounds)
    return [statistics.median(times) for times in samples]


def figure(value, unit):
    return f"{value:,.{2 if abs(value) < 10 else 1 if value < 100 else 0}f} {unit}"


def print_table(header, rows):
    for cells in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(cell.replace("|", "\\|") for cell in cells), "|")
    print(flush=True)


class Report:
    """One section's figures, each with its target if it has one."""

    def __init__(self):
        self.rows = []

    def add(self, measure, ours, other="", ratio="", target="", met=False):
        self.rows.append([measure, ours, other, ratio, target, target and ("met" if met else "**missed**")])

    def faster(self, measure, ours, peer, theirs, at_least=None):
        ratio = theirs / ours
        goal = (f"at least {at_least}x", ratio >= at_least) if at_least else ()
        self.add(measure, figure(ours, "ms"), f"{peer}: {figure(theirs, 'ms')}", f"{ratio:.2f}x as fast", *goal)

    def within(self, measure, ours, name, base, at_most=None, unit="ms"):
        ratio = ours / base
        goal = (f"at most {at_most}x", ratio <= at_most) if at_most else ()
        self.add(measure, figure(ours, unit), f"{name}: {figure(base, unit)}", f"{ratio:.2f}x as much", *goal)

    def under(self, measure, ours, limit, unit):
        self.add(measure, figure(ours, unit), target=f"under {limit} {unit}", met=ours < limit)

    def print(self):
        if self.rows:
            print_table(["Measure", "ocli", "Compared with", "Ratio", "Target", "Result"], self.rows)
