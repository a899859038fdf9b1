"""The processor time that sixteen one-thread workers spend on a job, against that of one."""

import json
import os
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.context import Bench, generated
from bench.report import Row
from bench.suites.cluster import START_LIMIT, Cluster, running_cluster

MANY = 16
TOOK_PART = 0.02  # the least share of the work that counts a worker in


@dataclass(frozen=True)
class Spent:
    seconds: list[float]  # by worker
    fits: int
    result: bytes


def processor_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    user, system = int(fields[11]), int(fields[12])
    return (user + system) / os.sysconf("SC_CLK_TCK")


def await_workers(cluster: Cluster) -> None:
    deadline = time.monotonic() + START_LIMIT
    while (cluster.folder / "log").read_text().count('"connected"') < len(cluster.workers):
        if time.monotonic() > deadline:
            raise SystemExit(f"the workers have not connected after {START_LIMIT} s")
        time.sleep(0.1)


def spend(plan: Path, cores: list[int], workers: int) -> Spent:
    with running_cluster(cores, workers) as cluster:
        await_workers(cluster)
        before = {worker: processor_seconds(worker) for worker in cluster.workers}
        result = cluster.run(plan)
        seconds = [processor_seconds(worker) - before[worker] for worker in cluster.workers]
        stats = json.loads((cluster.folder / "out" / "stats.json").read_bytes())
    return Spent(seconds, sum(run["fits"] for run in stats["runs"]), result)


def compare(plan: Path, cores: list[int]) -> Row:
    many, one = spend(plan, cores, MANY), spend(plan, cores, 1)
    if many.result != one.result:
        raise SystemExit(f"result.json differs between 1 and {MANY} workers on {plan}")
    total = sum(many.seconds)
    active = sum(seconds >= TOOK_PART * total for seconds in many.seconds)
    notes = (
        f"{active} of them took part, the busiest for {max(many.seconds):.1f} s, "
        f"with {many.fits / one.fits:.2f} times the fits"
    )
    name = json.loads(one.result)["name"]
    return Row(f"{name}: CPU of one worker", one.seconds[0], f"{MANY} workers together", total, notes)


def measure(bench: Bench) -> Iterator[Row]:
    if not shutil.which("minio"):
        raise SystemExit("this benchmark needs MinIO on PATH (minio-server on conda-forge)")
    yield compare(bench.plan_path, bench.cores)
    if not bench.chosen_plan:
        yield compare(generated(1) / "plan.yaml", bench.cores)
