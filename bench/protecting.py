"""What auditing costs, and whether the time of an unlock tells of a hidden space."""

from collections.abc import Iterator
from pathlib import Path

from measuring import Contender, Result, fresh_vault, race, shell
from storing import make_small_files


def auditing() -> Iterator[Result]:
    make_small_files(Path("small"), 10_000)

    def vault_without_log() -> None:
        fresh_vault()
        shell("coffer config set device.audit off --passphrase-file passphrase")

    add = "coffer add --no-read small"
    on, off = race(Contender(add, fresh_vault), Contender(add, vault_without_log))
    measured = f"{on / off:.2f}x the time with it off ({on:.2f} s, {off:.2f} s)"
    yield Result("auditing an add of 10,000 files", measured, "at most 1.1x", on / off <= 1.1)


def unlocking() -> Iterator[Result]:
    """Two copies of one vault, so that they have the same filler."""
    fresh_vault()
    shell("coffer lock && cp -a vault plain && echo hidden > other && head -c 1M /dev/urandom > scan")
    shell("coffer space create --passphrase-file passphrase --new-passphrase-file other")
    shell("coffer add scan --passphrase-file other")
    unlock = "for _ in 1 2 3 4 5; do coffer status --passphrase-file passphrase --vault {} || exit; done"
    hiding, plain = race(Contender(unlock.format("vault")), Contender(unlock.format("plain")))
    measured = f"{hiding / plain:.2f}x the time with none ({hiding / 5:.3f} s, {plain / 5:.3f} s)"
    yield Result("an unlock beside a hidden space", measured, "0.95x to 1.05x", 0.95 <= hiding / plain <= 1.05)
