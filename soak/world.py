"""Two devices and a folder that they sync through, and the checks of them against the model."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

from device import CHEAPEST_KEY, Device, Fault
from model import Listing, Model, Version

# It is in every name, title and file, and in the passphrase.
MARKER = "plainsoakmarker"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class World:
    def __init__(self, folder: Path, random: Random) -> None:
        self.folder, self.random = folder, random
        self.model = Model()
        self.remote = folder / "remote-disk" / "remote"
        self.first, self.second = self.device("first"), self.device("second")
        self.devices = [self.first, self.second]
        self.phrase = ""
        self.ids: dict[str, str] = {}
        self.scanned: set[tuple[Path, int, int]] = set()
        self.filler: set[Path] = set()
        self.names_given = 0

    def device(self, name: str) -> Device:
        return Device(self.folder / f"{name}-disk" / name, self.remote, self.folder / "passphrase")

    def other(self, device: Device) -> Device:
        return self.second if device is self.first else self.first

    def new_name(self) -> str:
        self.names_given += 1
        return f"{MARKER}{self.names_given}"

    def begin(self) -> None:
        self.remote.mkdir(parents=True)
        (self.folder / "passphrase").write_text(f"{MARKER} opens it")
        self.phrase = self.first.ask("init", *CHEAPEST_KEY, *self.first.with_passphrase)["phrase"]
        self.first.run("config", "set", "device.auto-sync", "off", *self.first.with_passphrase)
        self.first.unlock()
        self.first.run("remote", "add", "remote", str(self.remote))
        self.first.run("sync")
        self.recover(self.second)
        self.second.run("config", "set", "device.auto-sync", "off", *self.second.with_passphrase)
        self.second.unlock()

    def recover(self, device: Device) -> None:
        device.run(
            "recover", "--from", str(self.remote), *CHEAPEST_KEY, *device.with_passphrase, given=self.phrase.encode()
        )

    def sync(self, device: Device) -> None:
        device.run("sync")
        self.model.did_sync(device.name)

    def listing(self, device: Device, *options: str) -> Listing:
        listing: Listing = {}
        items = device.ask("ls", *options)
        # A sync that is cut short can bring an edit ahead of its item, which shows as a file with no name.
        whole = [item for item in items if item["name"] or item["kind"] == "note"]
        if len(whole) < len(items) and not device.ask("status", *options)["awaited"]:
            raise Fault(f"{device.name} has an item with no name, and awaits nothing")
        for item in whole:
            name = item["name"] or item["title"]
            if name in listing:
                raise Fault(f"{device.name} has {name} twice")
            listing[name] = Version(item["title"], item["fields"].get("revision"), item["size"])
            self.ids[name] = item["id"]
        return listing

    def check(self, device: Device, listing: Listing, touched: list[str]) -> None:
        """Follows every command: all items' details, some items' bytes, and each file that has changed."""
        self.model.require(device.name, listing)
        own = self.model.latest(device.name)
        for names in ([name for name in touched if name in own], list(own)):
            for name in self.random.sample(names, min(1, len(names))):
                if digest(device.run("cat", self.ids[name])) != own[name].digest:
                    raise Fault(f"{device.name} gives other bytes for {name}")
        self.require_no_plaintext()

    def require_no_plaintext(self) -> None:
        for root in (self.first.vault, self.second.vault, self.remote):
            for path in root.rglob("*"):
                status = path.stat()
                if (stamp := (path, status.st_mtime_ns, status.st_size)) in self.scanned:
                    continue
                if MARKER in path.name or path.is_file() and MARKER.encode() in path.read_bytes():
                    raise Fault(f"there is plaintext in {path}")
                self.scanned.add(stamp)

    def check_everything(self) -> None:
        """Syncs both devices, then reads every byte on each, on the remote, and in a recovery from the remote."""
        for device in self.devices:
            device.run("verify")
            device.run("audit", "verify")
        for device in self.devices * 2:
            self.sync(device)
        self.require_modest_size()
        for device in self.devices:
            self.require_all_content(device)
            status = device.ask("status")
            if unsettled := [key for key in ("conflicts", "awaited", "trash", "damage") if status[key]]:
                raise Fault(f"after syncing, {device.name} has {unsettled}: {status}")
        device = self.random.choice(self.devices)
        device.run("verify", "--remote", device.ask("remote", "ls")[0]["name"])
        recovered = self.device("recovered")
        self.recover(recovered)
        self.require_all_content(recovered, *recovered.with_passphrase)
        shutil.rmtree(recovered.vault.parent)
        self.require_no_plaintext()
        self.model.deal([device.name for device in self.devices], self.random)

    def require_modest_size(self) -> None:
        """It leaves room for a copy by each device, and for transfers that were cut."""
        live = sum(version.size for version in self.model.latest().values())
        stored = sum(path.stat().st_size for path in self.remote.rglob("*"))
        if stored > 4 * live + (128 << 20):
            raise Fault(f"the remote has grown to {stored} bytes, for {live} bytes of items")

    def require_all_content(self, device: Device, *options: str) -> None:
        latest, listing = self.model.latest(), self.listing(device, *options)
        if wrong := sorted(name for name in latest.keys() | listing.keys() if latest.get(name) != listing.get(name)):
            raise Fault(f"after syncing, {device.name} differs in {len(wrong)} items, such as {wrong[0]}")
        out = self.folder / "export"
        files = {item["id"]: item["file"] for item in device.ask("export", "--to", str(out), *options)["exported"]}
        for name, version in latest.items():
            if digest((out / files[self.ids[name]]).read_bytes()) != version.digest:
                raise Fault(f"{device.name} exports other bytes for {name}")
        shutil.rmtree(out)


@contextmanager
def new_world(folder: Path, random: Random) -> Iterator[World]:
    world = World(folder, random)
    try:
        world.begin()
        yield world
    finally:
        for device in world.devices:
            device.lock()
