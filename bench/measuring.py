"""Timing of whole commands, and throw-away vaults to run them on."""

import os
import shlex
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


def race(*contenders: Contender, runs: int = RUNS) -> list[float]:
    """Each command's median seconds. They take turns, so that a change in the machine's speed touches all alike."""
    times: list[list[float]] = [[] for _ in contenders]
    for _ in range(runs):
        for contender, own in zip(contenders, times):
            contender.prepare()
            os.sync()
            start = time.perf_counter()
            shell(contender.command)
            own.append(time.perf_counter() - start)
    return [statistics.median(own) for own in times]


def race_quick(*commands: str, repeats: int = 100) -> list[float]:
    """Each command's median seconds, for commands that take less time than a shell takes to start."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(repeats):
        for command, own in zip(commands, times):
            words = shlex.split(command)
            program = shutil.which(words[0])
            start = time.perf_counter()
            result = subprocess.run(words, executable=program, input=b"", capture_output=True, check=False)
            own.append(time.perf_counter() - start)
            if result.returncode != 0:
                raise SystemExit(f"failed with {result.returncode}: {command}\n{result.stderr.decode()}")
    return [statistics.median(own) for own in times]


def peak_mebibytes(command: str) -> float:
    shell(f"/usr/bin/time -o memory -f %M {command}")
    return int(Path("memory").read_text()) / 1024


def remove_vault(name: str = "vault") -> None:
    if Path(name).exists():
        shell(f"coffer --vault {name} lock")
        shutil.rmtree(name)


def fresh_vault(name: str = "vault") -> None:
    """An empty vault with its agent unlocked. Its name begins with "vault", so that it is locked in the end."""
    remove_vault(name)
    Path("passphrase").write_text("only for the benchmark")
    for command in ["init", "unlock"]:
        shell(f"coffer --vault {name} {command} --passphrase-file passphrase")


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
        for vault in list(Path().glob("vault*")):
            remove_vault(vault.name)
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


def slower(work: str, peer: str, times: list[float], most: float) -> Result:
    ratio = times[0] / times[1]
    own, other = (f"{seconds * 1000:.1f} ms" if max(times) < 1 else f"{seconds:.2f} s" for seconds in times)
    return Result(work, f"{ratio:.2f}x the time {peer} ({own}, {other})", f"at most {most}x", ratio <= most)
