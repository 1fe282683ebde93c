"""Storing and reading back, beside age and restic."""

import random
import shutil
from collections.abc import Iterator
from pathlib import Path

from measuring import Contender, Result, faster, fresh_vault, peak_mebibytes, race, shell


def large_file() -> Iterator[Result]:
    shell("head -c 1G /dev/urandom > large && age-keygen -o age.key")
    recipient = shell("age-keygen -y age.key").strip()
    ours = Contender("coffer add large", fresh_vault)
    theirs = Contender(f"age -r {recipient} -o large.age large && sync large.age", lambda: shell("rm -f large.age"))
    bare = Contender("dd if=large of=copy bs=4M oflag=direct conv=fsync", lambda: shell("rm -f copy"))
    own, peer, disk = race(ours, theirs, bare)
    yield faster("durable add of 1 GiB", "age + sync", [own, peer], 1.3)
    yield faster("the disk alone, by dd", "age + sync", [disk, peer], None)

    shell("coffer cat large | cmp - large")
    # Through a pipe, the kernel's copying and the reader take as much as decrypting does, so that has no target.
    for name, sink, target in [("", "> /dev/null", 3), (" into a pipe", "| cat > /dev/null", None)]:
        times = race(Contender(f"coffer cat large {sink}"), Contender(f"age -d -i age.key large.age {sink}"))
        yield faster(f"cat of 1 GiB{name}", "age -d", times, target)

    shell("rm large.age copy && cat large large large large > huge")
    for size, name in [(1, "large"), (4, "huge")]:
        fresh_vault()
        add, cat = peak_mebibytes(f"coffer add {name}"), peak_mebibytes(f"coffer cat {name} > /dev/null")
        yield Result(f"memory for {size} GiB", f"add {add:.0f} MiB, cat {cat:.0f} MiB", "100 MiB", max(add, cat) < 100)


def large_text() -> Iterator[Result]:
    """Text is indexed too, and rows of distinct numbers are the worst case for that."""
    shell("seq -f '%.0f,Müller,payment' 1 9000000 > large.csv")
    fresh_vault()
    # For a command that starts workers, the figure is that of its largest process.
    add = peak_mebibytes("coffer add large.csv")
    yield Result("memory to read 215 MB of text", f"{add:.0f} MiB, the worker included", None, True)
    search, purge = (peak_mebibytes(f"coffer {words} > /dev/null") for words in ["search 500000", "purge large --yes"])
    measured = f"search {search:.0f} MiB, purge {purge:.0f} MiB"
    yield Result("memory to use that text", measured, "100 MiB", max(search, purge) < 100)


def make_tiny_files(folder: Path, count: int) -> None:
    for number in range(count):
        path = folder / f"{number % 100}/item-{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"item {number}")


def make_small_files(folder: Path, count: int) -> None:
    """Files of 2 to 60 KB. They are random, as scans and photos are to a compressor."""
    generator = random.Random(1)
    for number in range(count):
        path = folder / f"{number % 100:02}" / f"file-{number}.bin"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(generator.randbytes(generator.randint(2_000, 60_000)))


def small_files() -> Iterator[Result]:
    make_small_files(Path("small"), 10_000)
    restic = "restic --quiet --no-cache --repo restic --password-file passphrase"

    def fresh_repository() -> None:
        shutil.rmtree("restic", ignore_errors=True)
        shell(f"{restic} init")

    times = race(
        Contender("coffer add --no-read small", fresh_vault), Contender(f"{restic} backup small", fresh_repository)
    )
    yield faster("add --no-read of 10,000 files", "restic backup", times, 1.7)
    Path("empty").mkdir()
    (start,) = race(Contender(f"{restic} backup empty", fresh_repository))
    yield Result("restic backup of nothing", f"{start:.2f} s, mostly to check its password", None, True)
    fresh_vault()
    memory = peak_mebibytes("coffer add --no-read small")
    yield Result("memory for 10,000 files", f"{memory:.0f} MiB", "100 MiB", memory < 100)
