"""Timing a whole process."""

import os
import subprocess
import time
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def run_timed(*command, **options) -> Cost:
    start = time.perf_counter()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(list(map(str, command)), **pipes, **options) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024, output)
