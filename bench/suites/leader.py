"""What a worker's call costs the leader, and how busy that leaves thousands of workers."""

from collections.abc import Iterator

from bench import gotest
from bench.context import Bench
from bench.report import Row

NAMES = ("BenchmarkSimulatedWorkers", "BenchmarkConnectedWorkers")


def row_of(case: str, figures: dict[str, float]) -> Row:
    workers, fit, *simulated = case.split("/")
    work = f"One call, {int(workers):,} workers at {fit} a fit"
    notes = (
        f"workers {figures['%busy']:.1f}% busy; {figures['calls/s']:,.0f} calls a second; "
        f"the leader uses {figures['leader-cores']:.2f} cores"
    )
    if simulated:
        runs, cores = simulated
        work += f", simulated, with {runs} runs and a {cores}-core leader"
        notes += f"; each call is charged {figures['µs/call']:.0f} µs and each ping {figures['µs/ping']:.0f} µs"
    else:
        notes += f" and {figures['leader-MiB']:.0f} MiB"
    return Row(work, figures["µs/call"] * 1e-6, notes=notes)


def measure(bench: Bench) -> Iterator[Row]:
    for name in NAMES:
        for case, figures in gotest.benchmarks(bench.cores, "./coordinator", name).items():
            yield row_of(case, figures)
