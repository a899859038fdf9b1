"""Measure Tandem beside its peers and print Markdown tables. `make bench` builds the binaries and runs this."""

import argparse
import importlib
import os
import pkgutil
import shutil
import time
import traceback
from pathlib import Path
from types import ModuleType

from threadpoolctl import threadpool_limits

from bench import report, suites, tandem
from bench.context import Bench


def main() -> None:
    names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("only", nargs="*", choices=names, help="suites to run (default: all)")
    parser.add_argument("--full", action="store_true", help="run in full what is otherwise estimated or cut short")
    parser.add_argument("--plan", type=Path, help="a plan to measure in place of TANDEM_TESTDATA's cases/trec.yaml")
    arguments = parser.parse_args()
    if not all(shutil.which(program) for program in ("time", "taskset")):
        raise SystemExit("the benchmarks need Linux with GNU time and taskset (Debian: time, util-linux)")

    bench = Bench(sorted(os.sched_getaffinity(0)), arguments.full, arguments.plan)
    modules = [importlib.import_module(f"{suites.__name__}.{name}") for name in arguments.only or names]
    # Suites that compare times come first, so that the machine need not stay idle for the others.
    modules.sort(key=lambda module: not getattr(module, "TIMED", True))
    with threadpool_limits(1):
        print(report.machine(tandem.BINARY, len(bench.cores)), flush=True)
        failed = [module.__name__ for module in modules if not print_suite(bench, module)]
    if failed:
        raise SystemExit(f"failed: {', '.join(failed)}")


def print_suite(bench: Bench, suite: ModuleType) -> bool:
    """Print a suite's table, and report whether it passed. One that fails must not cost the others their hour."""
    os.sched_setaffinity(0, bench.cores[:1])
    print(f"\n## {suite.__name__.rpartition('.')[2]}\n\n{report.HEADER}", flush=True)
    start = time.monotonic()
    passed = True
    try:
        for row in suite.measure(bench):
            print(row, flush=True)
            passed &= not row.failed
    except (Exception, SystemExit):
        traceback.print_exc()
        return False
    print(f"\nThis took {report.duration(time.monotonic() - start)}.", flush=True)
    return passed


if __name__ == "__main__":
    main()
