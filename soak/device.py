"""Running `coffer` on one vault, to its end or until a chosen moment."""

import json
import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from watching import Step, Watch, watching

CHEAPEST_KEY = ["--kdf-memory", "64", "--kdf-passes", "2"]
PATIENCE = 300


class Fault(Exception):
    """Coffer has broken a promise."""


@dataclass
class Interruption:
    """Something to do to a command, some seconds after one of its steps."""

    after: Callable[[list[Step]], bool]
    delay: float
    act: Callable[[int], None]


@dataclass
class Outcome:
    status: int
    output: bytes
    errors: str
    steps: list[Step]
    seconds_writing: float

    @property
    def was_killed(self) -> bool:
        """A signal to a process that has already ended does not show here."""
        return self.status == -signal.SIGKILL


class Device:
    def __init__(self, vault: Path, remote: Path, passphrase: Path) -> None:
        self.vault, self.remote = vault, remote
        self.name = vault.name
        self.with_passphrase = ["--passphrase-file", str(passphrase)]

    def command(self, arguments: list[str]) -> list[str]:
        return ["coffer", *arguments, "--vault", str(self.vault)]

    def run(self, *arguments: str, given: bytes = b"") -> bytes:
        """The output of a command that must succeed."""
        result = subprocess.run(
            self.command(list(arguments)), input=given, capture_output=True, check=False, timeout=PATIENCE
        )
        if result.returncode != 0:
            said = (result.stdout[:1000] + result.stderr).decode(errors="replace")
            raise Fault(f"`{' '.join(arguments)}` on {self.name} ended with {result.returncode}: {said}")
        return result.stdout

    def ask(self, *arguments: str) -> Any:
        return json.loads(self.run(*arguments, "--json"))

    def unlock(self) -> None:
        self.run("unlock", *self.with_passphrase)

    def lock(self) -> None:
        subprocess.run(self.command(["lock"]), capture_output=True, check=False, timeout=PATIENCE)

    def phrase(self) -> str:
        return str(self.ask("recovery", "show", *self.with_passphrase)["phrase"])

    def attempt(self, arguments: list[str], given: bytes, interruption: Interruption | None) -> Outcome:
        """Runs a command that may fail, and notes its steps in the vault and the remote."""
        with (
            tempfile.TemporaryFile() as source,
            tempfile.TemporaryFile() as output,
            tempfile.TemporaryFile() as errors,
            watching([self.vault, self.remote]) as watch,
        ):
            os.pwrite(source.fileno(), given, 0)
            process = subprocess.Popen(self.command([*arguments, "--json"]), stdin=source, stdout=output, stderr=errors)
            try:
                seconds = follow(process.pid, watch, interruption)
            finally:
                process.kill()
                process.wait()
            watch.read()
            output.seek(0)
            errors.seek(0)
            return Outcome(process.returncode, output.read(), errors.read().decode(), watch.steps, seconds)


def follow(pid: int, watch: Watch, interruption: Interruption | None) -> float:
    """Returns, once the child has ended, the time since its first step. It is not reaped, so its id stays its own."""
    ended = os.pidfd_open(pid)
    first: float | None = None
    due: float | None = None
    try:
        while True:
            wait = PATIENCE if due is None else max(0, due - time.monotonic())
            ready, _, _ = select.select([ended, watch.descriptor], [], [], wait)
            now = time.monotonic()
            if ended in ready:
                return now - (first or now)
            if not ready and due is None:
                raise Fault(f"the command has written nothing for {PATIENCE} seconds, and has not ended")
            watch.read()
            first = first or now
            if interruption and due is None and interruption.after(watch.steps):
                due = now + interruption.delay
            if interruption and due is not None and due <= now:
                interruption.act(pid)
                interruption, due = None, None
    finally:
        os.close(ended)
