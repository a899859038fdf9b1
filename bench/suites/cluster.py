"""A job on two one-thread workers with S3, against the same job on two local threads."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bench import tandem
from bench.context import Bench, generated
from bench.report import Row
from bench.workload import timed

COORDINATORS = 3
WORKERS = 2
LONG_ENOUGH = 60  # seconds
START_LIMIT = 60
STORE = "s3://tandem/bench"
KEY, SECRET = "benchkey", "benchsecret"

Command = list[str | Path]


def free_addresses(count: int) -> list[str]:
    with ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [f"127.0.0.1:{server.getsockname()[1]}" for server in servers]


def await_listener(address: str) -> None:
    host, port = address.split(":")
    deadline = time.monotonic() + START_LIMIT
    while True:
        with socket.socket() as probe:
            if probe.connect_ex((host, int(port))) == 0:
                return
        if time.monotonic() > deadline:
            raise SystemExit(f"nothing listens on {address} after {START_LIMIT} s")
        time.sleep(0.05)


class Cluster:
    """MinIO, coordinators and workers on loopback, with mutual TLS, all sharing the same cores."""

    def __init__(self, folder: Path, cores: list[int], stack: ExitStack) -> None:
        self.folder, self.stack = folder, stack
        self.workers: list[int] = []  # process ids
        self.pinned: Command = ["taskset", "-c", ",".join(map(str, cores))]
        self.store, *addresses = free_addresses(1 + 2 * COORDINATORS)
        self.listen, self.raft = addresses[:COORDINATORS], addresses[COORDINATORS:]
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "AWS_ENDPOINT_URL": f"http://{self.store}",
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "TANDEM_COORDINATORS": ",".join(self.listen),
        }

    def start(self, workers: int) -> None:
        folder, certs = self.folder, self.folder / "certs"
        (folder / "store" / "tandem").mkdir(parents=True)  # MinIO takes the folder for a bucket
        minio = {"ROOT_USER": KEY, "ROOT_PASSWORD": SECRET, "UPDATE": "off", "CALLHOME_ENABLE": "off", "BROWSER": "off"}
        self.env |= {f"MINIO_{name}": value for name, value in minio.items()}
        self.serve(["minio", "server", "--quiet", "--address", self.store, folder / "store"])
        await_listener(self.store)
        self.call(["certs", "--out", certs])

        peers = ",".join(f"c{i}={address}" for i, address in enumerate(self.raft))
        for i, (listen, raft) in enumerate(zip(self.listen, self.raft, strict=True)):
            command: Command = [tandem.BINARY, "coordinator", f"--id=c{i}", f"--listen={listen}", f"--raft={raft}"]
            command += [f"--peers={peers}", f"--dir={folder}/c{i}", f"--store={STORE}"]
            self.serve([*command, f"--certs={certs}/coordinator", f"--tokens={certs}/tokens"])
        for i in range(workers):
            command = [tandem.BINARY, "worker", "--threads=1", f"--store={STORE}"]
            self.workers.append(self.serve([*command, f"--cache={folder}/w{i}", f"--certs={certs}/worker"]))
        self.env |= {"TANDEM_CA": f"{certs}/ca.crt", "TANDEM_TOKEN_FILE": f"{certs}/tokens"}
        self.call(["cluster"])  # waits for a leader

    def serve(self, command: Command) -> int:
        log = self.stack.enter_context((self.folder / "log").open("a"))
        process = self.stack.enter_context(subprocess.Popen([*self.pinned, *command], env=self.env, stderr=log))
        self.stack.callback(process.kill)
        return process.pid

    def call(self, arguments: Command) -> None:
        command = [*self.pinned, tandem.BINARY, *arguments]
        process = subprocess.run(command, env=self.env, capture_output=True, text=True)
        if process.returncode != 0:
            raise SystemExit(f"tandem {arguments[0]} failed:\n{process.stderr}\n{(self.folder / 'log').read_text()}")

    def run(self, plan: Path) -> bytes:
        self.call(["submit", plan, "--wait", "--out", self.folder / "out"])
        return (self.folder / "out" / "result.json").read_bytes()


@contextmanager
def running_cluster(cores: list[int], workers: int = WORKERS) -> Iterator[Cluster]:
    tandem.SCRATCH.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=tandem.SCRATCH) as folder, ExitStack() as stack:
        cluster = Cluster(Path(folder), cores, stack)
        cluster.start(workers)
        yield cluster


def run_locally(chosen: Path | None, cores: list[int]) -> tuple[Path, tandem.Outcome]:
    """Run the chosen plan, or else double the rows of the paper's shape until the job is long enough."""
    scale = 2
    while True:
        plan = chosen or generated(scale) / "plan.yaml"
        outcome = tandem.run(plan, cores)
        if chosen or outcome.seconds >= LONG_ENOUGH:
            return plan, outcome
        scale *= 2


def measure(bench: Bench) -> Iterator[Row]:
    cores = bench.cores[:WORKERS]
    if len(cores) < WORKERS or not shutil.which("minio"):
        raise SystemExit(f"this benchmark needs {WORKERS} cores and MinIO on PATH (minio-server on conda-forge)")
    plan, local = run_locally(bench.chosen_plan, cores)
    with running_cluster(cores) as cluster:
        seconds, result = timed(lambda: cluster.run(plan))
    if result != local.result:
        raise SystemExit(f"result.json differs between the cluster and the local run of {plan}")
    notes = f"{plan.parent.name}: the cluster takes {seconds / local.seconds:.3f} times as long"
    if local.seconds < LONG_ENOUGH:
        notes += "; under a minute, so fixed costs weigh heavily"
    yield Row("Whole job, two one-thread workers on S3", seconds, "Tandem, two local threads", local.seconds, notes)
