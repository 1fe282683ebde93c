"""A space of 100,000 documents, beside smaller ones."""

import json
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from corpus import write_documents
from measuring import Contender, Result, fresh_vault, race, race_quick, shell, slower
from searching import searches

SMALL, MEDIUM, LARGE = 1_000, 10_000, 100_000
CODES = 200


def fill(count: int) -> None:
    write_documents(Path("papers"), count)
    fresh_vault(f"vault-{count}")
    coffer = f"coffer --vault vault-{count}"
    shell(f"{coffer} config set lock.idle 2h --passphrase-file passphrase")
    shell(f"{coffer} lock && {coffer} unlock --passphrase-file passphrase")
    shell(f"{coffer} config set device.auto-sync off && {coffer} add papers")
    shutil.rmtree("papers")


def everyday_commands() -> Iterator[Result]:
    secrets = ["".join(chr(ord("A") + int(digit)) for digit in f"{number:016}") + "AA" for number in range(CODES)]
    Path("uris").write_text("".join(f"otpauth://totp/site-{n}.org:me?secret={s}\n" for n, s in enumerate(secrets)))
    large, small = (f"coffer --vault vault-{count}" for count in (LARGE, SMALL))
    for number, coffer in enumerate([large, small]):
        shell(f"{coffer} code import uris && {coffer} remote add box box-{number} && {coffer} sync")
    for command in ["status", "show paper-500", "code site-123", "sync", "note new Shopping"]:
        times = race_quick(f"{large} {command}", f"{small} {command}")
        yield slower(f"{command.split()[0]} at {LARGE:,} items", f"at {SMALL:,}", times, 2)
    yield slower(
        "code, beside starting at all", "of --version", race_quick(f"{large} code site-123", "coffer --version"), 3
    )


def growth(work: str, command: str, prepare: Callable[[int], object]) -> Iterator[Result]:
    """`command` has {} in the place of the number of items."""

    def contender(count: int) -> Contender:
        return Contender(f"/usr/bin/time -a -o {work}-{count} -f %M {command.format(count)}", lambda: prepare(count))

    times = race(contender(LARGE), contender(MEDIUM), runs=3)
    yield slower(f"{work} of {LARGE:,} items", f"of {MEDIUM:,}", times, 12)
    peak = max(int(line) for line in Path(f"{work}-{LARGE}").read_text().split()) / 1024
    yield Result(f"memory for that {work}", f"{peak:.0f} MiB", "300 MiB", peak < 300)


def whole_space_commands() -> Iterator[Result]:
    def clear_export(count: int) -> None:
        shutil.rmtree(f"out-{count}", ignore_errors=True)

    yield from growth("export", "coffer --vault vault-{0} export --to out-{0}", clear_export)
    yield from growth("import", "coffer --vault vault-in-{0} import out-{0}", lambda n: fresh_vault(f"vault-in-{n}"))
    for count in (MEDIUM, LARGE):
        if json.loads(shell(f"coffer --vault vault-in-{count} status --json"))["items"] != count:
            raise SystemExit("the import lost items")
    yield from growth("rebuild", "coffer --vault vault-{} status", lambda count: shutil.rmtree(f"vault-{count}/index"))
    yield from growth("verify", "coffer --vault vault-{} verify", lambda _: None)


def large_space() -> Iterator[Result]:
    for count in (SMALL, MEDIUM, LARGE):
        fill(count)
    yield from searches(f"vault-{LARGE}", LARGE)
    yield from whole_space_commands()
    yield from everyday_commands()
