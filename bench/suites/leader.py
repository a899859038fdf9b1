"""What a worker's call costs the leader, and how busy that leaves thousands of workers."""

import subprocess
from collections.abc import Iterator

from bench import tandem
from bench.context import Bench
from bench.report import Row

NAME = "Benchmark(Connected|Simulated)Workers"


def row_of(line: str) -> Row:
    """Read a line of Go's: a name, a count, and then each figure before its unit."""
    name, _, *fields = line.split()
    _, workers, fit, *simulated = name.rsplit("-", 1)[0].split("/")
    figures = dict(zip(fields[1::2], map(float, fields[::2]), strict=True))
    work = f"One call, {int(workers):,} workers at {fit} a fit"
    if simulated:
        runs, cores = simulated
        work += f", simulated, with {runs} runs and a {cores}-core leader"
    notes = (
        f"workers {figures['%busy']:.1f}% busy; {figures['calls/s']:,.0f} calls a second; "
        f"the leader uses {figures['leader-cores']:.2f} cores"
    )
    return Row(work, figures["µs/call"] * 1e-6, notes=notes)


def measure(bench: Bench) -> Iterator[Row]:
    command = ["taskset", "-c", ",".join(map(str, bench.cores))]
    command += ["go", "test", "./coordinator", "-run", "^$", "-bench", NAME, "-benchtime", "1x", "-timeout", "30m"]
    process = subprocess.run(command, cwd=tandem.ROOT, capture_output=True, text=True)
    if process.returncode != 0:
        raise SystemExit(f"{NAME} failed:\n{process.stdout}{process.stderr}")
    yield from (row_of(line) for line in process.stdout.splitlines() if "%busy" in line)
