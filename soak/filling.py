"""Runs commands on a disk that is full, or that fills while they write. It needs a mount namespace of its own."""

import os
import re
import shutil
import signal
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from device import Fault, Interruption, Outcome
from operations import OPERATIONS, PACK, Operation, complete, perform, reunite
from world import World

ROOMY = "size=2g,nr_inodes=100000"
PAGE = os.sysconf("SC_PAGE_SIZE")
CAUSE = re.compile("the disk is full|not enough free space")
# About twice what each command needs, so that some trials end at every stage of it.
MOST_FREE = {"add one": 2 << 20, "add many": 4 << 20, "add large": 3 * PACK, "purge": 2 << 20, "sync": 2 << 20}
MOST_FREE |= {"add batches": 5 * PACK, "rotate": 1 << 20, "join again": 2 << 20}
ON_THE_REMOTE = ["sync", "rotate", "join again"]


@dataclass
class Disk:
    """A tmpfs. It is filled by shrinking it to what it holds, after which the kernel refuses as any full disk does."""

    path: Path

    def mount(self, options: str) -> None:
        subprocess.run(["mount", "-t", "tmpfs", "-o", options, "soak", self.path], check=True)

    def leave(self, amount: int, unit: str) -> None:
        status = os.statvfs(self.path)
        if unit == "files":
            self.mount(f"remount,nr_inodes={status.f_files - status.f_ffree + amount}")
        else:
            self.mount(f"remount,size={max(1, status.f_blocks - status.f_bfree + amount) * PAGE}")

    def free(self) -> None:
        self.mount(f"remount,{ROOMY}")


@contextmanager
def own_disks(folder: Path) -> Iterator[None]:
    """Puts the first device and the remote each on a disk. They end with the namespace, so a fault keeps copies."""
    disks = [Disk(folder / name) for name in ("first-disk", "remote-disk")]
    for disk in disks:
        disk.path.mkdir()
        disk.mount(ROOMY)
    try:
        yield
    except Fault:
        for disk in disks:
            shutil.copytree(disk.path, f"{disk.path}-copy")
        raise
    finally:
        subprocess.run(["umount", "--lazy", *(disk.path for disk in disks)], check=True)


@contextmanager
def stopped(pid: int) -> Iterator[None]:
    os.kill(pid, signal.SIGSTOP)
    os.waitid(os.P_PID, pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def judge(operation: Operation, outcome: Outcome, has_landed: bool) -> None:
    """A command succeeds, or names the cause and exits with 1 if nothing has changed, or with 5."""
    said = f"`{operation.arguments[0]}` ended with {outcome.status}"
    if outcome.status not in (0, 1, 5):
        raise Fault(f"{said}: {outcome.errors}")
    if outcome.status != 0 and not CAUSE.search(outcome.errors):
        raise Fault(f"{said}, and did not name the cause: {outcome.errors}")
    if outcome.status == 1 and b'"phrase"' in outcome.output and "Keep the old phrase" not in outcome.errors:
        raise Fault(f"{said}, and did not take back the phrase that it had shown: {outcome.errors}")
    if outcome.status == 1 and has_landed:
        raise Fault(f"{said}, though it made its change: {outcome.errors}")
    if outcome.status == 5 and not has_landed and operation.change:
        raise Fault(f"{said}, though it changed nothing: {outcome.errors}")


def trial(world: World, kind: str, disk: Disk, round: int, log: Callable[[str], None]) -> int:
    """In turn, the disk has no room, a little, room for a few more files, or loses its room in mid-command."""
    random, device = world.random, world.first
    operation = OPERATIONS[kind](world, device)
    most_pages = MOST_FREE.get(kind, 64 << 10) // PAGE
    amount, unit, step = [
        (0, "pages", 0),
        (int(most_pages ** random.random()), "pages", 0),
        (random.randrange(3), "pages", random.randint(1, 80 if kind in ON_THE_REMOTE else 12)),
        (random.randrange(4), "files", 0),
        (random.randrange(most_pages), "pages", 0),
    ][round % 5]
    log(f"{kind} with {amount} {unit} free on {disk.path.name}, from step {step}")

    def fill(pid: int) -> None:
        with stopped(pid):
            disk.leave(amount, unit)

    if step == 0:
        disk.leave(amount, unit)
    interruption = Interruption(lambda steps: len(steps) >= step, 0, fill) if step else None
    outcome, has_landed = perform(world, operation, interruption)
    log(f"  status {outcome.status}: {outcome.errors[:600]}")
    judge(operation, outcome, has_landed)
    disk.leave(0, "pages")
    require_readable(world)
    disk.free()
    if operation.changes_key:
        if operation.arguments[0] == "rotate" and not has_landed:
            complete(world, operation)
            has_landed = True
        reunite(world, operation, has_landed)
    elif not has_landed or operation.arguments[0] in ("add", "sync"):
        again = {name: new for name, new in operation.change.items() if world.model.latest().get(name) != new}
        complete(world, Operation(device, operation.arguments, again, operation.given))
    return outcome.status


def require_readable(world: World) -> None:
    """By the passphrase too, since a user may come to a full disk with the vault locked."""
    device = world.first
    world.check(device, world.listing(device, *device.with_passphrase), [])
    for name, version in list(world.model.latest(device.name).items())[-1:]:
        if world.ids[name] not in [item["id"] for item in device.ask("search", version.title)]:
            raise Fault(f"a search on the full disk does not find {name}")


def run(world: World, rounds: int, log: Callable[[str], None]) -> None:
    cases = [(kind, "vault", Disk(world.first.vault.parent)) for kind in OPERATIONS]
    cases += [(kind, "remote", Disk(world.remote.parent)) for kind in ON_THE_REMOTE]
    statuses: dict[tuple[str, str], Counter[int]] = {(kind, place): Counter() for kind, place, _ in cases}
    for round in range(rounds):
        for kind, place, disk in cases:
            statuses[kind, place][trial(world, kind, disk, round, log)] += 1
        log("checking everything")
        world.check_everything()
        print(f"{(round + 1) * len(cases)} full disks: all {len(world.model.items)} items are right", flush=True)
    print(f"\n{'':12}{'full':8}{'exit 0':>7}{'exit 1':>7}{'exit 5':>7}")
    for (kind, place), counts in statuses.items():
        print(f"{kind:12}{place:8}{counts[0]:7}{counts[1]:7}{counts[5]:7}")
        if counts[0] == rounds:
            raise Fault(f"{kind} never met a full disk under the {place}")
