"""Measurements as a Markdown table, under the hardware and versions that gave them."""

import platform
import subprocess
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_info

HEADER = "| Work | Tandem | Compared with | Its time | Ratio | Notes |\n|---|--:|---|--:|--:|---|"


@dataclass(frozen=True)
class Row:
    work: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    notes: str = ""
    # A check that fails has still measured something, so it has a row too.
    failed: bool = False

    def __str__(self) -> str:
        peer = ["", ""]
        if self.peer_seconds is not None:
            peer = [duration(self.peer_seconds), f"{figure(self.peer_seconds / self.seconds)}×"]
        notes = f"**Failed.** {self.notes}" if self.failed else self.notes
        return "| " + " | ".join([self.work, duration(self.seconds), self.peer, *peer, notes]) + " |"


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(seconds: float) -> str:
    unit, size = ("s", 1.0) if seconds >= 1 else ("ms", 1e-3) if seconds >= 1e-3 else ("µs", 1e-6)
    return f"{figure(seconds / size)} {unit}"


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


def machine(binary: Path, cores: int) -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    cpu = {name.strip(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
    avx2 = "with" if "avx2" in cpu.get("flags", "").split() else "without"
    go = subprocess.check_output(["go", "version", binary], text=True).split()[-1]
    peers = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "scikit-learn", "mlxtend"))
    blas = {
        f"{pool['internal_api']} {pool['version']} ({pool.get('architecture')} kernel, {pool['num_threads']} thread)"
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    }
    load = Path("/proc/loadavg").read_text().split()[0]
    return (
        f"{cpu.get('model name', platform.machine())} {avx2} AVX2, {cores} cores, load {load} at the start.\n"
        f"{go}; Python {platform.python_version()}, {peers}; {', '.join(sorted(blas))}."
    )
