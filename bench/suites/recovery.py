"""Random schedules of the fault suite, and the time from the loss of a leader to the next committed step."""

import os
import shutil
import statistics
from collections.abc import Iterator

from bench import gotest, tandem
from bench.context import Bench
from bench.report import Row, duration

SCHEDULES = 500
PERIOD = "270s"  # no schedule begins later, unless the run is full
FIRST_SEED = 67  # the first schedules from here on lose a leader in each way about equally often
CLUSTERS = 8  # at once; with many more, a failover would mostly wait for a core
PROGRAMS = ("minio", "strace", "ip", "unshare", "git")
LOSSES = {
    "killed": "killed",
    "severed": "cut off from the replicas",
    "unplugged": "unplugged",
    "frozen": "frozen",
    "killed-among-slow-disks": "killed, where each sync takes 400 ms",
}


def run_schedules(bench: Bench) -> gotest.Test:
    missing = [program for program in PROGRAMS if not shutil.which(program)]
    if os.geteuid() != 0:
        missing.append("root")
    if missing:
        raise SystemExit(f"`recovery` needs root, and {', '.join(PROGRAMS)} on PATH. It lacks {', '.join(missing)}")
    # Many processes share the cores and would share one disk, so each gets one thread and a folder in memory.
    flags = [f"-exec=env GOMAXPROCS=1 TMPDIR=/dev/shm 'NETLAB_BINARY={tandem.BINARY}'"]
    flags += [f"-seed={FIRST_SEED}", f"-schedules={SCHEDULES}", f"-labs={CLUSTERS}"]
    flags.append("-timeout=3h" if bench.full else f"-period={PERIOD}")
    return gotest.tests(bench.cores, "./internal/testkit/faults", "^TestSchedules$", *flags)["TestSchedules"]


def measure(bench: Bench) -> Iterator[Row]:
    test = run_schedules(bench)
    said = test.attributes
    failed = said["failed"].split()
    struck = [int(count) for name, count in said.items() if name.startswith("fault-")]
    verdict = f"these seeds failed: {', '.join(failed)}" if failed else "all gave the same bytes and lost no step"
    notes = (
        f"{said['schedules']} schedules from seed {FIRST_SEED}, up to {CLUSTERS} at once; {verdict}; "
        f"each of {len(struck)} faults struck in {min(struck)} to {max(struck)} of them"
    )
    yield test.row("Random schedules of faults", notes)
    for loss, words in LOSSES.items():
        if seconds := [float(value) for value in said.get(f"leader-{loss}", "").split()]:
            notes = f"the median of {len(seconds)} times; the longest took {duration(max(seconds))}"
            yield Row(f"Recovery, the leader is {words}", statistics.median(seconds), notes=notes)
