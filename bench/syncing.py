"""Syncing to a folder, beside a plain copy."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from measuring import Contender, Result, fresh_vault, race, shell
from storing import make_small_files, make_tiny_files


def vault_that_syncs_only_when_told() -> None:
    fresh_vault()
    shell("coffer config set device.auto-sync off")


def first_sync() -> Iterator[Result]:
    make_small_files(Path("files"), 5_000)
    vault_that_syncs_only_when_told()
    shell("head -c 850M /dev/urandom > files/large && coffer add --no-read files && coffer remote add box box")
    ours = Contender("coffer sync", lambda: shell("coffer remote rm box && rm -rf box && coffer remote add box box"))
    theirs = Contender("cp -r vault/packs vault/segments copy && sync", lambda: shell("rm -rf copy && mkdir copy"))
    own, peer = race(ours, theirs)
    shell("coffer verify --remote box")
    measured = f"{own / peer:.2f}x the time of cp -r + sync ({own:.2f} s, {peer:.2f} s)"
    yield Result("first sync of 1 GB to a folder", measured, "at most 1.3x", own / peer <= 1.3)


def bytes_moved(command: str) -> int:
    """What a command reads from and writes to the remote, its listings included, from its system calls."""
    calls = "read,pread64,write,pwrite64,getdents64"
    # Coffer forbids tracing by its own user, but not by the owner of its user namespace. It then takes no passphrase.
    shell(f"rm -f trace.*; unshare -c --keep-caps strace -ff -y -s 0 -e trace={calls} -o trace {command}")
    call = re.compile(rf"\w+\(\d+<{re.escape(str(Path('box').resolve()))}.* = (\d+)$", re.MULTILINE)
    return sum(int(size) for trace in Path().glob("trace.*") for size in call.findall(trace.read_text()))


def one_change() -> Iterator[Result]:
    make_tiny_files(Path("files"), 100_000)
    vault_that_syncs_only_when_told()
    shell("coffer add --no-read files && coffer remote add box box && coffer sync")
    other = "coffer --vault vault-other"
    sheet = json.loads(shell("coffer recovery show --json --passphrase-file passphrase"))
    Path("phrase").write_text(sheet["phrase"])
    shell(f"{other} recover --from box --phrase-file phrase --passphrase-file passphrase")
    shell(f"{other} unlock --passphrase-file passphrase && {other} config set device.auto-sync off")
    shell(f"{other} sync && coffer sync")
    sent, received = [], []
    for number in range(5):
        shell(f"coffer edit item-{number} --title changed-{number}")
        sent.append(bytes_moved("coffer sync"))
        received.append(bytes_moved(f"{other} sync"))
        shell(f"{other} show changed-{number}")
    # The median leaves out a round in which compaction ran.
    up, down = sorted(sent)[2] / 1024, sorted(received)[2] / 1024
    measured = f"{up:.0f} KiB on the writer, {down:.0f} KiB on another device"
    yield Result("one change among 100,000 items", measured, "under 64 KiB", 0 < min(up, down) and max(up, down) < 64)
