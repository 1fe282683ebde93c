"""Timing of whole commands, and throw-away vaults to run them on."""

import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

RUNS = 5


def shell(command: str) -> str:
    """Runs a command in the current folder, and stops the benchmark if it fails."""
    result = subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise SystemExit(f"failed with {result.returncode}: {command}\n{result.stderr}")
    return result.stdout


@dataclass
class Contender:
    """A command, and the untimed work that must come before each run of it."""

    command: str
    prepare: Callable[[], object] = lambda: None


def race(*contenders: Contender) -> list[float]:
    """Each command's median seconds. They take turns, so that a change in the machine's speed touches all alike."""
    times: list[list[float]] = [[] for _ in contenders]
    for _ in range(RUNS):
        for contender, own in zip(contenders, times):
            contender.prepare()
            os.sync()
            start = time.perf_counter()
            shell(contender.command)
            own.append(time.perf_counter() - start)
    return [statistics.median(own) for own in times]


def peak_mebibytes(command: str) -> float:
    shell(f"/usr/bin/time -o memory -f %M {command}")
    return int(Path("memory").read_text()) / 1024


def remove_vault() -> None:
    if Path("vault").exists():
        shell("coffer lock")
        shutil.rmtree("vault")


def fresh_vault() -> None:
    """An empty vault with its agent unlocked."""
    remove_vault()
    Path("passphrase").write_text("only for the benchmark")
    shell("coffer init --passphrase-file passphrase && coffer unlock --passphrase-file passphrase")


@contextmanager
def scratch_folder(path: Path) -> Iterator[None]:
    """Works in a new folder on the checkout's disk. /tmp may be memory, where flushing costs nothing."""
    shutil.rmtree(path, ignore_errors=True)
    path.mkdir(parents=True)
    before = Path.cwd()
    os.chdir(path)
    try:
        yield
    finally:
        remove_vault()
        os.chdir(before)
        shutil.rmtree(path)


@dataclass
class Result:
    """One line of the report."""

    work: str
    measured: str
    target: str | None
    is_met: bool


def faster(work: str, peer: str, times: list[float], target: float | None) -> Result:
    ratio = times[1] / times[0]
    measured = f"{ratio:.2f}x as fast as {peer} ({times[0]:.2f} s, {times[1]:.2f} s)"
    return Result(work, measured, f"{target}x" if target else None, ratio >= (target or 0))
