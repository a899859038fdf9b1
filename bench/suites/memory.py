"""Jobs under a small `--memory`, beside the same jobs without a limit."""

from collections.abc import Iterator
from pathlib import Path

from bench import tables
from bench.context import Bench
from bench.footprint import SETTINGS, footprint
from bench.report import Row, megabytes

MEBIBYTE = 1 << 20


def compare(bench: Bench, title: str, table: Path, setting: str, mebibytes: int = 384, folds: int = 0) -> Row:
    keys = SETTINGS[setting] | ({"split": {"validation_folds": folds}} if folds else {})
    held = footprint(table, keys, bench.cores[0], "--memory", f"{mebibytes}MiB")
    free = footprint(table, keys, bench.cores[0])
    if held.digest != free.digest:
        raise SystemExit(f"{title} with {setting} gives other bytes under --memory {mebibytes}MiB")
    bound = round(1.25 * mebibytes * MEBIBYTE + 100e6)
    notes = f"peak {megabytes(held.peak_bytes)}, of a promised {megabytes(bound)}"
    notes += f"; without a limit {megabytes(free.peak_bytes)}, and the same bytes"
    work = f"{title}, {setting}, in {mebibytes} MiB"
    return Row(work, held.seconds, "no limit", free.seconds, notes, failed=held.peak_bytes >= bound)


def measure(bench: Bench) -> Iterator[Row]:
    for setting in ("the defaults", "`bernoulli-nb`"):
        yield compare(bench, "Sparse, 50,000 × 100,000", tables.sparse(50_000, 100_000, 100), setting)
        yield compare(bench, "Sparse, 6,000 × 12,000", tables.sparse(6000, 12_000, 50), setting)
    for setting, little in (("the defaults", 160), ("`gaussian-nb`", 150)):  # 720 MB is over four times as much
        yield compare(bench, "300,000 × 300", tables.dense(300_000, 300), setting, mebibytes=little)
        yield compare(bench, "1,500,000 × 60", tables.dense(1_500_000, 60), setting)
    yield compare(bench, "200 folds of 20,000 × 60", tables.dense(20_000, 60), "`gaussian-nb`", folds=200)
    yield compare(bench, "200 folds of 2,000 × 20", tables.dense(2000, 20), "the defaults", folds=200)
