"""Kills real commands and fills real disks, and checks that nothing acknowledged is lost."""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

import filling
import killing
import sabotage
from device import Fault
from world import new_world

PARTS = ["sabotage", "kills", "disks"]
UNSHARE = ["unshare", "--user", "--map-root-user", "--mount"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder that holds coffer and coffer-worker")
    parser.add_argument("--kills", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=10, help="how often each command meets a full disk")
    parser.add_argument("--seed", type=int, default=Random().randrange(1_000_000))
    parser.add_argument("--only", choices=PARTS)
    # /tmp may be memory, where flushing takes no time and so is never interrupted.
    parser.add_argument("--scratch", type=Path, default=Path(".build/soak"), help="where to make a folder to work in")
    parser.add_argument("--in-namespace", action="store_true", help=argparse.SUPPRESS)
    return parser.parse_args()


def require_namespaces() -> None:
    command = [*UNSHARE, "mount", "-t", "tmpfs", "soak", tempfile.gettempdir()]
    probe = subprocess.run(command, capture_output=True, text=True, check=False)
    if probe.returncode != 0:
        raise SystemExit(
            f"Filling a disk needs a user namespace to mount one in, and this system refuses: {probe.stderr.strip()}\n"
            "Allow unprivileged user namespaces, or run only the kills, with `make soak ONLY=kills`."
        )


def run_part(part: str, arguments: argparse.Namespace) -> int:
    arguments.scratch.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{part}-", dir=arguments.scratch)).resolve()
    random = Random(arguments.seed)
    with tempfile.TemporaryDirectory() as runtime, (folder / "log").open("w", buffering=1) as file:
        # The agents get sockets of their own, and do not hear of the desktop's screen locking.
        no_bus = f"unix:path={runtime}/no-bus"
        os.environ.update(XDG_RUNTIME_DIR=runtime, DBUS_SESSION_BUS_ADDRESS=no_bus, DBUS_SYSTEM_BUS_ADDRESS=no_bus)

        def log(line: str) -> None:
            print(line, file=file)

        try:
            if part == "sabotage":
                sabotage.run(folder, random)
            elif part == "kills":
                with new_world(folder, random) as world:
                    killing.run(world, arguments.kills, log)
            else:
                with filling.own_disks(folder), new_world(folder, random) as world:
                    filling.run(world, arguments.rounds, log)
        except Fault as fault:
            print(f"FAULT with seed {arguments.seed}: {fault}\nThe vaults and a log are in {folder}", file=sys.stderr)
            return 1
    shutil.rmtree(folder)
    return 0


def main() -> int:
    arguments = parse_arguments()
    if not (arguments.programs / "coffer").is_file():
        raise SystemExit(f"there is no coffer in {arguments.programs}")
    if arguments.in_namespace:
        return run_part("disks", arguments)
    os.environ["PATH"] = f"{arguments.programs.resolve()}:{os.environ['PATH']}"
    os.environ.pop("COFFER_PASSPHRASE_FILE", None)
    parts = [arguments.only] if arguments.only else PARTS
    if "disks" in parts:
        require_namespaces()
    inside = [*UNSHARE, sys.executable, *sys.argv, "--seed", str(arguments.seed), "--in-namespace"]
    for part in parts:
        print(f"\n== {part}, with seed {arguments.seed}", flush=True)
        if status := subprocess.call(inside) if part == "disks" else run_part(part, arguments):
            return status
    used = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    print(f"\nNo fault, in {sum(each.ru_utime + each.ru_stime for each in used):.0f} s of processor time.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
