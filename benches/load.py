#!/usr/bin/env python3
"""Measure the time and peak memory of loading scenes that list their agents one by one.

    benches/load.py [THRONG]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from speed import ROOT, Workload


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds, and peak bytes."""
    began = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return time.perf_counter() - began, usage.ru_maxrss * 1024


def main() -> None:
    throng = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "target" / "release" / "throng")
    print("| Agents | File | Loading | Peak memory | Peak memory of 20 steps |\n" + "|---" * 5 + "|")
    for agents in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder:
            project = Path(folder) / "project.xml"
            # A child's peak starts at its parent's size, so this process must stay small.
            if (writer := os.fork()) == 0:
                project.write_text(Workload.named("blocks", agents).project())
                os._exit(0)
            os.waitpid(writer, 0)
            seconds, peak = min(measure([throng, "check", str(project)]) for _ in range(3))
            _, running = measure([throng, "run", str(project), "--duration", "2"])
            size = project.stat().st_size / 1e6
        print(f"| {agents:,} | {size:.0f} MB | {seconds:.2f} s | {peak / 1e6:.0f} MB | {running / 1e6:.0f} MB |")


if __name__ == "__main__":
    main()
