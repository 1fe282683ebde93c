"""Does to a vault what a faulty Coffer might, and requires the checks to notice."""

import shutil
from collections.abc import Callable
from pathlib import Path
from random import Random

from device import Fault
from filling import judge
from operations import add_many, complete, edit, note, perform, purge, require_reported
from world import MARKER, World, new_world


def check(world: World) -> None:
    world.check(world.first, world.listing(world.first), [])


def undo(world: World, work: Callable[[], None]) -> None:
    """Takes the vault back to before some acknowledged work. Its folder stays, so the agent still serves it."""
    vault, copy = world.first.vault, world.folder / "copy"
    shutil.copytree(vault, copy)
    work()
    for folder in filter(Path.is_dir, list(vault.iterdir())):
        shutil.rmtree(folder)
    shutil.copytree(copy, vault, dirs_exist_ok=True)


def flip_a_bit(root: Path) -> None:
    """In every pack, since filler cannot be told from the space's own."""
    for pack in (root / "packs").glob("*/*"):
        content = bytearray(pack.read_bytes())
        content[len(content) // 2] ^= 1
        pack.write_bytes(content)


def lose_a_write(world: World) -> None:
    undo(world, lambda: complete(world, note(world, world.first)))
    check(world)


def revive_a_purged_item(world: World) -> None:
    undo(world, lambda: complete(world, purge(world, world.first)))
    check(world)


def make_half_an_edit(world: World) -> None:
    operation = edit(world, world.first)
    world.first.run(*operation.arguments[:-2])
    world.model.settle(world.first.name, operation.change, world.listing(world.first), is_atomic=True)
    check(world)


def store_other_bytes(world: World) -> None:
    operation = note(world, world.first)
    operation.given = operation.given.upper()
    complete(world, operation)


def damage_the_vault(world: World) -> None:
    flip_a_bit(world.first.vault)
    world.check_everything()


def damage_the_remote(world: World) -> None:
    world.check_everything()
    flip_a_bit(world.remote)
    world.check_everything()


def leave_plaintext(world: World) -> None:
    (world.remote / "left.tmp").write_text(MARKER)
    check(world)


def waste_space(world: World) -> None:
    with (world.remote / "waste").open("wb") as file:
        file.truncate(1 << 30)
    world.check_everything()


def report_a_stored_change_as_failed(world: World) -> None:
    operation = note(world, world.first)
    outcome, has_landed = perform(world, operation, None)
    outcome.status, outcome.errors = 1, "the disk is full"
    judge(operation, outcome, has_landed)


def report_a_lost_file_as_added(world: World) -> None:
    operation, before = add_many(world, world.first), world.listing(world.first)
    outcome, _ = perform(world, operation, None)
    outcome.status = 5
    require_reported(operation, outcome, before)


# With the words of the check that must notice.
SABOTAGES: list[tuple[Callable[[World], None], str]] = [
    (lose_a_write, "as None, and must show"),
    (revive_a_purged_item, "must show one of [None]"),
    (make_half_an_edit, "revision=None"),
    (store_other_bytes, "gives other bytes"),
    (damage_the_vault, "`verify` on first ended with 4"),
    (damage_the_remote, "`verify --remote"),
    (leave_plaintext, "there is plaintext"),
    (waste_space, "has grown"),
    (report_a_stored_change_as_failed, "though it made its change"),
    (report_a_lost_file_as_added, "as added, and does not have it"),
]


def run(folder: Path, random: Random) -> None:
    for sabotage, words in SABOTAGES:
        name = sabotage.__name__.replace("_", " ")
        with new_world(folder / sabotage.__name__, random) as world:
            complete(world, add_many(world, world.first))
            try:
                sabotage(world)
            except Fault as fault:
                if words not in str(fault):
                    raise
            else:
                raise Fault(f"no check noticed this sabotage: {name}")
        print(f"noticed: {name}", flush=True)
