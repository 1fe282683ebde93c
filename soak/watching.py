"""What a command does to some folders, as the kernel reports it while the command runs."""

import ctypes
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ACTIONS = {0x2: "write", 0x40: "rename", 0x100: "create", 0x200: "remove"}
EVENT = struct.Struct("iIII")
LIBC = ctypes.CDLL(None, use_errno=True)


@dataclass(frozen=True)
class Step:
    """One change to a file. A rename bears the old name, and a run of writes to one file is one step."""

    action: str
    folder: Path
    name: str


class Watch:
    """An inotify descriptor on the folders that exist now."""

    def __init__(self, descriptor: int, roots: list[Path]) -> None:
        self.descriptor = descriptor
        self.steps: list[Step] = []
        self.folders = {
            checked(LIBC.inotify_add_watch(descriptor, os.fsencode(folder), sum(ACTIONS))): Path(folder)
            for root in roots
            for folder, _, _ in os.walk(root)
        }

    def read(self) -> None:
        """Takes in what has happened so far, without waiting."""
        while True:
            try:
                events = os.read(self.descriptor, 1 << 16)
            except BlockingIOError:
                return
            offset = 0
            while offset < len(events):
                watch, mask, _, length = EVENT.unpack_from(events, offset)
                offset += EVENT.size + length
                if action := ACTIONS.get(mask & sum(ACTIONS)):
                    step = Step(
                        action, self.folders[watch], os.fsdecode(events[offset - length : offset].rstrip(b"\0"))
                    )
                    if self.steps[-1:] != [step]:
                        self.steps.append(step)


@contextmanager
def watching(roots: list[Path]) -> Iterator[Watch]:
    descriptor = checked(LIBC.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC))
    try:
        yield Watch(descriptor, roots)
    finally:
        os.close(descriptor)


def checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), f"inotify: {os.strerror(ctypes.get_errno())}")
    return result
