"""Run Go's tests and benchmarks, and read back the figures that they report."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass, field

from bench import tandem
from bench.report import Row


@dataclass
class Test:
    attributes: dict[str, str] = field(default_factory=dict)  # what it gave to t.Attr
    log: str = ""
    seconds: float = 0
    passed: bool = False

    def count(self, attribute: str) -> int:
        return int(self.attributes[attribute])

    def percent(self, part: str, whole: str) -> str:
        return f"{100 * self.count(part) / self.count(whole):.3g}%"

    def row(self, work: str, notes: str) -> Row:
        return Row(work, self.seconds, notes=notes, failed=not self.passed)


def go_test(cores: list[int], package: str, *flags: str) -> subprocess.CompletedProcess[str]:
    command = ["taskset", "-c", ",".join(map(str, cores))]
    command += ["go", "test", "-tags=full", "-count=1", "-vet=off", "-timeout=30m", package, *flags]
    return subprocess.run(command, cwd=tandem.ROOT, capture_output=True, text=True, errors="replace")


def tests(cores: list[int], package: str, pattern: str, *flags: str) -> dict[str, Test]:
    """Return the tests that have attributes, by name. The logs of those that fail go to standard error."""
    process = go_test(cores, package, "-json", f"-run={pattern}", *flags)
    found: dict[str, Test] = defaultdict(Test)
    for event in map(json.loads, process.stdout.splitlines()):
        test = found[event.get("Test", "")]  # the build and the package have no name
        match event["Action"]:
            case "attr":
                test.attributes[event["Key"]] = event.get("Value", "")
            case "output" | "build-output":
                test.log += event["Output"]
            case "pass" | "fail":
                test.seconds = event.get("Elapsed", 0)
                test.passed = event["Action"] == "pass"
    failures = process.stderr + "".join(test.log for test in found.values() if not test.passed)
    print(failures, end="", file=sys.stderr)
    measured = {name: test for name, test in found.items() if test.attributes}
    if not measured:
        raise SystemExit(f"no test in {package} that matches {pattern} gave a figure")
    return measured


def benchmarks(cores: list[int], package: str, name: str, *flags: str) -> dict[str, dict[str, float]]:
    """Run a benchmark once, and return the figures of each of its cases by their units."""
    process = go_test(cores, package, "-run=^$", f"-bench=^{name}$", "-benchtime=1x", *flags)
    # A line holds the name, perhaps the number of cores, a count, and then each figure before its unit.
    lines = re.findall(rf"^{name}/(\S+?)(?:-\d+)?\s+\d+\t(.+)", process.stdout, re.MULTILINE)
    if process.returncode != 0 or not lines:
        raise SystemExit(f"{name} failed:\n{process.stdout}{process.stderr}")
    return {case: {unit: float(value) for value, unit in map(str.split, rest.split("\t"))} for case, rest in lines}
