"""Kills commands while they write."""

import os
import signal
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from device import Device, Fault, Interruption, Outcome
from operations import FAN_IN, OPERATIONS, Operation, is_acknowledged, perform, reunite
from watching import Step
from world import World

# Of every 50 kills.
SHARES = {"add one": 4, "add many": 3, "add large": 2, "add batches": 2, "edit": 4, "note": 4, "purge": 8}
SHARES |= {"compaction": 7, "sync": 9, "rotate": 5, "join again": 2}
KILLS_BETWEEN_FULL_CHECKS = 50
MOST_MISSES_IN_A_ROW = 60


@dataclass
class Tally:
    """What became of one kind of command."""

    kills: int = 0
    landed: int = 0
    finished: int = 0
    # The steps and seconds of the runs that were not killed, from which the next moment is drawn.
    lengths: list[tuple[int, float]] = field(default_factory=list)
    last_steps: Counter[str] = field(default_factory=Counter)


def kill(pid: int) -> None:
    os.kill(pid, signal.SIGKILL)


def staged(steps: list[Step], device: Device, folder: str) -> list[int]:
    """The positions of the steps that begin a segment, or a pack, in the vault."""
    place = device.vault / folder
    return [
        position
        for position, step in enumerate(steps)
        if step.action == "create" and step.folder == place and step.name.endswith(".tmp")
    ]


def counted_steps(kind: str, steps: list[Step], device: Device) -> list[Step]:
    """The steps that a kill is aimed at. An edit writes one segment, so a second one is compaction's."""
    if kind != "compaction":
        return steps
    segments = staged(steps, device, "segments")
    return steps[segments[1] :] if len(segments) > 1 else []


def was_compacting(outcome: Outcome, device: Device) -> bool:
    """Whether the merged segment had been begun, and its inputs had not all been deleted."""
    steps = counted_steps("compaction", outcome.steps, device)
    return bool(steps) and sum(s.action == "remove" and s.folder == device.vault / "segments" for s in steps) < FAN_IN


def draw_moment(kind: str, operation: Operation, tally: Tally, random: Random) -> Interruption | None:
    """Either just after any one step, or at any time between the first step and the end. Neither falls in start-up.

    A change of key derives keys between its steps, so it goes by steps alone.
    """
    if not tally.lengths or random.random() < 0.05:
        return None
    steps, seconds = random.choice(tally.lengths[-5:])
    by_steps = kind == "compaction" or operation.changes_key or random.random() < 0.6
    number, delay = (random.randint(1, max(1, steps)), 0.0) if by_steps else (1, random.uniform(0, seconds))
    return Interruption(lambda done: len(counted_steps(kind, done, operation.device)) >= number, delay, kill)


def place_of(step: Step, device: Device) -> str:
    if step.folder.is_relative_to(device.remote):
        return "remote"
    return next(iter(step.folder.relative_to(device.vault).parts), "local")


def kill_once(world: World, kind: str, tally: Tally, log: Callable[[str], None]) -> None:
    """Repeats a kind of command until a kill hits one that is at work."""
    for _ in range(MOST_MISSES_IN_A_ROW):
        device = world.random.choice(world.devices)
        operation = OPERATIONS[kind](world, device)
        log(f"{kind} on {device.name}")
        moment = draw_moment(kind, operation, tally, world.random)
        outcome, has_landed = perform(world, operation, moment)
        log(f"  status {outcome.status} after {len(outcome.steps)} steps, the last {outcome.steps[-1:]}")
        if not outcome.was_killed and not is_acknowledged(operation, outcome):
            raise Fault(f"{kind} on {device.name} ended with {outcome.status}: {outcome.errors}")
        if operation.changes_key:
            reunite(world, operation, has_landed)
        if not outcome.was_killed:
            tally.finished += 1
            tally.lengths.append((len(counted_steps(kind, outcome.steps, device)), outcome.seconds_writing))
        elif kind != "compaction" or was_compacting(outcome, device):
            tally.kills += 1
            tally.landed += has_landed
            tally.last_steps[place_of(outcome.steps[-1], device)] += 1
            if kind == "purge" and staged(outcome.steps, device, "packs"):
                tally.last_steps["(repacking begun)"] += 1
            return
    raise Fault(f"no kill hit {kind} in {MOST_MISSES_IN_A_ROW} tries")


def run(world: World, kills: int, log: Callable[[str], None]) -> None:
    tallies = {kind: Tally() for kind in OPERATIONS}
    plan: list[str] = []
    while len(plan) < kills:
        plan += world.random.sample(list(SHARES), counts=list(SHARES.values()), k=sum(SHARES.values()))
    for done, kind in enumerate(plan[:kills], start=1):
        kill_once(world, kind, tallies[kind], log)
        if done % KILLS_BETWEEN_FULL_CHECKS == 0 or done == kills:
            log("checking everything")
            world.check_everything()
            print(f"{done} kills: all {len(world.model.items)} items are right everywhere", flush=True)
    print(f"\n{'':12}{'killed':>7}{'landed':>7}{'ended':>7}  last step before the kill")
    for kind, tally in tallies.items():
        places = ", ".join(f"{place} {count}" for place, count in sorted(tally.last_steps.items(), reverse=True))
        print(f"{kind:12}{tally.kills:7}{tally.landed:7}{tally.finished:7}  {places}")
