"""The commands that are put to the test, each with the change that it should make."""

import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from device import Device, Fault, Interruption, Outcome
from model import Change, Listing, Version
from world import MARKER, World, digest

PACK, BATCH = 32 << 20, 128 << 20
# So many segments under this size are merged into one.
FAN_IN, SMALL_SEGMENT = 8, 8192
# Purges keep the space near this size, so that a long run costs no more for each kill than a short one.
MOST_ITEMS = 100


@dataclass
class Operation:
    device: Device
    arguments: list[str]
    change: Change = field(default_factory=dict)
    given: bytes = b""

    @property
    def changes_key(self) -> bool:
        return self.arguments[0] in ("rotate", "device")


def content(world: World, size: int, is_text: bool) -> bytes:
    """Every 4 KiB of it has the marker."""
    start = f"{world.new_name()} ".encode()
    if is_text:
        return start + "".join(f"{world.random.randbytes(4).hex()} {MARKER}\n" for _ in range(size // 25)).encode()
    return b"".join(start + world.random.randbytes(min(4096, size - done)) for done in range(0, size, 4096))


def adding(world: World, device: Device, sizes: list[int], is_text: bool = False) -> Operation:
    folder = world.folder / "files"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    change: Change = {}
    for size in sizes:
        title, data = world.new_name(), content(world, size, is_text)
        name = f"{title}.{'txt' if is_text else 'bin'}"
        (folder / name).write_bytes(data)
        change[name] = Version(title, None, len(data), digest(data))
    return Operation(device, ["add", str(folder), *([] if is_text else ["--no-read"])], change)


def add_small(world: World, device: Device) -> Operation:
    """The text is read too, which is a second write."""
    return adding(world, device, [world.random.randrange(30, 20_000)], is_text=True)


def add_many(world: World, device: Device) -> Operation:
    thin_out(world)
    return adding(world, device, [world.random.randrange(1, 60_000) for _ in range(world.random.randrange(20, 80))])


def add_large(world: World, device: Device) -> Operation:
    purge_large(world)
    return adding(world, device, [world.random.randrange(PACK + 1, PACK * 9 // 4), 1000])


def add_batches(world: World, device: Device) -> Operation:
    """The small files are sealed while the batch of the large ones is still being committed."""
    purge_large(world)
    thin_out(world)
    return adding(world, device, [BATCH // 2 + 1] * 2 + [world.random.randrange(1, 60_000) for _ in range(20)])


def purge_large(world: World) -> None:
    for owner in world.devices:
        large = [name for name, version in world.model.latest(owner.name).items() if version.size > PACK]
        if large:
            complete(world, purging(world, owner, large))


def thin_out(world: World) -> None:
    for owner in world.devices:
        if len(names := list(world.model.latest(owner.name))) > MOST_ITEMS:
            complete(world, purging(world, owner, world.random.sample(names, len(names) // 2)))


def some_files(world: World, device: Device, most: int) -> dict[str, Version]:
    while len(files := [item for item in world.model.latest(device.name).items() if Path(item[0]).suffix]) < 10:
        complete(world, add_many(world, device))
    return dict(world.random.sample(files, world.random.randint(1, min(most, len(files) // 2))))


def edit(world: World, device: Device, most: int = 5) -> Operation:
    """Two fields of several items, so that half an edit would show."""
    files, title = some_files(world, device, most), world.new_name()
    arguments = ["edit", *(world.ids[name] for name in files), "--title", title, "--set", f"revision={title}"]
    return Operation(
        device, arguments, {name: replace(old, title=title, revision=title) for name, old in files.items()}
    )


def note(world: World, device: Device) -> Operation:
    """Each text is longer than the last, so that a listing tells them apart."""
    notes = [item for item in world.model.latest(device.name).items() if not Path(item[0]).suffix]
    if len(notes) < 2:
        title, text = world.new_name(), content(world, 100, is_text=True)
        return Operation(device, ["note", "new", title], {title: Version(title, None, len(text), digest(text))}, text)
    title, old = world.random.choice(notes)
    text = content(world, old.size + world.random.randrange(50, 2000), is_text=True)
    return Operation(
        device, ["note", "set", world.ids[title]], {title: Version(title, None, len(text), digest(text))}, text
    )


def purging(world: World, device: Device, names: list[str]) -> Operation:
    return Operation(device, ["purge", "--yes", *(world.ids[name] for name in names)], dict.fromkeys(names))


def purge(world: World, device: Device) -> Operation:
    """Most files share a pack with others, which must then be copied."""
    return purging(world, device, list(some_files(world, device, 8)))


def small_segments(device: Device) -> set[Path]:
    return {path for path in (device.vault / "segments").iterdir() if path.stat().st_size < SMALL_SEGMENT}


def compaction(world: World, device: Device) -> Operation:
    """An edit that fills the lowest tier. Those before it have done all other upkeep."""
    if device.ask("status")["awaited"]:
        for each in (world.other(device), device):
            world.sync(each)
    for _ in range(3 * FAN_IN):
        before = small_segments(device)
        complete(world, edit(world, device, most=1))
        after = small_segments(device)
        if len(before - after) >= FAN_IN - 1:
            world.filler |= before & after  # A compaction takes all of the space's own.
        if len(after - world.filler) == FAN_IN - 1:
            return edit(world, device, most=1)
    raise Fault(f"the small segments of {device.name} never come to {FAN_IN - 1}")


def any_change(world: World, device: Device) -> Operation:
    return OPERATIONS[world.random.choice(["add many", "edit", "note", "purge"])](world, device)


def sync(world: World, device: Device) -> Operation:
    """There is something to send, and mostly something to receive."""
    for each in (world.other(device), device):
        complete(world, any_change(world, each))
        if each is not device and world.random.random() < 0.7:
            world.sync(each)
    return Operation(device, ["sync"])


def rotation(world: World, device: Device) -> Operation:
    """The other device has a change of its own to bring along."""
    complete(world, any_change(world, world.other(device)))
    fetching = [] if world.random.random() < 0.25 else ["--no-fetch"]
    return Operation(device, ["rotate", "--yes", *fetching, *device.with_passphrase])


def rejoining(world: World, device: Device) -> Operation:
    """Follows a rotation on the other device."""
    perform(world, rotation(world, world.other(device)), None, acknowledging=(0,))
    world.sync(world.other(device))
    return joining(world, device)


def joining(world: World, device: Device) -> Operation:
    arguments = ["device", "join", "--phrase-file", "-", *device.with_passphrase]
    return Operation(device, arguments, given=world.phrase.encode())


OPERATIONS: dict[str, Callable[[World, Device], Operation]] = {
    "add one": add_small,
    "add many": add_many,
    "add large": add_large,
    "add batches": add_batches,
    "edit": edit,
    "note": note,
    "purge": purge,
    "compaction": compaction,
    "sync": sync,
    "rotate": rotation,
    "join again": rejoining,
}


def perform(
    world: World, operation: Operation, interruption: Interruption | None, acknowledging: tuple[int, ...] = ()
) -> tuple[Outcome, bool]:
    """Runs a command and checks what it left. Returns also whether any of its change is there.

    With `acknowledging`, any other exit status is a fault.
    """
    device = operation.device
    before = device.phrase() if operation.arguments[0] == "device" else world.phrase
    listed = world.listing(device) if operation.arguments[0] == "sync" else None
    outcome = device.attempt(operation.arguments, operation.given, interruption)
    if acknowledging and outcome.status not in acknowledging:
        raise Fault(f"`{operation.arguments[0]}` on {device.name} ended with {outcome.status}: {outcome.errors}")
    has_landed = operation.changes_key and settle_key(world, operation, outcome, before)
    listing = world.listing(device)
    has_landed |= listed is not None and listed != listing
    require_reported(operation, outcome, listing)
    if is_acknowledged(operation, outcome):
        acknowledge(world, operation)
        has_landed = True
    elif world.model.settle(device.name, operation.change, listing, is_atomic=operation.arguments[0] != "add"):
        has_landed = True
    world.check(device, listing, list(operation.change))
    return outcome, has_landed


def require_reported(operation: Operation, outcome: Outcome, listing: Listing) -> None:
    """An add that fails in part has still acknowledged each item that it lists."""
    if operation.arguments[0] == "add" and outcome.output and not outcome.was_killed:
        for item in json.loads(outcome.output).get("added", []):
            if item["name"] not in listing:
                raise Fault(f"{operation.device.name} reported {item['name']} as added, and does not have it")


def is_acknowledged(operation: Operation, outcome: Outcome) -> bool:
    """A purge that says which traces it could not yet remove has still purged."""
    return outcome.status == 0 or operation.arguments[0] == "purge" and "Purged " in outcome.errors


def acknowledge(world: World, operation: Operation) -> None:
    world.model.apply(operation.device.name, operation.change)
    if operation.arguments[0] == "sync":
        world.model.did_sync(operation.device.name)


def settle_key(world: World, operation: Operation, outcome: Outcome, before: str) -> bool:
    """The passphrase must lead to the old phrase, or to a new one that the user has been given."""
    device = operation.device
    device.unlock()
    phrase = device.phrase()
    if phrase == before:
        if outcome.status == 0 or "The key is rotated" in outcome.errors or "has the new key" in outcome.errors:
            raise Fault(f"{device.name} reported a new key, and has the old one")
        return False
    if phrase.encode() not in outcome.output + operation.given:
        raise Fault(f"{device.name} has a phrase that was never shown")
    if phrase != world.phrase:
        world.phrase = phrase
        world.model.did_rotate(device.name)
    return True


def complete(world: World, operation: Operation) -> None:
    """Runs a command that nothing hinders. While a segment is awaited, a purge leaves traces, and exits with 5."""
    if operation.arguments[0] == "edit":  # Compaction needs many, and the next check covers them.
        operation.device.run(*operation.arguments)
        acknowledge(world, operation)
    else:
        perform(world, operation, None, acknowledging=(0, 5) if operation.arguments[0] == "purge" else (0,))


def reunite(world: World, operation: Operation, has_landed: bool) -> None:
    """Brings both devices to the newest key, as a user would after a rotation or a join that was cut short."""
    device, is_rotation = operation.device, operation.arguments[0] == "rotate"
    if is_rotation and has_landed:
        device.run("rotate", "--finish", "--yes")
        complete(world, joining(world, world.other(device)))
    elif not is_rotation and not has_landed:
        complete(world, joining(world, device))
