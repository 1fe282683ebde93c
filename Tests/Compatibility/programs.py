"""Runs coffer, the relay and the reader. The first two come from the folder in COFFER_PROGRAMS."""

import hashlib
import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
PROGRAMS = Path(os.environ.get("COFFER_PROGRAMS") or ROOT / ".build/debug").resolve()
READER = ROOT / "reader/coffer-reader.py"
QUICK_KDF = ("--kdf-memory", "64", "--kdf-passes", "2")
PATIENCE = 300


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Device:
    """A home with the place for a vault in it. It starts no agent: each command gets the passphrase."""

    def __init__(self, home: Path, passphrase: str = "correct horse battery staple") -> None:
        self.home, self.vault = home, home / "vault"
        (home / "run").mkdir(mode=0o700, parents=True, exist_ok=True)
        self.passphrase_file = self.write(f"passphrase-{sha256(passphrase.encode())}", passphrase)

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, *arguments: object, input: str = "", exits: int = 0) -> bytes:
        """Gives standard output."""
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "COFFER_VAULT": str(self.vault),
            "COFFER_PASSPHRASE_FILE": str(self.passphrase_file),
            "XDG_RUNTIME_DIR": str(self.home / "run"),
        }
        command = [str(PROGRAMS / "coffer"), *map(str, arguments)]
        result = subprocess.run(
            command, input=input.encode(), env=environment, cwd=self.home, capture_output=True, timeout=PATIENCE
        )
        assert result.returncode == exits, f"{arguments} exited with {result.returncode}: {result.stderr.decode()}"
        return result.stdout

    def json(self, *arguments: object, input: str = "") -> Any:
        return json.loads(self.run(*arguments, "--json", input=input))

    def create(self) -> str:
        """Makes the vault, and gives its phrase."""
        return str(self.json("init", *QUICK_KDF)["phrase"])

    def recover(self, location: object, phrase: str) -> None:
        secrets = ["--phrase-file", self.write("phrase", phrase), "--new-passphrase-file", self.passphrase_file]
        self.run("recover", "--from", location, *secrets, *QUICK_KDF)


@contextmanager
def relay_on(data: Path) -> Iterator[tuple[str, int]]:
    """Serves a data folder on loopback, and gives the relay's origin and its port for mail."""
    mail = ["--lmtp", "127.0.0.1:0", "--mail-domain", "in.example.org"]
    command = [str(PROGRAMS / "coffer-relay"), "serve", "--data", str(data), "--listen", "127.0.0.1:0", *mail]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as relay:
        try:
            assert relay.stdout
            origin, lmtp = relay.stdout.readline().strip(), relay.stdout.readline()
            assert origin, "the relay did not start"
            yield origin, int(lmtp.rpartition(":")[2])
        finally:
            relay.terminate()


class Recovered:
    """A run of the reader, with the phrase on its standard input. `under` is a command that limits it."""

    def __init__(self, source: Path, out: Path, phrase: str, under: Sequence[str] = ()) -> None:
        command = [*under, str(READER), str(source), str(out)]
        result = subprocess.run(command, input=phrase, capture_output=True, text=True, timeout=PATIENCE)
        self.out, self.code, self.errors = out, result.returncode, result.stderr

    @property
    def json(self) -> Any:
        return json.loads((self.out / "items.json").read_bytes())

    @property
    def files(self) -> dict[str, str]:
        """The hash of each file in `files` and `trash`."""
        paths = [path for top in ("files", "trash") for path in (self.out / top).rglob("*") if path.is_file()]
        return {str(path.relative_to(self.out)): sha256(path.read_bytes()) for path in paths}
