"""This module runs a standalone Spark cluster on loopback, with workers as bare as real ones. It needs `unshare`."""

import json
import os
import shutil
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

import psutil
import pyspark

from scripts.shared_data import ROOT

WORKERS = 2
# Empty folders go over what is hidden, and the home is mounted read-only.
_ISOLATE = """set -e
while [ "$1" != -- ]; do mount -t tmpfs -o ro none "$1"; shift; done; shift
mount -t tmpfs -o ro none "$HOME"
exec "$@"
"""


@dataclass(frozen=True)
class Cluster:
    url: str
    workers: list[psutil.Popen]
    private: Path  # a folder that only the driver has

    def executors(self) -> list[psutil.Process]:
        return [child for worker in self.workers for child in worker.children()]


def wait_until(happened: Callable[[], Any], what: str, seconds: float = 300) -> None:
    deadline = time.monotonic() + seconds
    while not happened():
        if time.monotonic() > deadline:
            raise SystemExit(f"Waited {seconds} s in vain for {what}.")
        time.sleep(0.05)


def kill_tree(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()


@contextmanager
def standalone_cluster(scratch: Path) -> Iterator[Cluster]:
    spark_home, home, private = scratch / "spark", scratch / "home", scratch / "driver-only"
    shutil.copytree(Path(pyspark.__file__).parent, spark_home)
    home.mkdir()
    private.mkdir()
    java = Path(shutil.which("java") or "java").resolve().parent
    environment = {"SPARK_HOME": str(spark_home), "HOME": str(home), "SPARK_LOCAL_IP": "127.0.0.1"}
    environment["PATH"] = f"{java}:{os.defpath}:/usr/sbin"
    port, web_port = _free_port(), _free_port()
    url = f"spark://127.0.0.1:{port}"

    with ExitStack() as running:

        def start(name: str, role: str, *arguments: object) -> psutil.Popen:
            isolated = ["unshare", "--mount", "--map-root-user", "sh", "-c", _ISOLATE, "-", private, sys.prefix, ROOT]
            daemon = [spark_home / "bin" / "spark-class", f"org.apache.spark.deploy.{role}", "--host", "127.0.0.1"]
            log = running.enter_context(open(scratch / f"{name}.log", "w"))
            command = list(map(str, [*isolated, "--", *daemon, *arguments]))
            process = psutil.Popen(command, env=environment, cwd=scratch, stdout=log, stderr=log)
            running.callback(kill_tree, process)
            return process

        start("master", "master.Master", "--port", port, "--webui-port", web_port)
        workers = [
            start(name, "worker.Worker", "--cores", 1, "--memory", "2g", "--webui-port", 0, "-d", scratch / name, url)
            for name in (f"worker-{number}" for number in range(WORKERS))
        ]
        wait_until(lambda: _alive_workers(web_port) == WORKERS, f"the workers, whose logs are in {scratch}")
        yield Cluster(url, workers, private)


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _alive_workers(web_port: int) -> int:
    try:
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{web_port}/json/", timeout=5) as status:
            return int(json.load(status)["aliveworkers"])
    except (OSError, ValueError):
        return 0
