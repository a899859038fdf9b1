"""A large CSV file from its bytes to a prepared job, beside pandas and pyarrow only reading it."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from bench import tandem
from bench.context import Bench
from bench.cost import cost
from bench.report import Row, megabytes

COLUMNS, ROWS, GROWTH = 100, 100_000, 10
PLAN = "defaults: paper\ndata: {path: rows.csv, label: class}\nlearners: [gaussian-nb]\nstrategies: [all]\n"
PEERS = {
    "pandas.read_csv alone": "import pandas, sys; pandas.read_csv(sys.argv[1])",
    "pyarrow's read_csv alone": "import pyarrow.csv, sys; pyarrow.csv.read_csv(sys.argv[1])",
}


def write_rows(path: Path, blocks: int) -> None:
    """Write blocks of ROWS rows: numbers of five decimals, a text column and a label."""
    random = np.random.default_rng(1)
    with path.open("wb") as file:
        for block in range(blocks):
            columns = {f"x{i}": random.normal(size=ROWS).round(5) for i in range(COLUMNS - 2)}
            for name, values in (("site", 40), ("class", 3)):
                columns[name] = np.char.add(name, random.integers(values, size=ROWS).astype(str))
            csv.write_csv(pa.table(columns), file, csv.WriteOptions(include_header=block == 0, quoting_style="none"))


def measure(bench: Bench) -> Iterator[Row]:
    tandem.SCRATCH.mkdir(parents=True, exist_ok=True)
    for blocks in (1, GROWTH):
        with tempfile.TemporaryDirectory(dir=tandem.SCRATCH) as folder:
            scratch, core = Path(folder), bench.cores[0]
            rows, plan = scratch / "rows.csv", scratch / "plan.yaml"
            write_rows(rows, blocks)
            plan.write_text(PLAN)
            ran = tandem.run(plan, [core])
            work = f"Prepare {blocks * ROWS:,} × {COLUMNS} of CSV ({megabytes(rows.stat().st_size)}), one core"
            whole = f"`gaussian-nb/all` ends after {ran.seconds:.3g} s, at a peak of {megabytes(ran.peak_bytes)}"
            for peer, code in PEERS.items():
                seconds, peak = cost([sys.executable, "-c", code, rows], core, scratch)
                yield Row(work, ran.stats["prepare_seconds"], peer, seconds, f"its peak {megabytes(peak)}; {whole}")
