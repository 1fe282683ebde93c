"""What two devices must hold, given what their commands have acknowledged. It does no I/O.

Each item has one owner, the only device that changes it until both agree again, so no conflict is ever right.
"""

from dataclasses import dataclass, field
from random import Random

from device import Fault


@dataclass(frozen=True)
class Version:
    """An item as a listing shows it. Versions of one item differ in more than their digest."""

    title: str
    revision: str | None
    size: int
    digest: str = field(default="", compare=False)


# Items by name. In a change, None is a purge.
Listing = dict[str, Version]
Change = dict[str, Version | None]


@dataclass
class History:
    owner: str
    versions: list[Version | None]
    # The oldest of the versions that the remote, and the other device, may still have as their latest.
    sent: int = 0
    received: int = 0


class Model:
    def __init__(self) -> None:
        self.items: dict[str, History] = {}

    def latest(self, owner: str | None = None) -> Listing:
        return {
            name: version
            for name, history in self.items.items()
            if (version := history.versions[-1]) and owner in (None, history.owner)
        }

    def apply(self, device: str, change: Change) -> None:
        for name, version in change.items():
            self.items.setdefault(name, History(device, [None])).versions.append(version)

    def settle(self, device: str, change: Change, listing: Listing, is_atomic: bool) -> int:
        """Takes in as much of an unacknowledged change as the device shows, and returns how many items that is."""
        landed = {name: version for name, version in change.items() if listing.get(name) == version}
        if is_atomic and 0 < len(landed) < len(change):
            raise Fault(f"{device} has a change to {len(change)} items in only {len(landed)} of them")
        self.apply(device, landed)
        return len(landed)

    def require(self, device: str, listing: Listing) -> None:
        for name in sorted(listing.keys() | self.items.keys()):
            history = self.items.get(name, History(device, [None]))
            allowed = history.versions[-1 if history.owner == device else history.received :]
            if listing.get(name) not in allowed:
                raise Fault(f"{device} shows {name} as {listing.get(name)}, and must show one of {allowed}")

    def did_sync(self, device: str) -> None:
        for history in self.items.values():
            if history.owner == device:
                history.sent = len(history.versions) - 1
            else:
                history.received = history.sent

    def did_rotate(self, device: str) -> None:
        """What the other device sent under the old key does not count until it has joined again."""
        for history in self.items.values():
            if history.owner != device:
                history.sent = history.received

    def deal(self, devices: list[str], random: Random) -> None:
        """Gives the items new owners, once all devices agree. A name that is forgotten must never show again."""
        self.items = {name: History(random.choice(devices), [version]) for name, version in self.latest().items()}
